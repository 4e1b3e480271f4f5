#include "webkind/classifiers.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "api/model_access.h"
#include "base/files.h"
#include "base/strings.h"
#include "formats/streams/folder_walk.h"
#include "model/own_sites.h"
#include "record/record_arrow.h"
#include "record/record_json.h"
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

std::vector<std::vector<Record>> by_page(std::vector<Record> records) {
  std::vector<std::vector<Record>> pages;
  for (Record& record : records) {
    if (record.form_index.value_or(0) == 0) pages.emplace_back();
    pages.back().push_back(std::move(record));
  }
  return pages;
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

}  // namespace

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
