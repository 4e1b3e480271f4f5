#include "web/site_index.h"

#include <xxhash.h>

#include <algorithm>

#include "base/strings.h"
#include "text/tokens.h"

namespace webkind {
namespace {

/// Past this, no entry's path is looked for, so that a long URL costs no more.
constexpr std::size_t longest_path = 2000;

std::uint64_t key_of(std::string_view host, std::string_view path) {
  return XXH3_64bits_withSeed(path.data(), path.size(), XXH3_64bits(host.data(), host.size()));
}

std::string folded_path(const Url& url) {
  std::string path = fold(url.path);
  const auto are_slashes = [](char a, char b) { return a == '/' && b == '/'; };
  path.erase(std::ranges::unique(path, are_slashes).begin(), path.end());
  return path.erase(0, path.starts_with('/') ? 1 : 0);
}

}  // namespace

void SiteIndex::add(const Url& url, std::uint32_t value) {
  std::string path = folded_path(url);
  if (path.ends_with('*')) path.pop_back();
  if (path.ends_with('/')) path.pop_back();
  has_paths_ = has_paths_ || !path.empty();
  entries_.push_back({key_of(listed_host(url.host), path), value});
}

void SiteIndex::sort() { std::ranges::stable_sort(entries_, {}, &Entry::key); }

std::optional<SiteIndex::Match> SiteIndex::find(const Url& url, std::size_t shortest_host) const {
  if (entries_.empty()) return std::nullopt;
  const std::string whole = has_paths_ ? folded_path(url) : "";
  for (std::string_view host = url.host; host.size() >= shortest_host;
       host.remove_prefix(host.find('.') + 1)) {
    for (std::string_view path = std::string_view(whole).substr(0, longest_path);;) {
      const auto found = std::ranges::equal_range(entries_, key_of(host, path), {}, &Entry::key);
      if (!found.empty()) return Match{std::string(host), std::string(path), found};
      if (path.empty()) break;
      const std::size_t boundary = path.find_last_of("/?&");
      path = path.substr(0, boundary == std::string_view::npos ? 0 : boundary);
    }
    if (url.host_is_ip_address || !contains(host, ".")) break;
  }
  return std::nullopt;
}

}  // namespace webkind
