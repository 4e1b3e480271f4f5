// usage: stage_times STAGE FILE...   Prints the seconds that one stage of the work takes alone.
//
// "url", "text" and "page" read the files as that verb does, which one thread must do for all.
// "tokenize" and "inflate" are the least work that any reader of HTML or gzip has to do.

#include <fmt/format.h>

#include <chrono>
#include <exception>
#include <functional>
#include <span>

#include "base/limits.h"
#include "formats/streams/byte_stream.h"
#include "run/pipeline.h"
#include "web/html/outline.h"

namespace webkind {
namespace {

using Paths = std::vector<std::filesystem::path>;

double seconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double read_items(Kind kind, const Paths& files) {
  const Pipeline pipeline(kind, {}, {.threads = 1});
  const RunInput input = pipeline.open({.files = files});
  return seconds_of([&] {
    for (Item item; input.items->next(item);) {
    }
  });
}

double tokenize(const Paths& files) {
  struct Idle {
    void start_tag(const StartTag& /*tag*/) {}
  } idle;
  double seconds = 0;
  for (const auto& file : files) {
    const std::string html = read_file(file, limits::document_bytes).value_or("");
    seconds += seconds_of([&] { Outline(html).read(idle); });
  }
  return seconds;
}

double inflate(const std::filesystem::path& file) {
  ByteStream stream(file);
  stream.inflate_on(1);
  std::string block(256 * limits::kibibyte, '\0');
  return seconds_of([&] {
    while (!stream.view(block).empty()) {
    }
  });
}

double time_stage(std::string_view stage, const Paths& files) {
  if (stage == "tokenize") return tokenize(files);
  if (stage == "inflate") return inflate(files.at(0));
  if (stage == "url") return read_items(Kind::url, files);
  return read_items(stage == "text" ? Kind::text : Kind::page, files);
}

}  // namespace
}  // namespace webkind

int main(int argc, char** argv) try {
  const std::span words(argv, static_cast<std::size_t>(argc));
  if (words.size() < 3) return 2;
  fmt::println("{}", webkind::time_stage(words[1], {words.begin() + 2, words.end()}));
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
