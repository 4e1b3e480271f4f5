#include "webkind/classifiers.h"
#include <atomic>
#include <ranges>
#include <utility>

#include "api/model_access.h"
#include "base/files.h"
#include "base/limits.h"
#include "base/option_names.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "formats/entries/returned_files.h"
#include "formats/streams/folder_walk.h"
#include "model/own_sites.h"
#include "output/block_list.h"
#include "output/labelling_picker.h"
#include "output/output_file.h"
#include "output/record_writer.h"
#include "output/spreadsheets.h"
#include "record/record_arrow.h"
#include "record/record_json.h"
#include "run/block_list_export.h"
#include "run/counted_items.h"
#include "run/page_supply.h"
#include "run/pipeline.h"
#include "site/site_input.h"
#include "web/html/charset.h"
#include "webkind/error.h"

namespace webkind {
namespace {

template <class Given, class MakeItem>
std::vector<Item> items_of(const std::vector<Given>& given, MakeItem make_item) {
  std::vector<Item> items;
  items.reserve(given.size());
  for (const Given& each : given) items.push_back(make_item(each));
  return items;
}

Item item_of(const HtmlPage& page) {
  return {.url = page.url,
          .content = GivenBytes{page.html, charset_of_label(page.charset).value_or("")}};
}

/// The caller's pages, of which those without HTML have to be downloaded.
class GivenPages final : public PageItems {
 public:
  GivenPages(std::span<const HtmlPage> pages, const PageSupply& supply, std::string_view encoding)
      : pages_(pages), supply_(&supply), encoding_(encoding) {}

  [[nodiscard]] std::string_view encoding() const override { return encoding_; }

  bool next_page(Item& item, std::optional<WantedPage>& wanted) override {
    if (pages_.empty()) return false;
    const HtmlPage& page = pages_.front();
    pages_ = pages_.subspan(1);
    item = page.html.empty() && !page.url.empty() ? Item{.url = page.url} : item_of(page);
    wanted = supply_->provide(item, true);
    return true;
  }

 private:
  std::span<const HtmlPage> pages_;
  const PageSupply* supply_;
  std::string_view encoding_;
};

std::vector<Record> classify_fetched(const Pipeline& pipeline, const std::vector<HtmlPage>& pages,
                                     const std::shared_ptr<const PageSupply>& supply) {
  RecordCollector collector;
  auto given =
      std::make_unique<GivenPages>(pages, *supply, pipeline.task().options().reading.encoding);
  pipeline.run(RunInput::of_pages(std::move(given), supply), collector);
  return std::move(collector.records);
}

std::vector<Record> classify_sites(const Pipeline& pipeline, const std::vector<HtmlPage>& sites,
                                   const std::shared_ptr<const PageSupply>& supply) {
  const auto row_of = [](const HtmlPage& site) {
    return site.html.empty() ? Item{.url = site.url} : item_of(site);
  };
  RecordCollector collector;
  pipeline.run(
      open_sites(dynamic_cast<const SiteTask&>(pipeline.task()), items_of(sites, row_of), supply),
      collector);
  return std::move(collector.records);
}

RunInput open_input(const Pipeline& pipeline, const InputOptions& input,
                    const std::shared_ptr<SiteTally>& tally = std::make_shared<SiteTally>()) {
  const auto* of_sites = dynamic_cast<const SiteTask*>(&pipeline.task());
  return of_sites == nullptr ? pipeline.open(input) : open_sites(*of_sites, input, tally);
}

std::vector<std::vector<Record>> by_page(std::vector<Record> records) {
  std::vector<std::vector<Record>> pages;
  for (Record& record : records) {
    if (record.form_index.value_or(0) == 0) pages.emplace_back();
    pages.back().push_back(std::move(record));
  }
  return pages;
}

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

/// A folder of known sites holds lists, and folders of them.
std::vector<std::filesystem::path> lists_in_folder(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files = list_folder(folder);
  for (const auto& inner : list_folder(folder) | std::views::filter(is_folder))
    std::ranges::copy(list_folder(inner), std::back_inserter(files));
  std::erase_if(files,
                [](const auto& file) { return file.stem() != "domains" && file.stem() != "urls"; });
  return files;
}

/// Gives the next few items of a source, and then ends.
class FirstItems final : public ItemSource {
 public:
  FirstItems(ItemSource& items, std::size_t count) : items_(&items), left_(count) {}

  bool next(Item& item) override {
    if (left_ == 0 || bytes_ >= limits::read_ahead_bytes) return false;
    --left_;
    has_ended = !items_->next(item);
    if (!has_ended) bytes_ += item.bytes();
    return !has_ended;
  }

  [[nodiscard]] bool is_ready() const override { return items_->is_ready(); }

  /// Says whether the source itself has ended.
  bool has_ended = false;

 private:
  ItemSource* items_;
  std::size_t left_;
  std::size_t bytes_ = 0;
};

}  // namespace

struct RecordReader::Run {
  std::shared_ptr<const Pipeline> pipeline;
  RunInput input;
  std::exception_ptr failure;
  RecordCollector collector;
  std::optional<InputOrder> in_order;
};

Classifier::Classifier(Kind kind, const std::vector<Model>& models,
                       const ClassifierOptions& options)
    : Classifier(std::make_shared<const Pipeline>(kind, ModelAccess::loaded(models), options),
                 models, options) {}

Classifier::Classifier(std::shared_ptr<const Pipeline> pipeline, const std::vector<Model>& models,
                       const ClassifierOptions& options)
    : pipeline_(std::move(pipeline)), files_{options.learned_weights, options.encoder} {
  std::ranges::transform(models, std::back_inserter(files_), ModelAccess::file);
  for (const auto* lists : {&options.filter.allow, &options.filter.deny})
    std::ranges::copy(*lists, std::back_inserter(files_));
  for (const auto& given : options.known) {
    const std::filesystem::path known = KnownSource::of(given).path;
    files_.push_back(known);
    if (is_folder(known)) std::ranges::copy(lists_in_folder(known), std::back_inserter(files_));
  }
}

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

RecordReader Classifier::read(const InputOptions& input) const {
  RecordReader reader;
  reader.run_ = std::make_shared<RecordReader::Run>(pipeline_, open_input(*pipeline_, input));
  RecordReader::Run& run = *reader.run_;
  if (run.input.backlog) run.in_order.emplace(run.collector, *run.input.backlog);
  return reader;
}

void Classifier::export_arrow(const std::vector<Record>& records, ArrowSchema& schema,
                              ArrowArray& array) const {
  RecordShape shape = pipeline_->task().shape();
  shape.source = true;
  const Slot layout = layout_of(shape);
  std::vector<const Record*> rows;
  rows.reserve(records.size());
  for (const Record& record : records) rows.push_back(&record);
  export_arrow_array(rows, layout, array);
  export_arrow_schema(layout, schema);
}

std::string Classifier::blank_record() const {
  std::string json;
  append_blank_json(json, layout_of(pipeline_->task().shape()));
  return json;
}

std::vector<std::string> Classifier::model_names() const {
  std::vector<std::string> names;
  for (const auto& model : pipeline_->task().reported_models()) names.push_back(model->name);
  return names;
}

std::vector<Record> RecordReader::next() {
  if (!run_) return {};
  if (run_->failure) std::rethrow_exception(std::exchange(run_->failure, nullptr));
  const Task& task = run_->pipeline->task();
  std::vector<Record>& records = run_->collector.records;
  Sink& sink = run_->in_order ? static_cast<Sink&>(*run_->in_order) : run_->collector;
  try {
    for (bool has_ended = false; records.empty() && !has_ended;) {
      FirstItems items(*run_->input.items,
                       8 * task.batch_size() * thread_count(task.options().threads));
      run_->pipeline->run(items, run_->input.store.get(), sink);
      has_ended = items.has_ended;
    }
  } catch (const Error&) {
    if (records.empty()) throw;
    run_->failure = std::current_exception();
  }
  std::vector<Record> given = std::exchange(records, {});
  // A reader that has ended lets go of its store, so that another run may fetch into it.
  if (given.empty()) run_.reset();
  return given;
}

Fetcher::Fetcher(const FetchOptions& options, const std::filesystem::path& store)
    : supply_(std::make_shared<const PageSupply>(store, options, true)) {}

std::vector<Record> UrlClassifier::classify(const std::vector<std::string>& urls) const {
  return classify(urls, "");
}

std::vector<Record> UrlClassifier::classify(const std::vector<std::string>& urls,
                                            std::string_view policy) const {
  if (!policy.empty() && !is_among(policy, policy_names()))
    throw UsageError("no policy is named '" + std::string(policy) + "'");
  return pipeline().classify(
      items_of(urls, [&](const std::string& url) { return Item{.url = url, .policy = policy}; }));
}

std::vector<std::string> UrlClassifier::policy_names() const {
  const UrlFilter* filter = pipeline().filter();
  return filter == nullptr ? std::vector<std::string>() : filter->policy_names();
}

std::vector<Record> TextClassifier::classify(const std::vector<std::string>& texts,
                                             const std::vector<std::string>& urls) const {
  if (!urls.empty() && urls.size() != texts.size())
    throw UsageError("there must be a URL for each text");
  std::vector<Item> items(texts.size());
  for (std::size_t i = 0; i < items.size(); ++i)
    items[i] = {.url = urls.empty() ? "" : urls[i], .content = PlainText{texts[i]}};
  return pipeline().classify(std::move(items));
}

std::vector<Record> ImageClassifier::classify(const std::vector<std::string>& images) const {
  return pipeline().classify(items_of(
      images, [](const std::string& image) { return Item{.content = GivenBytes{image}}; }));
}

std::vector<Record> PageClassifier::classify(const std::vector<HtmlPage>& pages) const {
  return pipeline().classify(items_of(pages, item_of));
}

std::vector<Record> PageClassifier::classify(const std::vector<HtmlPage>& pages,
                                             const Fetcher& fetcher) const {
  return classify_fetched(pipeline(), pages, fetcher.supply_);
}

SiteClassifier::SiteClassifier(const std::vector<Model>& models, const ClassifierOptions& options)
    : Classifier(std::make_shared<const Pipeline>(
                     std::make_unique<const SiteTask>(ModelAccess::loaded(models), options)),
                 models, options) {}

std::vector<Record> SiteClassifier::classify(const std::vector<HtmlPage>& sites) const {
  return classify_sites(pipeline(), sites, nullptr);
}

std::vector<Record> SiteClassifier::classify(const std::vector<HtmlPage>& sites,
                                             const Fetcher& fetcher) const {
  return classify_sites(pipeline(), sites, fetcher.supply_);
}

std::vector<std::vector<Record>> FormClassifier::classify(
    const std::vector<HtmlPage>& pages) const {
  return by_page(pipeline().classify(items_of(pages, item_of)));
}

std::vector<std::vector<Record>> FormClassifier::classify(const std::vector<HtmlPage>& pages,
                                                          const Fetcher& fetcher) const {
  return by_page(classify_fetched(pipeline(), pages, fetcher.supply_));
}

}  // namespace webkind
