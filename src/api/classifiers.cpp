#include "webkind/classifiers.h"

#include "api/model_access.h"
#include "classify/pipeline.h"
#include "classify/streaming.h"
#include "mine/page_source.h"

namespace webkind {
namespace {

Item item_of(const HtmlPage& page) { return {.url = page.url, .bytes = page.html}; }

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
  if (comes_as_html(pipeline_->kind())) {
    PageSource pages(pipeline_->kind(), input, pipeline_->options().images);
    return stream_records(*pipeline_, pages, output, out);
  }
  ItemStream items(pipeline_->kind(), input);
  return stream_records(*pipeline_, items, output, out);
}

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

std::vector<std::vector<Record>> FormClassifier::classify(
    const std::vector<HtmlPage>& pages) const {
  std::vector<std::vector<Record>> by_page;
  for (Record& record : classify_all(pipeline(), pages, item_of)) {
    if (record.form_index.value_or(0) == 0) by_page.emplace_back();
    by_page.back().push_back(std::move(record));
  }
  return by_page;
}

}  // namespace webkind
