#include "webkind/training.h"

#include "api/model_access.h"
#include "base/draft_file.h"
#include "base/files.h"
#include "base/option_names.h"
#include "combine/weigher.h"
#include "eval/metrics.h"
#include "model/kind_traits.h"
#include "model/model_file.h"
#include "model/word_vectors.h"
#include "predict/captioner.h"
#include "predict/label_choice.h"
#include "predict/trained_predictor.h"
#include "run/pipeline.h"
#include "train/captions.h"
#include "train/corpus/settings.h"
#include "train/cross_validation.h"
#include "train/data/labelled_items.h"
#include "train/label_model.h"
#include "train/trainer.h"
#include "train/weights.h"
#include "webkind/error.h"

namespace webkind {
namespace {

void check(const EvaluationOptions& options) {
  for (const auto& [label, share] : options.prevalence) {
    const bool is_share = share > 0 && share < 1;
    if (!is_share)
      throw UsageError(with_options("`prevalence` must be between 0 and 1, such as 0.01"));
  }
}

void restate_precisions(std::vector<Evaluation>& evaluations, const EvaluationOptions& options) {
  std::vector<std::shared_ptr<const ModelInfo>> models;
  for (const Evaluation& evaluation : evaluations) {
    ModelInfo model{.name = evaluation.model};
    for (const ClassMetrics& metrics : evaluation.classes) model.labels.push_back(metrics.label);
    models.push_back(std::make_shared<const ModelInfo>(std::move(model)));
  }
  for (const auto& [name, share] : options.prevalence) {
    // A label's true share is the same for every model that has it, so this only checks the name.
    if (!name.empty()) choose_label(name, models);
    for (std::size_t i = 0; i < models.size(); ++i) {
      for (std::size_t label = 0; name.empty() && label < models[i]->labels.size(); ++label)
        restate_precision(evaluations[i], label, share);
      for (const LabelChoice& choice : labels_named(name, *models[i]))
        restate_precision(evaluations[i], choice.label, share);
    }
  }
}

Evaluation measure_model(const ModelInfo& model,
                         const std::vector<std::vector<std::string>>& labels,
                         const std::vector<Record>& records) {
  std::vector<Outcome> outcomes;
  std::size_t unreadable = 0;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    outcomes.push_back({.labels = labels[i]});
    if (const Prediction* prediction = records[i].prediction_of(model.name))
      outcomes.back().prediction = *prediction;
    if (records[i].reason == reason::unreadable) ++unreadable;
  }
  Evaluation evaluation = measure(model, outcomes);
  evaluation.unreadable = unreadable;
  return evaluation;
}

void warn_of_unknown_labels(const DataOptions& data, const ModelInfo& model,
                            const Evaluation& evaluation) {
  RowTally unknown;
  for (const ClassMetrics& metrics : std::span(evaluation.classes).subspan(model.labels.size())) {
    for (std::size_t i = 0; i < metrics.support; ++i) unknown.add("'" + metrics.label + "'");
  }
  unknown.report(data, "with a label that " + model.name + " lacks");
}

Dataset dataset_for(DataOptions data, const TrainingOptions& options) {
  if (options.multi_label && data.label_separator.empty()) data.label_separator = ",";
  return options.labels.empty() ? load_dataset(data, options.on_progress)
                                : load_with_labels(data, options);
}

TrainedModel train_any(const DataOptions& data, const TrainingOptions& options) {
  if (options.architecture == Captioner::architecture) return train_captioner(data, options);
  if (options.architecture == Weigher::architecture) return train_weights(data, options);
  const Dataset dataset = dataset_for(data, options);
  return train_model(dataset, dataset.all(), data, options);
}

}  // namespace

TrainingSummary train(const DataOptions& data, const std::filesystem::path& output,
                      const TrainingOptions& options) {
  TrainingOptions settled = checked(options);
  if (options.architecture.empty() && options.labels.empty() && holds_captions(data))
    settled.architecture = Captioner::architecture;
  if (settled.name.empty()) settled.name = output.stem().string();
  std::vector<std::filesystem::path> inputs{data.path,
                                            data.store,
                                            options.labels,
                                            options.vectors,
                                            options.extension_texts,
                                            options.pretraining_texts,
                                            data.reading.encoder};
  inputs.insert(inputs.end(), options.component_models.begin(), options.component_models.end());
  require_replaceable(output, inputs);
  TrainedModel trained = train_any(data, settled);
  if (options.share_vectors) share_vectors(trained.archive);
  write_model_file(output, std::move(trained.archive));
  return trained.summary;
}

std::vector<Evaluation> evaluate(const DataOptions& data, const std::vector<Model>& models,
                                 const EvaluationOptions& options) {
  check(options);
  if (models.empty())
    throw UsageError(with_options("name a model with `models`, or cross-validate with `folds`"));
  const LoadedModels loaded = ModelAccess::loaded(models);
  if (models.size() == 1 && models[0].info().architecture == Captioner::architecture)
    return {evaluate_captioner(data, loaded[0])};
  DataOptions reading = data;
  const auto gives_label_sets = [](const Model& model) {
    return !model.info().label_thresholds.empty();
  };
  if (data.label_separator.empty() && std::ranges::any_of(models, gives_label_sets))
    reading.label_separator = ",";
  const KindTraits& first = traits_of(models.front().info().kind);
  const auto is_like_first = [&](const Model& model) { return model.info().kind == first.kind; };
  if (!data.kind && first.decides_evaluation && std::ranges::all_of(models, is_like_first))
    reading.kind = first.kind;
  auto [kind, items, labels] = read_labelled_items(reading);
  const Pipeline pipeline(kind, loaded, data.reading);
  const std::vector<Record> records = pipeline.classify(std::move(items));
  RowTally failed;
  for (const Record& record : records) {
    if (record.status == Status::error) failed.add("'" + record.input + "': " + record.error);
  }
  failed.report(data, "with nothing to read");

  std::vector<Evaluation> evaluations;
  for (const auto& model : pipeline.task().reported_models()) {
    evaluations.push_back(measure_model(*model, labels, records));
    warn_of_unknown_labels(data, *model, evaluations.back());
  }
  restate_precisions(evaluations, options);
  return evaluations;
}

Evaluation cross_validate(const DataOptions& data, std::size_t folds,
                          const TrainingOptions& training, const EvaluationOptions& options) {
  check(options);
  if (data.reading.strategy != Strategy::whole)
    throw UsageError(with_options("`folds` reads pages whole, and takes no `strategy`"));
  if (folds < 2) throw UsageError(with_options("`folds` must be at least 2"));
  TrainingOptions settled = checked(training);
  if (settled.architecture == Captioner::architecture ||
      settled.architecture == Weigher::architecture)
    throw UsageError(with_options("`folds` is for classifiers"));
  if (settled.name.empty()) settled.name = settled.architecture;
  std::vector evaluations{evaluate_by_folds(dataset_for(data, settled), folds, data, settled)};
  restate_precisions(evaluations, options);
  return evaluations.front();
}

TrainingOptions training_like(const Model& model, TrainingOptions options) {
  if (options.name.empty()) options.name = model.info().name;
  if (options.architecture.empty()) options.architecture = model.info().architecture;
  options.multi_label = options.multi_label || !model.info().label_thresholds.empty();
  if (model.info().labels.empty() || traits_of(model.info().kind).has_pixels) return options;
  const auto& trained =
      dynamic_cast<const TrainedPredictor&>(*ModelAccess::loaded({model}).front());
  const Preprocessing& preprocessing = trained.reader().preprocessing();
  const auto fill = [](auto& option, auto value) { option = option.value_or(value); };
  fill(options.split_words, preprocessing.steps.split_words);
  fill(options.drop_stop_words, preprocessing.steps.drop_stop_words);
  fill(options.lemmatise, preprocessing.steps.lemmatise);
  fill(options.extension_rounds, preprocessing.extension_rounds);
  fill(options.multilingual, preprocessing.multilingual);
  fill(options.address, preprocessing.address);
  fill(options.style, preprocessing.style);
  fill(options.markup, preprocessing.markup);
  fill(options.page_title, preprocessing.page_title);
  fill(options.stem, preprocessing.steps.stem);
  fill(options.correct_spelling, preprocessing.steps.correct_spelling);
  fill(options.characters, preprocessing.character_rows > 0);
  fill(options.max_words, preprocessing.max_words);
  if (preprocessing.hash_bits > 0) {
    fill(options.hash_bits, preprocessing.hash_bits);
    fill(options.shortest_ngram, preprocessing.shortest_ngram);
    fill(options.longest_ngram, preprocessing.longest_ngram);
  }
  return options;
}

}  // namespace webkind
