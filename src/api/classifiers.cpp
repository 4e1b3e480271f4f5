#include "webkind/classifiers.h"

#include "api/model_access.h"
#include "base/threads.h"
#include "classify/block_list.h"
#include "classify/pipeline.h"
#include "classify/streaming.h"
#include "mine/page_source.h"
#include "web/charset.h"

namespace webkind {
namespace {

Item item_of(const HtmlPage& page) {
  return {
      .url = page.url, .bytes = page.html, .charset = charset_of_label(page.charset).value_or("")};
}

auto item_fetched_by(const PageSupply& supply) {
  return [&supply](const HtmlPage& page) {
    if (!page.html.empty() || page.url.empty()) return item_of(page);
    Item item{.url = page.url};
    supply.provide(item, true);
    return item;
  };
}

std::unique_ptr<ItemSource> items_for(const Pipeline& pipeline, const InputOptions& input) {
  if (!comes_as_html(pipeline.kind())) return std::make_unique<ItemStream>(pipeline.kind(), input);
  return std::make_unique<PageSource>(pipeline.kind(), input, pipeline.options().images);
}

std::vector<std::vector<Record>> by_page(std::vector<Record> records) {
  std::vector<std::vector<Record>> pages;
  for (Record& record : records) {
    if (record.form_index.value_or(0) == 0) pages.emplace_back();
    pages.back().push_back(std::move(record));
  }
  return pages;
}

template <class Given, class MakeItem>
std::vector<Record> classify_all(const Pipeline& pipeline, const std::vector<Given>& given,
                                 MakeItem make_item) {
  std::vector<Item> items;
  items.reserve(given.size());
  for (const Given& each : given) items.push_back(make_item(each));
  return pipeline.classify_in_parallel(items);
}

}  // namespace

Classifier::Classifier(Kind kind, const std::vector<Model>& models,
                       const ClassifierOptions& options)
    : pipeline_(std::make_shared<const Pipeline>(kind, ModelAccess::set_for(kind, models, options),
                                                 options)) {}

RunSummary Classifier::run(const InputOptions& input, const OutputOptions& output,
                           std::ostream& out) const {
  const auto items = items_for(*pipeline_, input);
  const bool is_block_list =
      output.format == OutputFormat::pihole || output.format == OutputFormat::e2guardian;
  return (is_block_list ? write_block_list : stream_records)(*pipeline_, *items, output, out);
}

RecordReader Classifier::read(const InputOptions& input) const {
  RecordReader reader;
  reader.pipeline_ = pipeline_;
  reader.items_ = items_for(*pipeline_, input);
  return reader;
}

std::vector<std::string> Classifier::model_names() const {
  std::vector<std::string> names;
  for (const auto& model : pipeline_->reported_models()) names.push_back(model->name);
  return names;
}

std::vector<Record> RecordReader::next() {
  const std::size_t count = 8 * pipeline_->grain() * thread_count(pipeline_->options().threads);
  std::vector<Item> items;
  for (Item item; items.size() < count && items_->next(item);) items.push_back(std::move(item));
  return pipeline_->classify_in_parallel(items);
}

Fetcher::Fetcher(const FetchOptions& options)
    : supply_(std::make_shared<const PageSupply>("", options, true)) {}

std::vector<Record> UrlClassifier::classify(const std::vector<std::string>& urls) const {
  return classify_all(pipeline(), urls, [](const std::string& url) { return Item{.url = url}; });
}

std::vector<Record> TextClassifier::classify(const std::vector<std::string>& texts) const {
  return classify_all(pipeline(), texts,
                      [](const std::string& text) { return Item{.text = text}; });
}

std::vector<Record> PageClassifier::classify(const std::vector<HtmlPage>& pages) const {
  return classify_all(pipeline(), pages, item_of);
}

std::vector<Record> ImageClassifier::classify(const std::vector<std::string>& images) const {
  return classify_all(pipeline(), images,
                      [](const std::string& image) { return Item{.bytes = image}; });
}

std::vector<Record> PageClassifier::classify(const std::vector<HtmlPage>& pages,
                                             const Fetcher& fetcher) const {
  return classify_all(pipeline(), pages, item_fetched_by(*fetcher.supply_));
}

std::vector<std::vector<Record>> FormClassifier::classify(
    const std::vector<HtmlPage>& pages) const {
  return by_page(classify_all(pipeline(), pages, item_of));
}

std::vector<std::vector<Record>> FormClassifier::classify(const std::vector<HtmlPage>& pages,
                                                          const Fetcher& fetcher) const {
  return by_page(classify_all(pipeline(), pages, item_fetched_by(*fetcher.supply_)));
}

}  // namespace webkind
