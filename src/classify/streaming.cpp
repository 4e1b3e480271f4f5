#include "classify/streaming.h"

#include <exception>
#include <ostream>
#include <utility>

#include "base/threads.h"
#include "classify/record_filter.h"
#include "io/item_stream.h"
#include "io/record_format.h"
#include "webkind/error.h"

namespace webkind {
namespace {

void add_up(RunSummary& total, const RunSummary& part) {
  total.items += part.items;
  total.errors += part.errors;
  total.unreadable += part.unreadable;
  if (total.first_error.empty()) total.first_error = part.first_error;
}

RunSummary summary_of(const Record& record) {
  if (record.status != Status::error) return {.items = 1};
  const bool names_its_file =
      record.error.find(record.input) != std::string::npos || record.reason == reason::bad_row;
  return {.items = 1,
          .errors = 1,
          .unreadable = record.reason == reason::unreadable ? 1U : 0U,
          .first_error = names_its_file ? record.error : "'" + record.input + "': " + record.error};
}

class RecordStream {
 public:
  RecordStream(const Pipeline& pipeline, const InputOptions& input, const OutputOptions& output,
               std::ostream& out)
      : pipeline_(&pipeline),
        items_(pipeline.kind(), input),
        filter_(output, pipeline.reported_models()),
        format_(output.format, pipeline.reported_models(),
                {.forms = pipeline.kind() == Kind::form,
                 .words = pipeline.options().explain,
                 .top = pipeline.options().top > 0,
                 .new_classes = pipeline.options().new_classes > 0,
                 .captions = pipeline.gives_captions(),
                 .tags = pipeline.tag_names()}),
        out_(&out) {}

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
      for (Item item; !failure_ && items_.next(item);) {
        chunk.push_back(std::move(item));
        if (chunk.size() == pipeline_->grain() || !items_.is_ready()) break;
      }
    } catch (const Error&) {
      failure_ = std::current_exception();
    }
    if (chunk.empty() && failure_) std::rethrow_exception(failure_);
    return chunk;
  }

  Job next_job() {
    std::vector<Item> chunk = read_chunk();
    if (!std::exchange(has_header_, true)) {
      for (const Column& column : chunk.empty() ? std::vector<Column>() : chunk.front().columns) {
        columns_.push_back(column.name);
      }
      write(format_.header(columns_));
    }
    if (chunk.empty()) return {};
    return [this, chunk = std::move(chunk)]() mutable { return process(chunk); };
  }

  Delivery process(std::vector<Item>& chunk) {
    std::string text;
    RunSummary part;
    for (const Record& record : pipeline_->classify(chunk)) {
      add_up(part, summary_of(record));
      if (filter_.keeps(record)) format_.append(text, record, columns_);
    }
    return [this, text = std::move(text), part = std::move(part)] {
      write(text);
      add_up(summary_, part);
    };
  }

  void write(const std::string& text) {
    if (!(*out_ << text << std::flush)) throw Error("the results could not be written");
  }

  const Pipeline* pipeline_;
  ItemStream items_;
  RecordFilter filter_;
  RecordFormat format_;
  std::ostream* out_;
  bool has_header_ = false;
  std::vector<std::string> columns_;
  std::exception_ptr failure_;
  RunSummary summary_;
};

}  // namespace

RunSummary stream_records(const Pipeline& pipeline, const InputOptions& input,
                          const OutputOptions& output, std::ostream& out) {
  if (pipeline.options().components &&
      (output.format == OutputFormat::csv || output.format == OutputFormat::tsv)) {
    throw UsageError("--components needs --format jsonl or table");
  }
  return RecordStream(pipeline, input, output, out).run();
}

}  // namespace webkind
