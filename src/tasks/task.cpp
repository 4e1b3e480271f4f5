#include "tasks/task.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/files.h"
#include "base/option_names.h"
#include "base/strings.h"
#include "combine/scores.h"
#include "combine/weigher.h"
#include "features/workspace.h"
#include "model/catalogue.h"
#include "model/fasttext_file.h"
#include "predict/explanation.h"
#include "tasks/drawn_page.h"
#include "tasks/model_stack.h"
#include "tasks/models.h"
#include "web/html/charset.h"
#include "webkind/error.h"

namespace webkind {
namespace {

/// Gives the predictors among `models`, after a check that all can work together.
Predictors predictors_for(const ItemKind& kind, const LoadedModels& models) {
  std::set<std::string> names;
  Predictors predictors;
  for (const auto& model : models) {
    const ModelInfo& info = *model->info();
    if (info.architecture == Weigher::architecture)
      throw UsageError(fmt::format("'{}' holds weights; ", info.name) +
                       with_options("name it with `learned_weights`"));
    if (!is_among(info.kind, kind.model_kinds)) refuse_model(info, kind.kind);
    if (!names.insert(info.name).second)
      throw UsageError(fmt::format("two models are named '{}'; ", info.name) +
                       (info.architecture == fasttext_architecture
                            ? "a fastText model has its file's name, so rename or link the file"
                            : with_options("train one with another `name`")));
    if (auto predictor = std::dynamic_pointer_cast<const Predictor>(model))
      predictors.push_back(std::move(predictor));
  }
  return predictors;
}

/// Shares the score of the last label, which is Other, among the rest.
void force_choice(Scores& scores) {
  scores.back() = 0;
  normalise_scores(scores);
}

}  // namespace

Task::Task(const ItemKind& kind, const LoadedModels& models, const ClassifierOptions& options)
    : kind_(&kind), models_(predictors_for(kind, models)), options_(TaskOptions::of(options)) {
  if (!options.encoding.empty()) require_charset(options.encoding);
  if (options.beams < 1 || options.beams > 100)
    throw UsageError(with_options("`beams` must be from 1 to 100"));
  for (auto& model : models_) {
    if (answers_for_sites(*model, models_)) {
      if (!knowledge_) knowledge_ = std::make_shared<const SiteKnowledge>(options, models_);
      model = with_site_knowledge(model, knowledge_, kind.kind);
    }
    model = with_foreign_model(model);
  }
}

void Task::report(ModelInfos models, RecordShape own) {
  tags_ = TagRules(options_.tags, models, own.word_counts);
  shape_ = std::move(own);
  shape_.models = std::move(models);
  shape_.tags = tags_.names().tags;
  shape_.warnings = kind_->comes_as_html();
  shape_.words = options_.explain;
  shape_.scores = options_.scores;
  shape_.top = options_.top > 0;
  shape_.new_classes = options_.new_classes > 0;
}

void Task::report_all(RecordShape own) {
  ModelInfos all;
  for (const auto& model : models_) all.push_back(model->info());
  report(std::move(all), std::move(own));
}

Record& Task::start_record(Item& item, Batch& batch) const {
  Record& record = batch.records.emplace_back();
  record.input = kind_->describe(item);
  record.source = std::move(item.source);
  record.columns = std::move(item.columns);
  record.was_denied = item.was_denied;
  item.warnings.mark(record);
  mark_if_drawn(item, record);
  batch.ends.push_back(batch.records.size());
  return record;
}

std::vector<std::vector<Answer>> Task::answers_by_model(
    std::vector<const Document*> documents) const {
  DocumentBatch shared(std::move(documents));
  std::vector<std::vector<Answer>> answers;
  answers.reserve(models_.size());
  for (const auto& model : models_) answers.push_back(model->answer_all(shared));
  return answers;
}

void Task::add_predictions(const Document& document, std::span<Answer> answers, Record& record,
                           std::string_view if_none, std::string_view keywords) const {
  record.predictions = Workspace::of_thread().predictions.take();
  record.predictions.reserve(shape_.models.size());
  for (std::size_t model = 0; model < models_.size(); ++model) {
    if (!answers[model].is_given()) continue;
    if (!options_.use_other && models_[model]->info()->has_other && !answers[model].is_own_label)
      force_choice(answers[model].scores);
    Prediction& prediction =
        record.predictions.emplace_back(models_[model]->predict(std::move(answers[model])));
    if (prediction.model->kind != Kind::url && !prediction.is_own_label &&
        !models_[model]->covers(record.language))
      prediction.sure = false;
    if (options_.explain)
      keep_weightiest(prediction.words.emplace(prediction.known
                                                   ? std::vector<DecidingWord>()
                                                   : explain(model, document, prediction.label)));
    if (options_.top > 0) prediction.top = best_labels(prediction, options_.top);
    if (options_.new_classes > 0)
      prediction.new_classes = best_labels(prediction, options_.new_classes, keywords);
  }
  if (!record.predictions.empty()) {
    tags_.add_tags(record);
  } else if (record.caption.empty()) {
    const bool is_withheld = std::ranges::any_of(answers, &Answer::is_withheld);
    Fault::empty(is_withheld ? reason::other_language : if_none).mark(record);
  }
}

std::vector<DecidingWord> Task::explain(std::size_t model, const Document& document,
                                        const std::string& label) const {
  const auto& labels = models_[model]->info()->labels;
  const auto found = std::ranges::find(labels, label);
  if (found == labels.end()) return {};
  return models_[model]->explain(document, static_cast<std::size_t>(found - labels.begin()));
}

std::shared_ptr<const Multilingual> Task::own_language_tables() const {
  for (const auto& model : models_) {
    if (auto tables = model->language_tables()) return tables;
  }
  return nullptr;
}

std::shared_ptr<const Multilingual> Task::language_tables() const {
  auto own = own_language_tables();
  return own || FileStamp::of(shipped_path(shipped_glossary_name)) == FileStamp()
             ? own
             : Multilingual::shipped();
}

}  // namespace webkind
