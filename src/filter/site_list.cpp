#include "filter/site_list.h"

#include <fmt/format.h>

#include "formats/line_reader.h"
#include "formats/line_table.h"

namespace webkind {
namespace {

/// An IP address with a path is more specific than any range.
constexpr std::size_t rank_of_an_address = 128;

}  // namespace

SiteList::SiteList(const std::filesystem::path& path, bool denies, const Warn& warn) {
  LineReader lines(path);
  ListSyntax syntax;
  std::vector<std::string> expressions;
  std::size_t skipped = 0;
  std::string first_skipped;
  const auto skip = [&](std::size_t number, std::string_view cause) {
    if (skipped++ == 0) first_skipped = fmt::format("line {}: {}", number, cause);
  };
  for (Line line; lines.next(line);) {
    if (holds_nothing(line.text)) continue;
    const auto number = static_cast<std::uint32_t>(line.number);
    ListLine named = syntax.read(line.text);
    if (!named.fault.empty()) skip(number, named.fault);
    if (denies && named.is_exception) {
      for (const Url& url : named.sites) exceptions_.add(url, number);
      continue;
    }
    add_sites(named, number);
    if (named.pattern.empty()) continue;
    expressions.push_back(std::move(named.pattern));
    pattern_lines_.push_back(number);
  }
  sites_.sort();
  exceptions_.sort();
  try {
    if (!expressions.empty()) patterns_ = load_module<Re2Module>()->compile(expressions);
  } catch (const Error& error) {
    fail_in(lines.name(), error.what());
  }
  for (const std::size_t place : patterns_.refused)
    skip(pattern_lines_[place], "it is no regular expression that can be matched in linear time");
  size_ += expressions.size() - patterns_.refused.size();
  if (skipped > 0 && warn) {
    warn(fmt::format("{}: {} {} skipped, such as {}", lines.name().string(), skipped,
                     skipped == 1 ? "line is" : "lines are", first_skipped));
  }
}

void SiteList::add_sites(const ListLine& named, std::uint32_t line) {
  for (const Url& url : named.sites) sites_.add(url, line);
  for (const AddressRange& range : named.ranges) ranges_.add(range, line);
  size_ += named.sites.size() + named.ranges.size();
}

std::optional<SiteList::Match> SiteList::find(const Url& url) const {
  if (exceptions_.find(url)) return std::nullopt;
  if (const auto site = sites_.find(url)) {
    const std::size_t host_rank = url.host_is_ip_address ? rank_of_an_address : site->host.size();
    return Match{{host_rank, site->path.size()}, site->entries.front().value};
  }
  if (url.host_is_ip_address) {
    if (const auto range = ranges_.find(url.host))
      return Match{{range->prefix_bits, 0}, range->value};
  }
  const auto place = patterns_.first_match ? patterns_.first_match(ascii_host(url)) : std::nullopt;
  if (place) return Match{.line = pattern_lines_[*place]};
  return std::nullopt;
}

}  // namespace webkind
