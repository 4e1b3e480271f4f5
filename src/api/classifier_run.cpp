// Writes the records of a whole run to a stream or a file.

#include <algorithm>
#include <atomic>
#include <optional>
#include <utility>

#include "api/open_input.h"
#include "base/option_names.h"
#include "base/utf8.h"
#include "formats/entries/returned_files.h"
#include "output/block_list.h"
#include "output/labelling_picker.h"
#include "output/output_file.h"
#include "output/record_writer.h"
#include "output/spreadsheets.h"
#include "run/block_list_export.h"
#include "run/counted_items.h"
#include "webkind/classifiers.h"
#include "webkind/error.h"

namespace webkind {
namespace {

/// Counts the rows without an item, on their way to another sink.
class BlankRows final : public Sink {
 public:
  explicit BlankRows(Sink& next) : next_(&next) {}

  void start(const std::vector<Column>& columns) override { next_->start(columns); }
  Delivery prepare(const Batch& batch) override {
    count +=
        static_cast<std::size_t>(std::ranges::count(batch.records, reason::blank, &Record::reason));
    return next_->prepare(batch);
  }

  std::atomic<std::size_t> count = 0;

 private:
  Sink* next_;
};

struct WrittenRecords {
  RunSummary summary;
  std::size_t blank_rows = 0;
};

WrittenRecords write_records(const Pipeline& pipeline, const InputOptions& input,
                             const OutputOptions& output, std::ostream& out,
                             WorkbookOutput* workbook = nullptr) {
  if (is_block_list(output.format)) return {export_block_list(pipeline, input, output, out)};
  if (input.from_table)
    throw UsageError(with_options("`from_table` needs a block list as `format`"));
  const auto tally = std::make_shared<SiteTally>();
  RunInput opened = open_input(pipeline, output.to_label == 0 ? input : with_labels(input), tally);
  opened.items = with_progress(std::move(opened.items), output);
  RecordWriter writer(pipeline.task(), output, out, workbook);
  std::optional<LabellingPicker> picker;
  if (output.to_label > 0) picker.emplace(pipeline.task(), output, writer);
  BlankRows blank_rows(picker ? static_cast<Sink&>(*picker) : static_cast<Sink&>(writer));
  const RunSummary summary = pipeline.run(opened, blank_rows);
  if (picker) picker->write_picks();
  tally->tell(pipeline.task().options());
  return {summary, blank_rows.count.load()};
}

}  // namespace

RunSummary Classifier::run(const InputOptions& input, const OutputOptions& output,
                           std::ostream& out) const {
  if (output.format == OutputFormat::xlsx)
    throw UsageError(with_options("a workbook needs a file as `output`"));
  return write_records(*pipeline_, input, output, out).summary;
}

RunSummary Classifier::run(const InputOptions& input, const OutputOptions& output,
                           const std::filesystem::path& file) const {
  std::vector<std::filesystem::path> inputs = files_;
  std::ranges::copy(input.files, std::back_inserter(inputs));
  inputs.push_back(input.store);
  if (pipeline_->task().kind().comes_as_file())
    std::ranges::copy(input.arguments, std::back_inserter(inputs));
  spare_typed_labels(file, input.files, output.format);
  OutputFile out(file, output.format, std::move(inputs));
  const Task& task = pipeline_->task();
  InputOptions settled = input;
  const auto workbook =
      output.format == OutputFormat::xlsx ? open_workbook(file, task, settled, output) : nullptr;
  if (needs_byte_order_mark(input, output.format)) out.stream() << utf8_bom;
  const WrittenRecords written =
      write_records(*pipeline_, settled, output, out.stream(), workbook.get());
  // A total or a footnote below the table does not make a run one that went well.
  RunSummary of_items = written.summary;
  of_items.items -= written.blank_rows;
  out.publish(of_items, workbook.get());
  if (const std::string cut = workbook ? workbook->describe_cut_cells() : ""; !cut.empty())
    task.options().warn(cut);
  return written.summary;
}

}  // namespace webkind
