#include "classify/block_list.h"

#include <ostream>
#include <unordered_set>

#include "base/strings.h"
#include "classify/streaming.h"
#include "webkind/error.h"

namespace webkind {
namespace {

constexpr std::size_t hosts_at_once = 4096;

/// In ASCII; empty for an address, and for a name that a list's reader might take for syntax.
std::string listable_host(const std::string& text, OutputFormat format) {
  const auto parsed = parse_url(text);
  const auto* url = std::get_if<Url>(&parsed);
  if (url == nullptr || url->host_is_ip_address) return {};
  const std::string host = ascii_host(*url);
  const bool is_plain = std::ranges::all_of(
      host, [](char c) { return is_lower(c) || is_digit(c) || contains("-._", {&c, 1}); });
  if (!is_plain || !contains(host, ".")) return {};
  // An entry of e2guardian covers its subdomains, and one of Pi-hole only itself.
  return format == OutputFormat::e2guardian ? std::string(without_www(host)) : host;
}

/// The next hosts that are not among `seen`, and the items that have none. Empty at the end.
std::vector<Item> next_hosts(ItemSource& items, OutputFormat format,
                             std::unordered_set<std::string>& seen) {
  std::vector<Item> hosts;
  for (Item item; hosts.size() < hosts_at_once && items.next(item); item = {}) {
    const std::string host = listable_host(item.url, format);
    if (host.empty()) {
      hosts.push_back(std::move(item));
    } else if (seen.insert(host).second) {
      hosts.push_back({.url = host});
    }
  }
  return hosts;
}

}  // namespace

RunSummary write_block_list(const Pipeline& pipeline, ItemSource& items,
                            const OutputOptions& output, std::ostream& out) {
  if (pipeline.kind() != Kind::url || (pipeline.options().filter.is_empty() && output.only.empty()))
    throw UsageError(
        "a block list is for url, with --match, --deny or --only to say what it blocks");
  const RecordFilter filter(output, pipeline.reported_models());
  RunSummary summary;
  std::unordered_set<std::string> seen;
  for (std::vector<Item> hosts; !(hosts = next_hosts(items, output.format, seen)).empty();) {
    for (const Record& record : pipeline.classify_in_parallel(hosts)) {
      count_record(record, summary);
      const bool is_blocked =
          filter.keeps(record) && (!record.decision || record.decision->matches);
      if (is_blocked && seen.contains(record.input)) out << record.input << '\n';
    }
  }
  if (!out.flush()) throw Error("the results could not be written");
  return summary;
}

}  // namespace webkind
