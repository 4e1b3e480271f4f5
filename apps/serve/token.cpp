#include "token.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "access.h"
#include "webkind/error.h"

namespace webkind::command {
namespace {

/// Compares in constant time, so that timing tells nothing of the token.
bool is_same_secret(std::string_view given, std::string_view wanted) {
  std::size_t difference = given.size() ^ wanted.size();
  for (std::size_t i = 0; i < given.size(); ++i)
    difference |= static_cast<unsigned char>(given[i] ^ wanted[i % wanted.size()]);
  return difference == 0;
}

bool has_control_character(std::string_view text) {
  return std::ranges::any_of(text, [](unsigned char c) { return std::iscntrl(c) != 0; });
}

std::string read_token_file(const std::string& path) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::ifstream file(path);
  if (!file) throw UsageError(path + " cannot be read");
  std::string text(64UL * 1024, '\0');
  text.resize(static_cast<std::size_t>(file.read(text.data(), std::ssize(text)).gcount()));
  if (text.find('\0') != std::string::npos) throw UsageError(path + " is not UTF-8 text");
  std::ranges::replace(text, '\r', '\n');
  std::string token;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(byte_order_mark)) line.erase(0, byte_order_mark.size());
    std::istringstream words(line);
    for (std::string word; words >> word && !word.starts_with('#');) {
      if (!token.empty())
        throw UsageError(path + " holds more than a token; start each comment with #");
      token = word;
    }
  }
  if (token.empty()) throw UsageError(path + " holds no token");
  return token;
}

std::string checked_token(std::string_view token) {
  constexpr std::string_view spaces = " \t\r\n";
  const std::size_t start = token.find_first_not_of(spaces);
  if (start == std::string_view::npos)
    throw UsageError(
        "the token is empty; give one, or unset WEBKIND_TOKEN for a server that needs none");
  token = token.substr(start, token.find_last_not_of(spaces) + 1 - start);
  if (has_control_character(token)) throw UsageError("the token has a control character");
  return std::string(token);
}

}  // namespace

std::optional<std::string> token_of(const ServeOptions& options) {
  if (options.token && !options.token_file.empty())
    throw UsageError("--token excludes --token-file");
  if (options.token) return checked_token(*options.token);
  if (!options.token_file.empty()) return checked_token(read_token_file(options.token_file));
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment
  const char* variable = std::getenv("WEBKIND_TOKEN");
  return variable == nullptr ? std::nullopt : std::optional(checked_token(variable));
}

bool has_token(std::string_view authorization, std::string_view token) {
  constexpr std::string_view scheme = "bearer ";
  if (lower_case(authorization.substr(0, scheme.size())) != scheme) return false;
  const std::size_t start =
      std::min(authorization.find_first_not_of(' ', scheme.size()), authorization.size());
  return is_same_secret(authorization.substr(start), token);
}

}  // namespace webkind::command
