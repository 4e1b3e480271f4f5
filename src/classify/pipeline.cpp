#include "classify/pipeline.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "base/strings.h"
#include "base/threads.h"
#include "classify/combiner.h"
#include "classify/explanation.h"
#include "classify/language.h"
#include "web/charset.h"
#include "webkind/error.h"

namespace webkind {
namespace {

bool can_read(Kind model, Kind item) {
  if (model == Kind::url || model == Kind::image) return item == model || item == Kind::page;
  return model == Kind::form ? item == Kind::form : item != Kind::url;
}

/// The classifiers among `models`, after a check that all can work together.
Scorers classifiers_of(Kind kind, const std::vector<LoadedModel>& models) {
  const bool has_captioner =
      std::ranges::any_of(models, [](const auto& model) { return bool(model.captioner); });
  std::set<std::string> names;
  Scorers classifiers;
  for (const LoadedModel& model : models) {
    const ModelInfo& info = *model.info;
    if (!model.scorer && !model.captioner)
      throw UsageError(fmt::format("'{}' holds weights; name it with --weights", info.name));
    if (!can_read(info.kind, kind) ||
        (kind == Kind::image && info.kind != kind && !has_captioner)) {
      throw UsageError(fmt::format("'{}' is a {} model and cannot classify a {}", info.name,
                                   name_of(info.kind), name_of(kind)));
    }
    if (!names.insert(info.name).second) {
      throw UsageError(
          fmt::format("two models are named '{}'; train one with another --name", info.name));
    }
    if (model.scorer) classifiers.push_back(model.scorer);
  }
  if (kind == Kind::page && classifiers.empty())
    throw UsageError("a captioner needs a text model to classify a page; add --model text-topics");
  return classifiers;
}

/// `options` with all that the models and the other options imply.
ClassifierOptions settled(ClassifierOptions options, const std::vector<LoadedModel>& models) {
  if (!options.encoding.empty()) require_charset(options.encoding);
  if (options.beams < 1 || options.beams > 100) throw UsageError("--beams must be from 1 to 100");
  if (!options.learned_weights.empty() && options.strategy == Strategy::whole)
    options.strategy = Strategy::global;
  const auto reads_images = [](const LoadedModel& model) {
    return model.info->kind == Kind::image;
  };
  if (options.images == ImageUse::automatic && std::ranges::any_of(models, reads_images))
    options.images = ImageUse::always;
  return options;
}

/// Records that wait for their answers, and at the same places what there is to go on.
struct Cases {
  std::vector<Record> records;
  std::vector<Evidence> evidence;

  Record& add(Record record, OrFault<Evidence> gathered) {
    const auto* fault = std::get_if<Fault>(&gathered);
    if (fault != nullptr) fault->mark(record);
    evidence.push_back(fault != nullptr ? Evidence() : std::get<Evidence>(std::move(gathered)));
    return records.emplace_back(std::move(record));
  }
};

void open_cases(Item& item, Kind kind, const ClassifierOptions& options, const ImageReader& images,
                Cases& cases) {
  Record record{.input = describe(item, kind),
                .source = std::move(item.source),
                .columns = std::move(item.columns)};
  if (kind != Kind::form) {
    const ImageEncoder* encoder = kind == Kind::image ? images.encoder() : nullptr;
    Record& added = cases.add(std::move(record), gather_evidence(item, kind, options, encoder));
    if (kind == Kind::image) added.caption = images.caption_image(cases.evidence.back());
    if (kind == Kind::page) images.look_at_page(cases.evidence.back());
    return;
  }
  auto forms = gather_forms(item, options);
  if (auto* fault = std::get_if<Fault>(&forms)) {
    cases.add(std::move(record), std::move(*fault));
    return;
  }
  for (FoundForm& found : std::get<std::vector<FoundForm>>(forms)) {
    Record& added = cases.add(record, std::move(found.evidence));
    added.form_index = found.index;
    added.form = std::move(found.form);
  }
}

}  // namespace

Pipeline::Pipeline(Kind kind, const std::vector<LoadedModel>& models, ClassifierOptions options)
    : kind_(kind),
      models_(classifiers_of(kind, models)),
      options_(settled(std::move(options), models)),
      images_(kind, models, options_),
      pages_(models_, options_),
      tags_(options_.tags, reported_models()),
      languages_(kind == Kind::page || kind == Kind::text ? Multilingual::shipped() : nullptr) {
  if (kind == Kind::url && !options_.filter.is_empty())
    filter_.emplace(options_, reported_models());
}

std::vector<std::shared_ptr<const ModelInfo>> Pipeline::reported_models() const {
  std::vector<std::shared_ptr<const ModelInfo>> reported;
  for (std::size_t model = 0; model < models_.size(); ++model) {
    if (!pages_.only_helps(model)) reported.push_back(models_[model]->info());
  }
  return reported;
}

std::size_t Pipeline::grain() const {
  if (kind_ == Kind::url) return 192;
  if (kind_ == Kind::image || options_.images == ImageUse::always) return 1;
  return kind_ == Kind::text ? 48 : 4;
}

std::string_view Pipeline::reason_for_no_answer() const {
  if (kind_ != Kind::page) return reason::no_words;
  const auto are_all = [&](Kind kind) {
    return std::ranges::all_of(models_,
                               [&](const auto& model) { return model->info()->kind == kind; });
  };
  if (are_all(Kind::image)) return reason::no_images;
  return are_all(Kind::url) ? reason::no_url : reason::no_text;
}

bool Pipeline::is_asked(std::size_t model, const std::vector<Scores>& scores) const {
  const std::string& type = models_[model]->info()->form_type;
  for (std::size_t other = 0; other < models_.size() && !type.empty(); ++other) {
    const auto& labels = models_[other]->info()->labels;
    if (other == model || scores[other].empty() || !is_among(type, labels)) continue;
    return models_[other]->predict(scores[other]).label == type;
  }
  return true;
}

std::vector<DecidingWord> Pipeline::explain(std::size_t model, const Evidence& evidence,
                                            const std::string& label) const {
  std::vector<DecidingWord> words = deciding_words(*models_[model], evidence, label);
  for (const std::size_t helper : pages_.url_helpers_of(model))
    blend_in(deciding_words(*models_[helper], evidence, label), UrlHelp::url_share(), words);
  keep_weightiest(words);
  return words;
}

void Pipeline::answer(Evidence& evidence, std::vector<Scores>& scores, Record& record) const {
  if (kind_ == Kind::page) pages_.judge(evidence, scores);
  if (evidence.shows_components) {
    std::ranges::move(evidence.components, std::back_inserter(record.components));
    record.keywords = evidence.keywords;
  }
  for (std::size_t model = 0; model < models_.size(); ++model) {
    if (!is_asked(model, scores)) scores[model].clear();
  }
  for (std::size_t model = 0; model < models_.size(); ++model) {
    if (pages_.only_helps(model) || scores[model].empty()) continue;
    Prediction& prediction =
        record.predictions.emplace_back(models_[model]->predict(std::move(scores[model])));
    if (prediction.model->kind != Kind::url && !models_[model]->covers(evidence.language))
      prediction.sure = false;
    if (options_.explain) prediction.words = explain(model, evidence, prediction.label);
    if (options_.top > 0) prediction.top = best_labels(prediction, options_.top);
    if (options_.new_classes > 0)
      prediction.new_classes = best_labels(prediction, options_.new_classes, evidence.keywords);
  }
  if (!record.predictions.empty()) {
    record.tags = tags_.apply(record);
  } else if (record.status == Status::ok && record.caption.empty()) {
    Fault::empty(evidence.placeholder.empty() ? reason_for_no_answer() : evidence.placeholder)
        .mark(record);
  }
}

std::vector<Record> Pipeline::classify(std::span<Item> items) const {
  Cases cases;
  cases.records.reserve(items.size());
  cases.evidence.reserve(items.size());
  std::vector<std::size_t> ends;
  for (Item& item : items) {
    open_cases(item, kind_, options_, images_, cases);
    ends.push_back(cases.records.size());
  }
  for (std::size_t i = 0; i < cases.records.size() && languages_; ++i) {
    Evidence& evidence = cases.evidence[i];
    if (!evidence.passages.empty())
      cases.records[i].language = evidence.language = language_of(evidence, *languages_);
  }
  std::vector<std::vector<Scores>> by_model;
  by_model.reserve(models_.size());
  for (const auto& model : models_) by_model.push_back(model->score(cases.evidence));

  std::vector<Scores> scores(models_.size());
  for (std::size_t i = 0; i < cases.records.size(); ++i) {
    for (std::size_t model = 0; model < models_.size(); ++model)
      scores[model] = std::move(by_model[model][i]);
    answer(cases.evidence[i], scores, cases.records[i]);
  }
  if (filter_) filter_->decide(cases.evidence, cases.records);
  for (std::size_t i = 0, first = 0; i < items.size(); first = ends[i++]) {
    if (!items[i].on_answered) continue;
    items[i].on_answered(std::span(cases.records).subspan(first, ends[i] - first));
    if (!options_.components) cases.records[first].components.clear();
  }
  return std::move(cases.records);
}

Ballot Pipeline::ballot_of(const Item& page, Evidence& evidence) const {
  // Options that name any file of weights make the components come with cues.
  ClassifierOptions options = options_;
  options.strategy = Strategy::global;
  options.learned_weights = Weigher::architecture;
  auto gathered = gather_evidence(page, Kind::page, options);
  if (auto* found = std::get_if<Evidence>(&gathered)) evidence = std::move(*found);
  images_.look_at_page(evidence);
  evidence.language = language_of(evidence, *languages_);
  return pages_.ballot_of(evidence);
}

std::vector<Record> Pipeline::classify_in_parallel(std::span<Item> items) const {
  std::map<std::size_t, std::vector<Record>> slices;
  std::mutex mutex;
  for_each_slice(items.size(), grain(), options_.threads, [&](std::size_t begin, std::size_t end) {
    std::vector<Record> slice = classify(items.subspan(begin, end - begin));
    const std::scoped_lock lock(mutex);
    slices[begin] = std::move(slice);
  });
  std::vector<Record> records;
  records.reserve(items.size());
  for (auto& [begin, slice] : slices) std::ranges::move(slice, std::back_inserter(records));
  return records;
}

}  // namespace webkind
