#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "base/random.h"
#include "web/addresses/url.h"
#include "webkind/options.h"

namespace webkind {

using Strings = std::vector<std::string>;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

struct CommandResult {
  int exit_code = 0;
  std::string out;
  std::string err;
};

/// A folder of a test's own, which goes away with it.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::filesystem::path operator/(const std::string& name) const { return folder_ / name; }
  std::filesystem::path write(const std::string& name, std::string_view bytes);
  /// Runs a shell line in this folder, with `webkind` on the path and nothing else set.
  CommandResult run(const std::string& line);

 private:
  std::filesystem::path folder_;
};

std::string contents_of(const std::filesystem::path& path);
std::filesystem::path example(const std::string& name);
std::filesystem::path fixture(const std::string& name);

/// For the checks on public data, which is not in the repository. WEBKIND_DATA names its folder.
class PublicData : public testing::Test {
 protected:
  void SetUp() override {
    if (folder().empty()) GTEST_SKIP() << "WEBKIND_DATA is not set";
  }

  static std::filesystem::path folder() { return path_in_environment("WEBKIND_DATA"); }
};

/// Throws for a text that is no URL.
inline Url url_from(std::string_view text) { return std::get<Url>(parse_url(text)); }

/// The message of the Error that `action` throws; empty if it throws none.
std::string error_of(const std::function<void()>& action);

/// Joins up to `most` of `pieces`, drawn at random.
std::string random_text(Random& random, const Strings& pieces, std::size_t most);

/// CSV of made-up hosts, labelled Food, Sport or Music by the words in them.
std::string labelled_hosts(std::size_t rows);

/// Quiet, and on one thread, since tests run side by side.
DataOptions data_at(const std::filesystem::path& path);

}  // namespace webkind
