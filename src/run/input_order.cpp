#include "run/input_order.h"

#include "record/record_json.h"

namespace webkind {

Delivery InputOrder::prepare(const Batch& batch) {
  constexpr std::size_t overhead = 256;
  std::map<std::size_t, Waiting> prepared;
  for (std::size_t i = 0; i < batch.items.size(); ++i) {
    const auto records = batch.records_of(i);
    std::string json;
    for (const Record& record : records) append_json(json, record);
    const Batch alone{.items = {batch.items[i]},
                      .records = {records.begin(), records.end()},
                      .ends = {records.size()}};
    prepared[batch.items[i].index] = {sink_->prepare(alone), overhead + json.size()};
  }
  return [this, prepared = std::move(prepared)]() mutable {
    for (const auto& [index, each] : prepared) backlog_->bytes += each.bytes;
    waiting_.merge(prepared);
    while (!waiting_.empty() && waiting_.begin()->first == backlog_->next_index) {
      const auto first = waiting_.extract(waiting_.begin());
      first.mapped().delivery();
      backlog_->bytes -= first.mapped().bytes;
      ++backlog_->next_index;
    }
  };
}

std::size_t bytes_of(const std::vector<Column>& columns) {
  std::size_t bytes = 0;
  for (const Column& column : columns)
    bytes += sizeof column + column.name.size() + column.value.size();
  return bytes;
}

}  // namespace webkind
