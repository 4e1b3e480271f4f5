#include "classify/streaming.h"

#include <exception>
#include <unordered_set>
#include <utility>

#include "base/threads.h"
#include "classify/record_writer.h"
#include "webkind/error.h"

namespace webkind {
namespace {

void add_up(RunSummary& total, const RunSummary& part) {
  total.items += part.items;
  total.errors += part.errors;
  total.unreadable += part.unreadable;
  if (total.first_error.empty()) total.first_error = part.first_error;
}

/// The lines of some records. With a key, it is one form, which is left out if it has been written.
struct Lines {
  std::string text;
  std::optional<std::size_t> form_key;
};

class RecordStream {
 public:
  RecordStream(const Pipeline& pipeline, ItemSource& items, const OutputOptions& output,
               std::ostream& out)
      : pipeline_(&pipeline),
        items_(&items),
        writer_(pipeline, output, out),
        has_unique_forms_(output.unique_forms) {}

  RunSummary run() {
    run_in_order(pipeline_->options().threads, [this] { return next_job(); });
    return summary_;
  }

 private:
  /// What was read before a failure is still classified; the next call throws.
  std::vector<Item> read_chunk() {
    std::vector<Item> chunk;
    chunk.reserve(pipeline_->grain());
    try {
      for (Item item; !failure_ && items_->next(item);) {
        chunk.push_back(std::move(item));
        if (chunk.size() == pipeline_->grain() || !items_->is_ready()) break;
      }
    } catch (const Error&) {
      failure_ = std::current_exception();
    }
    if (chunk.empty() && failure_) std::rethrow_exception(failure_);
    return chunk;
  }

  Job next_job() {
    std::vector<Item> chunk = read_chunk();
    if (!std::exchange(has_header_, true))
      writer_.write_header(chunk.empty() ? std::vector<Column>() : chunk.front().columns);
    if (chunk.empty()) return {};
    return [this, chunk = std::move(chunk)]() mutable { return process(chunk); };
  }

  Delivery process(std::span<Item> chunk) {
    std::vector<Lines> lines(1);
    RunSummary part;
    // A form's key needs the address of its own page.
    const std::size_t step = has_unique_forms_ ? 1 : chunk.size();
    for (; !chunk.empty(); chunk = chunk.subspan(step)) {
      for (const Record& record : pipeline_->classify(chunk.first(step))) {
        count_record(record, part);
        if (has_unique_forms_)
          lines.push_back(
              {{},
               record.form ? std::optional(form_key(record, chunk.front().url)) : std::nullopt});
        writer_.append(lines.back().text, record);
      }
    }
    return [this, lines = std::move(lines), part = std::move(part)] {
      for (const auto& [text, key] : lines) {
        if (!text.empty() && (!key || written_forms_.insert(*key).second)) writer_.write(text);
      }
      add_up(summary_, part);
    };
  }

  const Pipeline* pipeline_;
  ItemSource* items_;
  RecordWriter writer_;
  bool has_unique_forms_;
  bool has_header_ = false;
  std::unordered_set<std::size_t> written_forms_;
  std::exception_ptr failure_;
  RunSummary summary_;
};

}  // namespace

void count_record(const Record& record, RunSummary& summary) {
  ++summary.items;
  if (record.status != Status::error) return;
  if (record.reason == reason::unreadable) ++summary.unreadable;
  const bool names_its_file =
      record.error.find(record.input) != std::string::npos || record.reason == reason::bad_row;
  if (summary.errors++ == 0)
    summary.first_error = names_its_file ? record.error : "'" + record.input + "': " + record.error;
}

RunSummary stream_records(const Pipeline& pipeline, ItemSource& items, const OutputOptions& output,
                          std::ostream& out) {
  return RecordStream(pipeline, items, output, out).run();
}

}  // namespace webkind
