#include "output/block_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <ostream>
#include <unordered_map>
#include <unordered_set>

#include "base/strings.h"
#include "web/addresses/host_names.h"
#include "webkind/error.h"

namespace webkind {
namespace {

/// Writes one list. An entry is needed only where a verdict differs from what the host inherits.
class BlockListText {
 public:
  BlockListText(std::span<const HostVerdict> verdicts, OutputFormat format) : format_(format) {
    for (const HostVerdict& verdict : verdicts) {
      if (blocks_below(verdict)) blocks_below_.emplace(verdict.name, true);
    }
    for (const HostVerdict& verdict : verdicts) {
      if (inherits_block(verdict.name)) blocks_below_.emplace(verdict.name, false);
    }
    for (const HostVerdict& verdict : verdicts) {
      if (format == OutputFormat::rpz && needs_entry(verdict)) in_zone_.insert(verdict.name);
    }
  }

  void append(const HostVerdict& verdict, std::string& text) {
    if (!needs_entry(verdict)) return;
    if (format_ == OutputFormat::dnsmasq) {
      append_for_dnsmasq(verdict, text);
    } else if (format_ == OutputFormat::rpz) {
      append_for_zone(verdict, text);
    } else {
      append_whole_site(verdict, text);
    }
  }

 private:
  /// Says whether the list is to block the subdomains, as far as the format can say so.
  [[nodiscard]] bool blocks_below(const HostVerdict& verdict) const {
    if (can_block_subdomains_alone(format_)) return verdict.blocks_subdomains;
    return format_ != OutputFormat::hosts && verdict.blocks_host && verdict.blocks_subdomains;
  }

  [[nodiscard]] bool inherits_block(std::string_view name) const {
    while (!(name = parent_domain(name)).empty()) {
      if (const auto found = blocks_below_.find(name); found != blocks_below_.end())
        return found->second;
    }
    return false;
  }

  [[nodiscard]] bool needs_entry(const HostVerdict& verdict) const {
    const bool inherited = inherits_block(verdict.name);
    return verdict.blocks_host != inherited || blocks_below(verdict) != inherited;
  }

  // "#" sends a query to the usual servers, and "*." leaves out the host itself.
  void append_for_dnsmasq(const HostVerdict& verdict, std::string& text) const {
    const auto add = [&](std::string_view wildcard, bool blocks) {
      text += blocks ? fmt::format("local=/{}{}/\n", wildcard, verdict.name)
                     : fmt::format("server=/{}{}/#\n", wildcard, verdict.name);
    };
    if (verdict.blocks_host != inherits_block(verdict.name)) add("", verdict.blocks_host);
    if (verdict.blocks_subdomains != verdict.blocks_host) add("*.", verdict.blocks_subdomains);
  }

  void append_for_zone(const HostVerdict& verdict, std::string& text) {
    const bool inherited = inherits_block(verdict.name);
    const auto add = [&](std::string_view wildcard, std::string_view name, bool blocks) {
      if (blocks || inherited)
        text += fmt::format("{}{} CNAME {}.\n", wildcard, name, blocks ? "" : "rpz-passthru");
    };
    add("", verdict.name, verdict.blocks_host);
    add("*.", verdict.name, verdict.blocks_subdomains);
    // A wildcard does not reach a name that has another below it, nor below that (RFC 4592, 2.2).
    for (std::string_view name = parent_domain(verdict.name);
         inherited && in_zone_.insert(name).second; name = parent_domain(name)) {
      add("", name, true);
      add("*.", name, true);
    }
  }

  void append_whole_site(const HostVerdict& verdict, std::string& text) const {
    const std::string& name = verdict.name;
    const bool is_pihole = format_ == OutputFormat::pihole;
    const bool is_top_level = !contains(name, ".");
    if (inherits_block(name)) {
      // e2guardian takes its exceptions from another file.
      text += is_pihole ? "@@||" + name + "^\n" : "#except " + name + '\n';
    } else if (blocks_below(verdict)) {
      text += is_pihole ? "||" + name + "^\n" : std::string(is_top_level ? "." : "") + name + '\n';
    } else if (format_ != OutputFormat::e2guardian && !is_top_level) {
      text += is_pihole ? name + '\n' : "0.0.0.0 " + name + '\n';
    }
  }

  OutputFormat format_;
  /// Has the names that block their subdomains, and those below them.
  std::unordered_map<std::string_view, bool> blocks_below_;
  std::unordered_set<std::string_view> in_zone_;
};

}  // namespace

bool is_listable(std::string_view name, OutputFormat format) {
  constexpr std::size_t longest_label = 63;
  constexpr std::size_t longest_name = 253;
  // A zone's own name stands after each of its names, and "*." before them.
  constexpr std::size_t room_for_zone = 40;
  const bool is_zone = format == OutputFormat::rpz;
  if (name.size() > longest_name - (is_zone ? room_for_zone : 0)) return false;
  // In a zone, a name that ends in "rpz-ip" or the like is a rule about addresses.
  if (is_zone && name.substr(name.rfind('.') + 1).starts_with("rpz-")) return false;
  std::size_t label_size = 0;
  for (const char c : name) {
    const bool is_plain = is_lower(c) || is_digit(c) || c == '-' || c == '_';
    if (c == '.' ? label_size == 0 : !is_plain) return false;
    label_size = c == '.' ? 0 : label_size + 1;
    if (label_size > longest_label) return false;
  }
  return label_size > 0;
}

void write_block_list(std::span<const HostVerdict> verdicts, OutputFormat format,
                      std::ostream& out) {
  std::string text;
  // A name server takes a new copy of a zone only where its serial number has grown.
  if (format == OutputFormat::rpz)
    text = fmt::format(
        "$TTL 300\n@ SOA localhost. root.localhost. {} 3600 600 604800 300\n@ NS localhost.\n",
        std::time(nullptr));
  BlockListText list(verdicts, format);
  for (const HostVerdict& verdict : verdicts) list.append(verdict, text);
  if (!(out << text << std::flush)) throw Error("the results could not be written");
}

}  // namespace webkind
