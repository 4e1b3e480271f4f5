#include "output/block_list.h"

#include <ostream>

#include "base/option_names.h"
#include "base/strings.h"
#include "web/url.h"
#include "webkind/error.h"

namespace webkind {
namespace {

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

}  // namespace

bool DistinctHosts::next(Item& item) {
  while (items_->next(item)) {
    std::string host = listable_host(item.url, format_);
    if (host.empty()) return true;
    if (!seen_.insert(host).second) continue;
    item = {.url = std::move(host)};
    return true;
  }
  return false;
}

BlockListWriter::BlockListWriter(const Task& task, const OutputOptions& output, std::ostream& out)
    : filter_(output, task.reported_models()), format_(output.format), out_(&out) {
  if (task.kind().argument != Argument::address ||
      (task.options().filter.is_empty() && output.only.empty()))
    throw UsageError(with_options(
        "a block list is for url, with `match`, `deny` or `only` to say what it blocks"));
}

Delivery BlockListWriter::prepare(const Batch& batch) {
  std::string text;
  for (const Record& record : batch.records) {
    const bool is_blocked = filter_.keeps(record) && (!record.decision || record.decision->matches);
    if (is_blocked && !listable_host(record.input, format_).empty())
      text.append(record.input) += '\n';
  }
  return [this, text = std::move(text)] {
    if (!(*out_ << text << std::flush)) throw Error("the results could not be written");
  };
}

}  // namespace webkind
