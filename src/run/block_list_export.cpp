#include "run/block_list_export.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include "base/option_names.h"
#include "base/strings.h"
#include "output/block_list.h"
#include "rules/short_forms.h"
#include "run/counted_items.h"
#include "web/addresses/wrappers.h"
#include "webkind/error.h"

namespace webkind {
namespace {

/// A label that no list or table has, in front of a host, asks what holds for its subdomains. With
/// its hyphen it also stands for the sites within a translation proxy's host.
constexpr std::string_view unlisted_label = "qz0-qz0.";

class HostLines final : public ItemSource {
 public:
  explicit HostLines(std::string lines) : lines_(std::move(lines)) {}

  bool next(Item& item) override {
    const std::size_t end = lines_.find('\n', start_);
    if (end == npos) return false;
    item = {.url = lines_.substr(start_, end - start_)};
    start_ = end + 1;
    return true;
  }

 private:
  std::string lines_;
  std::size_t start_ = 0;
};

/// Gives each host of the items that can be listed and has not been seen. Items without a host pass
/// as they are, and so count as errors.
class NewHosts final : public ItemSource {
 public:
  /// In requests, "www.a.example" stands for its site too, and a word without a dot is no domain.
  NewHosts(ItemSource& items, std::unordered_set<std::size_t>& seen, OutputFormat format,
           bool are_requests)
      : items_(&items), seen_(&seen), format_(format), are_requests_(are_requests) {}

  bool next(Item& item) override {
    if (!with_www_.empty()) {
      item = {.url = std::exchange(with_www_, {})};
      return true;
    }
    while (items_->next(item)) {
      auto parsed = parse_url(item.url);
      auto* url = std::get_if<Url>(&parsed);
      if (url == nullptr && are_requests_) return true;
      if (url == nullptr || !is_new(*url)) continue;
      std::string host(url->host());
      if (std::string site(listed_host(host));
          are_requests_ && format_ != OutputFormat::hosts && site != host && is_new(site))
        with_www_ = std::exchange(host, std::move(site));
      const bool is_bare_host = item.url == host;
      item = {.url = std::move(host)};
      if (is_bare_host) item.address = std::move(*url);
      return true;
    }
    return false;
  }

 private:
  bool is_new(std::string_view host) {
    return seen_->insert(std::hash<std::string_view>()(host)).second;
  }

  bool is_new(const Url& url) {
    return !url.host_is_ip_address() && is_listable(url.host(), format_) &&
           (!are_requests_ || contains(url.host(), ".")) && is_new(url.host());
  }

  ItemSource* items_;
  std::unordered_set<std::size_t>* seen_;
  OutputFormat format_;
  bool are_requests_;
  /// Comes right after its site, since a list may deny it alone.
  std::string with_www_;
};

struct HostAnswer {
  std::string host;
  bool is_blocked = false;
  bool is_listed = false;
  /// Says whether it rests on nothing but the letters of this very name.
  bool is_guess = false;
};

/// Keeps what the filter and `where` say of each host.
class HostAnswers final : public Sink {
 public:
  explicit HostAnswers(const Rule& rule) : rule_(&rule) {}

  Delivery prepare(const Batch& batch) override {
    std::vector<HostAnswer> part;
    for (std::size_t i = 0; i < batch.records.size(); ++i) {
      if (batch.items[i].address) part.push_back(answer_of(batch.items[i], batch.records[i]));
    }
    return [this, part = std::move(part)]() mutable {
      std::ranges::move(part, std::back_inserter(answers));
    };
  }

  std::vector<HostAnswer> answers;

 private:
  [[nodiscard]] HostAnswer answer_of(const Item& item, const Record& record) const {
    const auto& decision = record.decision;
    HostAnswer answer{.host = item.url,
                      .is_blocked = rule_->holds(record) && (!decision || decision->matches),
                      .is_listed = decision && !decision->list.empty()};
    if (answer.is_listed) return answer;
    answer.is_guess = decision ? decision->is_guess || decision->label == unknown_site_label
                               : std::ranges::none_of(record.predictions, [](const auto& each) {
                                   return each.known.has_value();
                                 });
    return answer;
  }

  const Rule* rule_;
};

/// Gathers the verdicts of one list.
class BlockListExport {
 public:
  BlockListExport(const Pipeline& pipeline, const OutputOptions& output)
      : pipeline_(&pipeline),
        output_(&output),
        rule_(rule_to_keep(output, pipeline.task().rule_names())) {}

  RunSummary judge_requests(std::unique_ptr<ItemSource> items) {
    const RunSummary summary = judge(*with_progress(std::move(items), *output_), Hosts::requests);
    if (verdicts.empty())
      throw Error(with_options(
          "the input names no host; for a block list of all known sites, give `from_table`"));
    const std::size_t requested = verdicts.size();
    HostLines own(own_hosts());
    judge(own, Hosts::entries);
    if (output_->format == OutputFormat::hosts) {
      judge_www(requested);
      return summary;
    }
    HostLines exceptions(shipped_below_blocked());
    judge(exceptions, Hosts::entries);
    judge_www();
    return summary;
  }

  RunSummary judge_all_known() {
    const auto [suffixes, sites] = shipped_hosts();
    HostLines entries(own_hosts() + suffixes);
    judge(entries, Hosts::entries);
    judge(*with_progress(std::make_unique<HostLines>(sites), *output_), Hosts::sites);
    if (verdicts.empty()) throw Error("no table or list names any host");
    judge_www();
    if (output_->format != OutputFormat::hosts) close_wrappers();
    return {.items = verdicts.size()};
  }

  void warn_of_non_hosts() const {
    for (const auto& list : own_lists()) warn_of_non_hosts(*list);
    for (const auto& own : pipeline_->task().knowledge().own()) warn_of_non_hosts(*own);
  }

  std::vector<HostVerdict> verdicts;

 private:
  enum class Hosts : std::uint8_t {
    requests,
    /// Their subdomains may be blocked where they themselves are not.
    entries,
    /// Those of a shipped table, whose subdomains are blocked only where they are.
    sites
  };

  [[nodiscard]] std::vector<std::shared_ptr<const SiteList>> own_lists() const {
    if (pipeline_->filter() == nullptr) return {};
    return pipeline_->filter()->lists();
  }

  void warn_of_non_hosts(const ListVersion& list) const {
    const Warn& warn = pipeline_->task().options().on_warning;
    for (const auto& [file, tally] : list.files()) {
      if (tally.non_hosts == 0 || !warn) continue;
      warn(fmt::format(
          "{}: a block list holds only hosts, and so lacks {} {} with a path, a port, an address "
          "or a pattern, such as {}",
          file.string(), tally.non_hosts, tally.non_hosts == 1 ? "entry" : "entries",
          tally.first_non_host));
    }
  }

  /// Gives the hosts of the user's lists and known sites, each on a line.
  [[nodiscard]] std::string own_hosts() const {
    std::string hosts;
    for (const auto& list : own_lists()) hosts += list->hosts();
    for (const auto& own : pipeline_->task().knowledge().own()) hosts += own->hosts();
    return hosts;
  }

  /// Gives the suffixes and the sites of the shipped tables, each on a line.
  [[nodiscard]] std::pair<std::string, std::string> shipped_hosts() const {
    const KnownSites* shipped = pipeline_->task().knowledge().shipped();
    if (shipped == nullptr) return {};
    std::string suffixes;
    std::string sites;
    for (const SiteTable& table : shipped->tables()) {
      const std::string names = table.names();
      for (const std::string_view name : split(names, "\n"))
        (name.starts_with('.') ? suffixes : sites).append(name) += '\n';
    }
    return {suffixes, sites};
  }

  [[nodiscard]] std::string shipped_below_blocked() const {
    std::unordered_set<std::string> blocked;
    for (const HostVerdict& verdict : verdicts) {
      if (verdict.blocks_subdomains) blocked.insert(to_unicode_host(verdict.name).value_or(""));
    }
    if (blocked.empty()) return {};
    const std::unordered_set<std::string_view> parents(blocked.begin(), blocked.end());
    const auto [suffixes, sites] = shipped_hosts();
    const std::string all = suffixes + sites;
    std::string below;
    for (const std::string_view host : split(all, "\n")) {
      std::string_view parent = parent_domain(host);
      while (!parent.empty() && !parents.contains(parent)) parent = parent_domain(parent);
      if (!parent.empty()) below.append(host) += '\n';
    }
    return below;
  }

  /// Adds "www." for the sites that differ from their subdomains, from the verdict `first` on.
  void judge_www(std::size_t first = 0) {
    std::string lines;
    for (const auto& [name, blocks_host, blocks_subdomains] : std::span(verdicts).subspan(first)) {
      if (blocks_host != blocks_subdomains && registrable_domain(name) == name)
        lines.append("www.").append(name) += '\n';
    }
    HostLines hosts(std::move(lines));
    judge(hosts, Hosts::sites);
  }

  /// Each blocked site has a host below these, which no list could name for all its subdomains.
  void close_wrappers() {
    if (std::ranges::none_of(verdicts, [](const HostVerdict& each) {
          return each.blocks_host || each.blocks_subdomains;
        }))
      return;
    HostLines lines(join(wrappers_by_subdomain(), "\n") + '\n');
    HostAnswers wrappers(rule_);
    pipeline_->run(lines, nullptr, wrappers);
    for (const HostAnswer& wrapper : wrappers.answers) {
      if (wrapper.is_listed && !wrapper.is_blocked) continue;
      auto verdict = std::ranges::find(verdicts, wrapper.host, &HostVerdict::name);
      if (verdict == verdicts.end())
        verdict = verdicts.insert(verdict, {wrapper.host, wrapper.is_blocked});
      verdict->blocks_subdomains = true;
      // The host itself is spared where it can be, since AMP pages load their scripts from it.
      if (!can_block_subdomains_alone(output_->format)) verdict->blocks_host = true;
    }
  }

  RunSummary judge(ItemSource& items, Hosts kind) {
    NewHosts new_hosts(items, seen_, output_->format, kind == Hosts::requests);
    HostAnswers hosts(rule_);
    const RunSummary summary = pipeline_->run(new_hosts, nullptr, hosts);

    const auto needs_probe = [&](const HostAnswer& host) {
      return output_->format != OutputFormat::hosts && (host.is_blocked || kind != Hosts::sites);
    };
    std::string lines;
    for (const HostAnswer& host : hosts.answers) {
      if (needs_probe(host)) lines.append(unlisted_label).append(host.host) += '\n';
    }
    HostLines subdomains(std::move(lines));
    HostAnswers probes(rule_);
    pipeline_->run(subdomains, nullptr, probes);

    for (std::size_t probe = 0; HostAnswer& host : hosts.answers) {
      const bool below = needs_probe(host) && blocks_subdomains(host, probes.answers.at(probe++));
      verdicts.push_back({std::move(host.host), host.is_blocked, below});
    }
    return summary;
  }

  /// A guess about a site holds for its subdomains, and a guess about a made-up subdomain counts
  /// only where the site is blocked too.
  static bool blocks_subdomains(const HostAnswer& host, const HostAnswer& probe) {
    if (probe.is_listed) return probe.is_blocked;
    if (probe.is_blocked && (host.is_blocked || !probe.is_guess)) return true;
    return host.is_blocked && host.is_guess && !is_public_suffix(host.host);
  }

  const Pipeline* pipeline_;
  const OutputOptions* output_;
  Rule rule_;
  /// The hashes of the hosts that have a verdict.
  std::unordered_set<std::size_t> seen_;
};

}  // namespace

RunSummary export_block_list(const Pipeline& pipeline, const InputOptions& input,
                             const OutputOptions& output, std::ostream& out) {
  if (pipeline.task().kind().kind != Kind::url ||
      (pipeline.filter() == nullptr && output.only.empty() && output.where.empty()))
    throw UsageError(
        with_options("a block list is for url, with `match`, `policies`, `deny`, `only` or `where` "
                     "to say what it blocks"));
  if (input.from_table && !(input.arguments.empty() && input.files.empty()))
    throw UsageError(with_options("`from_table` takes no other input"));
  BlockListExport list(pipeline, output);
  const RunSummary summary =
      input.from_table ? list.judge_all_known() : list.judge_requests(pipeline.open(input).items);
  write_block_list(list.verdicts, output.format, out);
  list.warn_of_non_hosts();
  return summary;
}

}  // namespace webkind
