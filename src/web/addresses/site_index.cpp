#include "web/addresses/site_index.h"

#include <xxhash.h>

#include <utility>

#include "base/strings.h"
#include "base/utf8.h"
#include "text/tokens.h"
#include "web/addresses/url.h"

namespace webkind {
namespace {

/// An entry's path counts up to this size, so that a long URL costs no more.
constexpr std::size_t longest_path = 2000;

std::string folded_path(std::string_view text) {
  std::string path = is_ascii(text) ? to_lower(text) : fold(to_utf8(text));
  const auto are_slashes = [](char a, char b) { return a == '/' && b == '/'; };
  path.erase(std::ranges::unique(path, are_slashes).begin(), path.end());
  return path.erase(0, path.starts_with('/') ? 1 : 0);
}

std::string lax_path(std::string_view escaped) {
  // Squid escapes what the client sent once more.
  std::string path = percent_decode(percent_decode(escaped));
  path.resize(std::min(path.find('\0'), path.size()));
  std::ranges::replace(path, '\\', '/');
  std::string plain;
  for (std::string_view segment : split(path, "/")) {
    segment = trim(segment.substr(0, segment.find(';')));
    if (segment != "..") segment = segment.substr(0, segment.find_last_not_of('.') + 1);
    if (!segment.empty()) plain.append(plain.empty() ? "" : "/").append(segment);
  }
  return without_dot_segments(path.ends_with('/') ? plain + '/' : plain);
}

}  // namespace

std::string entry_path(std::string_view path) {
  if (path.empty()) return {};
  std::string folded = folded_path(path);
  if (folded.ends_with('*')) folded.pop_back();
  if (folded.ends_with('/')) folded.pop_back();
  if (folded.size() > longest_path)
    folded.resize(parent_path(std::string_view(folded).substr(0, longest_path)).size());
  return folded;
}

std::vector<std::string> path_readings(const Url& url) {
  const std::string_view target = url.written_target();
  const std::string_view path = target.substr(0, target.find('?'));
  std::vector<std::string> readings;
  readings.push_back(contains(url.target(), "%") ? folded_path(percent_decode(url.target()))
                                                 : folded_path(url.target()));
  const auto is_odd = [](char c) { return c == '%' || c == ';' || c == '\\' || c == ' '; };
  if (std::ranges::none_of(path, is_odd) && !contains(path, "./") && !path.ends_with('.'))
    return readings;
  const std::string query = percent_decode(target.substr(path.size()));
  if (std::string lax = folded_path(lax_path(path) + query); lax != readings[0])
    readings.push_back(std::move(lax));
  return readings;
}

std::string_view parent_path(std::string_view path) {
  const std::size_t boundary = path.find_last_of("/?&");
  return path.substr(0, boundary == npos ? 0 : boundary);
}

std::uint64_t site_key(std::string_view host, std::string_view path) {
  return XXH3_64bits_withSeed(path.data(), path.size(), XXH3_64bits(host.data(), host.size()));
}

}  // namespace webkind
