#pragma once

#include <iosfwd>
#include <unordered_set>

#include "rules/rule.h"
#include "tasks/task.h"

namespace webkind {

constexpr bool is_block_list(OutputFormat format) {
  return format >= OutputFormat::pihole && format <= OutputFormat::rpz;
}

constexpr bool covers_subdomains(OutputFormat format) {
  return format != OutputFormat::pihole && format != OutputFormat::hosts;
}

/// Gives each host of the items once. A block list cannot name a path, so a host is judged alone.
/// Items without a host that can be listed pass as they are.
class DistinctHosts final : public ItemSource {
 public:
  /// `items` must outlive it.
  DistinctHosts(ItemSource& items, OutputFormat format) : items_(&items), format_(format) {}

  bool next(Item& item) override;
  /// The number of hosts so far.
  [[nodiscard]] std::size_t count() const { return seen_.size(); }

 private:
  ItemSource* items_;
  OutputFormat format_;
  std::unordered_set<std::string> seen_;
  /// Comes right after its site, since a list may deny it alone.
  std::string with_www_;
};

/// Writes the hosts of DistinctHosts that match.
class BlockListWriter final : public Sink {
 public:
  /// Throws UsageError unless the task is for URLs and the options say what to block.
  BlockListWriter(const Task& task, const OutputOptions& output, std::ostream& out);

  void start(const std::vector<Column>& columns) override;
  Delivery prepare(const Batch& batch) override;

 private:
  void write(const std::string& text);
  Rule filter_;
  OutputFormat format_;
  std::ostream* out_;
  /// The hashes of the hosts that have been written.
  std::unordered_set<std::size_t> written_;
};

}  // namespace webkind
