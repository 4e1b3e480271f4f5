#include "site/site_task.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "base/strings.h"
#include "model/catalogue.h"
#include "model/word_tables.h"
#include "site/adult_rating.h"
#include "tasks/content.h"
#include "tasks/drawn_page.h"
#include "tasks/models.h"
#include "tasks/page_parser.h"
#include "text/tokens.h"
#include "text/word_splitter.h"
#include "web/addresses/credentials.h"
#include "web/addresses/platforms.h"

namespace webkind {
namespace {

const ItemKind& site_kind() {
  static const ItemKind kind{.kind = Kind::page,
                             .argument = Argument::address,
                             .roles = {{"url", "file", "text", "html"}, {"title", "description"}}};
  return kind;
}

/// A site is known by its texts as a whole. It gets its tags once all its answers are in.
ClassifierOptions for_pages_of_sites(ClassifierOptions options) {
  options.images = ImageUse::never;
  options.strategy = Strategy::whole;
  options.components = false;
  options.tags.clear();
  return options;
}

/// The run's `encoding` is that of its lists and tables, and says nothing of any site's pages.
PageOptions page_options_of_sites(const ClassifierOptions& options) {
  PageOptions own = PageOptions::of(for_pages_of_sites(options));
  own.reading.encoding.clear();
  return own;
}

/// A site's pages repeat its title and its menus, which count once.
PageDocument joined(std::vector<PageDocument> pages, bool is_markdown) {
  if (pages.size() == 1) return std::move(pages.front());
  Passages passages;
  std::unordered_set<std::string_view> seen;
  for (const PageDocument& page : pages) {
    for (const Passage& passage : page.passages) {
      if (seen.insert(passage.text).second) passages.push_back(passage);
    }
  }
  PageDocument all = std::move(pages.front());
  all.passages = std::move(passages);
  for (const PageDocument& page : std::span(pages).subspan(1)) {
    if (all.main_text && page.main_text)
      all.main_text->append(is_markdown ? "\n\n" : "\n").append(*page.main_text);
  }
  return all;
}

std::string name_of_page(const Item& page) {
  const WebPage* fetched = page.web_page();
  if (fetched != nullptr && !fetched->final_url.empty())
    return without_credentials(fetched->final_url);
  return without_credentials(page.name.empty() ? page.url : page.name);
}

bool is_from_table(const Record& record) {
  return std::ranges::all_of(record.predictions,
                             [](const Prediction& each) { return each.known.has_value(); });
}

}  // namespace

SiteTask::SiteTask(const LoadedModels& models, const ClassifierOptions& options)
    : Task(site_kind(), TaskOptions::of(options)),
      pages_(models.empty() ? load_models({site_categories_name}) : models,
             for_pages_of_sites(options)),
      page_options_(page_options_of_sites(options)),
      tag_rules_(options.tags, pages_.reported_models(), page_options_.main_text) {
  const bool with_text = page_options_.main_text;
  if (std::ranges::any_of(pages_.models(), &Predictor::reads_main_text))
    page_options_.main_text = true;
  report(pages_.reported_models(),
         {.main_text = with_text, .word_counts = with_text, .pages = true});
}

void SiteTask::run(Batch& batch) const {
  for (std::size_t i = 0; i < batch.items.size(); ++i) {
    Item& item = batch.items[i];
    Record& record = start_record(item, batch);
    if (item.fault) item.fault->mark(record);
    if (!item.site) continue;
    Site& site = *item.site;
    std::call_once(site.is_answered, [&] {
      const auto reading = std::make_shared<const SiteReading>(std::exchange(site.reading, {}));
      site.record = answer_site(site.name, *reading);
      site.record.input = record.input;
      if (!reading->pages.empty())
        site.title = title_of(reading->pages.front(), page_options_.reading);
      if (batch.is_for_store && reading->visit) batch.page_parts[i].site = reading;
    });
    item.title = site.title;
    Record row = std::exchange(record, site.record);
    record.source = std::move(row.source);
    record.columns = std::move(row.columns);
    record.was_denied = row.was_denied;
  }
}

SiteTask::Knowledge SiteTask::look_up(const SiteName& name) const {
  const Record record = answer_from_address(name);
  Knowledge knowledge{.is_sure = are_all_sure(record) && is_from_table(record)};
  for (const Prediction& prediction : record.predictions) {
    if (prediction.known && prediction.known->entry.size() > knowledge.entry.size())
      knowledge.entry = prediction.known->entry;
  }
  return knowledge;
}

bool SiteTask::is_settled_by(const SiteName& name, const std::vector<Item>& pages) const {
  return are_all_sure(answer_from_pages(name, pages));
}

bool SiteTask::are_all_sure(const Record& record) const {
  return record.predictions.size() == reported_models().size() &&
         std::ranges::all_of(record.predictions, &Prediction::sure);
}

Record SiteTask::answer_site(const SiteName& name, const SiteReading& reading) const {
  Record record;
  if (!reading.pages.empty()) {
    record = answer_from_pages(name, reading.pages);
    for (const Item& page : reading.pages) mark_if_drawn(page, record);
  } else if (reading.fault) {
    reading.fault->mark(record);
  }
  // A file that cannot be read is the user's mistake, which no guess should hide.
  const bool is_bad_file = record.reason == reason::unreadable && !reading.pages.empty() &&
                           reading.pages.front().path() != nullptr;
  if (record.predictions.empty() && !is_bad_file) {
    record.pages.emplace();
    record.language.clear();
    record.language_score.reset();
    record.predictions = answer_from_name(name).predictions;
    if (record.predictions.empty() && record.reason.empty())
      Fault::empty(reason::no_words).mark(record);
  }
  if (record.predictions.empty()) return record;
  heed_rating(reading.pages, record);
  record.status = Status::ok;
  tag_rules_.add_tags(record);
  return record;
}

void SiteTask::heed_rating(const std::vector<Item>& pages, Record& record) const {
  for (Item page : pages) {
    const auto entrance = look_at(page);
    if (!entrance || !entrance->is_rated_adult) continue;
    if (!apply_adult_rating(pages_.models(), record)) return;
    record.reason.clear();
    record.error.clear();
    std::vector<std::string> names = record.pages.value_or(std::vector<std::string>());
    if (std::string shown = name_of_page(page); !shown.empty() && !is_among(shown, names))
      names.insert(names.begin(), std::move(shown));
    record.pages = std::move(names);
    return;
  }
}

std::optional<Entrance> SiteTask::look_at(Item& page) const {
  const auto bytes = share_bytes(page, page_options_.reading);
  const auto* html = bytes ? std::get_if<Html>(&bytes->html()) : nullptr;
  if (html == nullptr) return std::nullopt;
  auto looked = entrance_of(*html);
  auto* entrance = std::get_if<Entrance>(&looked);
  return entrance == nullptr ? std::nullopt : std::optional(std::move(*entrance));
}

OrFault<PageDocument> SiteTask::parse(Item page) const {
  if (auto entrance = look_at(page)) {
    if (entrance->stand_in) return Fault::empty(*entrance->stand_in);
    if (entrance->has_only_own_words)
      page = {.url = page.url, .content = PlainText{std::move(entrance->own_words)}};
  }
  std::vector<ImageFile> images;
  const bool reads_style = std::ranges::any_of(pages_.models(), &Predictor::reads_style);
  return PageParser{.options = &page_options_, .with_structure = reads_style}.parse(page, images);
}

Record SiteTask::answer_from_pages(const SiteName& name, const std::vector<Item>& pages) const {
  Record record;
  std::vector<PageDocument> documents;
  std::vector<std::string> names;
  for (const Item& page : pages) {
    auto parsed = parse(page);
    if (auto* document = std::get_if<PageDocument>(&parsed)) {
      documents.push_back(std::move(*document));
      if (std::string shown = name_of_page(page); !shown.empty()) names.push_back(std::move(shown));
    } else if (record.reason.empty()) {
      std::get<Fault>(parsed).mark(record);
    }
  }
  if (documents.empty()) return record;
  PageDocument all = joined(std::move(documents), page_options_.markdown);
  // A redirect may have led to a site that the table knows, and this is not that site.
  if (!name.text.empty()) all.address = name.address;
  record = pages_.classify(std::move(all));
  record.pages = std::move(names);
  return record;
}

Record SiteTask::answer_from_address(const SiteName& name) const {
  if (name.text.empty()) return {};
  PageDocument document;
  document.address = name.address;
  return pages_.classify(std::move(document));
}

// A model of texts reads the words of the name as a text.
Record SiteTask::answer_from_name(const SiteName& name) const {
  Record record = answer_from_address(name);
  const auto lacks_text = [&](const auto& model) {
    return model->kind != Kind::url && record.prediction_of(model->name) == nullptr;
  };
  if (name.text.empty() || name.address.host_is_ip_address() ||
      std::ranges::none_of(reported_models(), lacks_text))
    return record;
  PageDocument document;
  document.address = name.address;
  document.passages.push_back({words_of(name)});
  const Record of_words = pages_.classify(std::move(document));
  Record both;
  for (const auto& model : reported_models()) {
    const bool is_guess = lacks_text(model);
    const Prediction* prediction = (is_guess ? of_words : record).prediction_of(model->name);
    if (prediction == nullptr) continue;
    both.predictions.push_back(*prediction);
    if (is_guess) both.predictions.back().sure = false;
  }
  return both;
}

std::string SiteTask::words_of(const SiteName& name) const {
  std::call_once(has_dictionary_, [&] {
    dictionary_ = read_dictionary(shipped_table(shipped_vectors_name).tensors);
  });
  const Url& address = name.address;
  const std::string_view domain = address.domain();
  const std::size_t suffix_size = domain.size() - std::min(domain.find('.'), domain.size());
  const auto hosted = hosted_site(address);
  const std::string letters =
      fold(hosted ? hosted->name
                  : address.unicode_host().substr(0, address.unicode_host().size() - suffix_size));
  std::vector<std::string_view> pieces;
  Tokenizer runs(letters);
  for (auto run = runs.next(); !run.empty(); run = runs.next())
    WordSplitter(*dictionary_).split(run, pieces);
  std::string words;
  for (const std::string_view piece : pieces) words.append(piece) += ' ';
  return words;
}

}  // namespace webkind
