#include "support/support.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <array>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "webkind/error.h"

namespace webkind {

Scratch::Scratch() {
  std::string pattern = (std::filesystem::temp_directory_path() / "webkind-XXXXXX").string();
  if (mkdtemp(pattern.data()) == nullptr) throw Error("no scratch folder");
  folder_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::filesystem::path Scratch::write(const std::string& name, std::string_view bytes) {
  auto path = folder_ / name;
  create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

CommandResult Scratch::run(const std::string& line) {
  write(".line", line);
  const std::string command =
      fmt::format("cd '{}' && env -i PATH='{}':/usr/bin:/bin bash .line </dev/null >.out 2>.err",
                  folder_.string(), std::filesystem::path(WEBKIND_COMMAND).parent_path().string());
  // NOLINTNEXTLINE(bugprone-command-processor,concurrency-mt-unsafe): users run it from a shell
  const int status = std::system(command.c_str());
  return {WEXITSTATUS(status), contents_of(folder_ / ".out"), contents_of(folder_ / ".err")};
}

std::string contents_of(const std::filesystem::path& path) {
  return (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
}

std::filesystem::path example(const std::string& name) {
  return std::filesystem::path(WEBKIND_SOURCE) / "examples" / name;
}

std::filesystem::path fixture(const std::string& name) {
  return std::filesystem::path(WEBKIND_SOURCE) / "tests/fixtures" / name;
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

std::string random_text(Random& random, const Strings& pieces, std::size_t most) {
  std::string text;
  for (std::size_t count = random.below(most + 1); count > 0; --count)
    text += pieces[random.below(pieces.size())];
  return text;
}

std::string labelled_hosts(std::size_t rows) {
  const std::array<Strings, 3> words{
      Strings{"Food", "pizza", "bakery", "cheese", "soup", "salad", "noodles"},
      Strings{"Sport", "soccer", "tennis", "hockey", "rugby", "golf", "cricket"},
      Strings{"Music", "guitar", "piano", "jazz", "choir", "opera", "drums"}};
  const Strings fillers{"city", "best", "north", "daily", "royal", "blue", "family", "world"};
  Random random(rows);
  std::string table = "url,label\n";
  for (std::size_t row = 0; row < rows; ++row) {
    const Strings& topic = words.at(row % words.size());
    const std::string name =
        random_text(random, fillers, 2) + topic[1 + random.below(topic.size() - 1)];
    table +=
        fmt::format("{}{}.example/{},{}\n", name, row, random_text(random, fillers, 3), topic[0]);
  }
  return table;
}

DataOptions data_at(const std::filesystem::path& path) {
  return {.path = path, .reading = {.threads = 1}};
}

}  // namespace webkind
