#include "tasks/page_task.h"

#include <algorithm>

#include "base/option_names.h"
#include "model/catalogue.h"
#include "predict/explanation.h"
#include "tasks/content.h"
#include "tasks/models.h"
#include "tasks/page_parser.h"
#include "tasks/text_facts.h"
#include "webkind/error.h"

namespace webkind {
namespace {

/// Gives `options` with all that the models and the other options imply.
ClassifierOptions settled(ClassifierOptions options, const LoadedModels& models) {
  if (!options.learned_weights.empty() && options.strategy == Strategy::whole)
    options.strategy = Strategy::global;
  const auto reads_images = [](const auto& model) { return model->info()->kind == Kind::image; };
  if (options.images == ImageUse::automatic && std::ranges::any_of(models, reads_images))
    options.images = ImageUse::always;
  return options;
}

std::shared_ptr<const Weigher> load_weigher(const std::filesystem::path& path) {
  if (path.empty()) return nullptr;
  auto weigher = std::dynamic_pointer_cast<const Weigher>(load_model(path));
  if (!weigher)
    throw UsageError(path.string() + with_options(" is not from train `architecture` weights"));
  return weigher;
}

std::string_view reason_for_no_answer(const Predictors& models) {
  const auto are_all = [&](Kind kind) {
    return std::ranges::all_of(models,
                               [&](const auto& model) { return model->info()->kind == kind; });
  };
  if (are_all(Kind::image)) return reason::no_images;
  return are_all(Kind::url) ? reason::no_url : reason::no_text;
}

/// Gives an answer for each model, which is empty unless the user has labelled the page's address.
std::vector<Answer> own_labels_of(const PageDocument& page, const Predictors& models) {
  std::vector<Answer> answers(models.size());
  for (std::size_t model = 0; model < models.size(); ++model) {
    const ModelInfo& info = *models[model]->info();
    if (info.is_shipped || (info.kind != Kind::page && info.kind != Kind::url)) continue;
    DocumentBatch alone({&page});
    Answer answer = std::move(models[model]->answer_all(alone).front());
    if (answer.is_own_label) answers[model] = std::move(answer);
  }
  return answers;
}

const Document* excerpt_or_all_of(const Document* document) {
  const auto* page = static_cast<const PageDocument*>(document);
  return page != nullptr && page->excerpt ? &*page->excerpt : document;
}

}  // namespace

PageTask::PageTask(const LoadedModels& loaded, const ClassifierOptions& given)
    : Task(page_kind(), loaded, given),
      page_options_(PageOptions::of(settled(given, loaded))),
      has_learned_weights_(!given.learned_weights.empty()),
      pixels_(loaded, given),
      combiner_(models(), CombinerOptions::of(settled(given, loaded)),
                load_weigher(given.learned_weights)),
      languages_(language_tables()),
      reason_for_no_answer_(reason_for_no_answer(models())) {
  if (models().empty())
    throw UsageError(with_options(
        "a captioner needs a text model to classify a page; add `models` text-topics"));
  if (std::ranges::any_of(models(), &Predictor::reads_main_text)) page_options_.main_text = true;
  parser_ = {.options = &page_options_,
             .pixels = &pixels_,
             .with_cues = has_learned_weights_,
             .with_passages = false};
  for (const auto& model : models()) {
    const ModelInfo& info = *model->info();
    const bool reads_excerpt = reads_excerpt_.emplace_back(is_for_corpora(info));
    const bool reads_address_alone = info.kind == Kind::url && page_model_of(info).empty();
    parser_.with_excerpt |= reads_excerpt || model->reads_main_text();
    parser_.with_passages |= !reads_excerpt && !model->reads_main_text() && !reads_address_alone;
    parser_.with_structure |= model->reads_style();
  }
  // The language has to come from one of the two.
  parser_.with_passages |= !parser_.with_excerpt;
  ModelInfos reported;
  for (std::size_t model = 0; model < models().size(); ++model) {
    if (!combiner_.only_helps(model)) reported.push_back(models()[model]->info());
  }
  const bool with_text = given.main_text || given.markdown;
  report(std::move(reported),
         {.components = given.components, .main_text = with_text, .word_counts = with_text});
}

void PageTask::run(Batch& batch) const {
  std::vector<std::optional<PageDocument>> pages;
  for (Item& item : batch.items) {
    const WebPage* web_page = batch.is_for_store ? item.web_page() : nullptr;
    PageParser parser = parser_;
    parser.shows_components = shape().components || (web_page != nullptr && web_page->fetched);
    std::vector<ImageFile> images;
    auto parsed = parser.parse(item, images, &item.warnings);
    if (!item.has_bytes() && std::holds_alternative<PageDocument>(parsed)) {
      if (auto junk = junk_in(item.text(), profile_of(item.text()), models())) parsed = *junk;
    }
    Record& record = open(item, std::move(parsed), batch, pages);
    if (auto& page = pages.back()) describe(*page, record);
    if (web_page != nullptr) batch.page_parts[pages.size() - 1].images = std::move(images);
  }
  answer(pages, [&](std::size_t i, const PageDocument& page, std::span<Answer> answers) {
    const auto parts = batch.page_parts.find(i);
    conclude(page, answers, batch.records[i],
             parts == batch.page_parts.end() ? nullptr : &parts->second);
  });
  for (std::size_t i = 0; i < pages.size(); ++i) {
    if (!pages[i]) add_own_labels(batch.items[i], batch.records[i]);
  }
}

std::vector<std::vector<Answer>> PageTask::answers_by_model(
    std::vector<const Document*> documents) const {
  DocumentBatch pages(documents);
  std::ranges::transform(documents, documents.begin(), excerpt_or_all_of);
  DocumentBatch excerpts(std::move(documents));
  std::vector<std::vector<Answer>> answers;
  answers.reserve(models().size());
  for (std::size_t model = 0; model < models().size(); ++model)
    answers.push_back(models()[model]->answer_all(reads_excerpt_[model] ? excerpts : pages));
  return answers;
}

void PageTask::add_own_labels(const Item& item, Record& record) const {
  PageDocument unread;
  if (page_options_.reading.use_url) unread.address = usable_url(item.url);
  if (!unread.address) return;
  std::vector<Answer> answers = own_labels_of(unread, models());
  for (std::size_t model = 0; model < answers.size(); ++model) {
    if (combiner_.only_helps(model)) answers[model] = {};
  }
  if (std::ranges::none_of(answers, &Answer::is_given)) return;
  add_predictions(unread, answers, record);
  // A missing file is the user's mistake, which the exit code still has to show.
  if (record.reason != reason::unreadable) record.status = Status::ok;
}

Record PageTask::classify(PageDocument page) const {
  Record record;
  describe(page, record);
  std::vector<std::optional<PageDocument>> alone;
  alone.emplace_back(std::move(page));
  answer(alone, [&](std::size_t /*index*/, const PageDocument& same, std::span<Answer> answers) {
    conclude(same, answers, record, nullptr);
  });
  return record;
}

void PageTask::describe(PageDocument& page, Record& record) const {
  if (languages_) add_language(page, *languages_, record);
  if (languages_ && page.excerpt) add_language(*page.excerpt, *languages_, record);
  if (!page.main_text || !shape().main_text) return;
  add_word_counts(profile_of(*page.main_text), record);
  record.title = page.title.value_or("");
  record.text = page.main_text;
}

void PageTask::conclude(const PageDocument& page, std::span<Answer> answers, Record& record,
                        PageParts* parts) const {
  std::vector<Component> components = combiner_.combine(page, answers);
  for (std::size_t model = 0; model < answers.size(); ++model) {
    if (combiner_.only_helps(model)) answers[model] = {};
  }
  add_predictions(page, answers, record,
                  page.placeholder.empty() ? reason_for_no_answer_ : page.placeholder,
                  page.keywords);
  if (shape().components) {
    record.components = components;
    record.keywords = page.keywords;
  }
  if (parts == nullptr) return;
  parts->components = std::move(components);
  parts->keywords = page.keywords;
}

std::vector<DecidingWord> PageTask::explain(std::size_t model, const Document& document,
                                            const std::string& label) const {
  std::vector<DecidingWord> words =
      Task::explain(model, reads_excerpt_[model] ? *excerpt_or_all_of(&document) : document, label);
  for (const std::size_t helper : combiner_.url_helpers_of(model))
    blend_in(Task::explain(helper, document, label), UrlHelp::url_share(), words);
  return words;
}

OrFault<PageDocument> PageTask::parse_with_cues(const Item& item) const {
  std::vector<ImageFile> images;
  auto parsed = PageParser{&page_options_, &pixels_, true, true}.parse(item, images);
  if (auto* page = std::get_if<PageDocument>(&parsed); page != nullptr && languages_)
    detect_language(*page, *languages_);
  return parsed;
}

const ItemKind& page_kind() {
  static const ItemKind kind{
      .kind = Kind::page,
      .argument = Argument::page_file,
      .roles = {{"file", "text", "url", "html"}, {}},
      .model_kinds = {Kind::text, Kind::page, Kind::url, Kind::image},
      .make_task = construct<PageTask>,
      // A model of pages learns from their text, so no image is looked at.
      .parse = [](const Item& item, const ClassifierOptions& options, const ImageEncoder*) {
        std::vector<ImageFile> images;
        const PageOptions own = PageOptions::of(options);
        return shared_document(
            PageParser{.options = &own, .with_structure = true}.parse(item, images));
      }};
  return kind;
}

}  // namespace webkind
