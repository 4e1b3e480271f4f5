#include "webkind/training.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "api/model_access.h"
#include "base/draft_file.h"
#include "base/files.h"
#include "base/option_names.h"
#include "combine/weigher.h"
#include "eval/metrics.h"
#include "eval/mistakes.h"
#include "formats/entries/returned_files.h"
#include "model/fasttext_file.h"
#include "model/kind_traits.h"
#include "model/model_file.h"
#include "model/word_vectors.h"
#include "predict/captioner.h"
#include "predict/label_choice.h"
#include "predict/trained_predictor.h"
#include "predict/url_student.h"
#include "run/pipeline.h"
#include "text/tokens.h"
#include "train/captions.h"
#include "train/corpus/settings.h"
#include "train/cross_validation.h"
#include "train/data/labelled_items.h"
#include "train/label_model.h"
#include "train/random_picks.h"
#include "train/trainer.h"
#include "train/weights.h"
#include "webkind/error.h"
#include "webkind/formatting.h"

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

std::vector<Outcome> outcomes_of(const ModelInfo& model,
                                 const std::vector<std::vector<std::string>>& labels,
                                 const std::vector<Record>& records, const DataOptions& data) {
  std::vector<Outcome> outcomes;
  RowTally trained;
  std::map<std::string, std::string> spellings;
  for (const std::string& label : model.labels) spellings.emplace(fold(label), label);
  const std::set<std::string> exact(model.labels.begin(), model.labels.end());
  for (std::size_t i = 0; i < labels.size(); ++i) {
    outcomes.push_back({.labels = labels[i]});
    for (std::string& label : outcomes.back().labels) {
      const auto known = exact.contains(label) ? spellings.end() : spellings.find(fold(label));
      if (known != spellings.end()) label = known->second;
    }
    const Prediction* prediction = records[i].prediction_of(model.name);
    if (prediction == nullptr) continue;
    outcomes.back().prediction = *prediction;
    if (prediction->is_own_label) trained.add("'" + records[i].input + "'");
  }
  trained.report(data, "that " + model.name + " was trained on, and knows by heart");
  return outcomes;
}

std::vector<std::filesystem::path> files_of(const DataOptions& data,
                                            const TrainingOptions& options = {}) {
  std::vector<std::filesystem::path> files{data.path,
                                           data.store,
                                           options.labels,
                                           options.vectors,
                                           options.extension_texts,
                                           options.pretraining_texts,
                                           data.reading.encoder};
  files.insert(files.end(), data.later_paths.begin(), data.later_paths.end());
  files.insert(files.end(), options.component_models.begin(), options.component_models.end());
  return files;
}

/// The file of mistakes, where one is asked for. A name that will not do is refused before the
/// work.
class MistakesFile {
 public:
  MistakesFile(const EvaluationOptions& options, const DataOptions& data,
               const TrainingOptions& training = {}) {
    if (options.mistakes.empty()) return;
    const auto extension = options.mistakes.extension();
    const bool is_packed = extension == ".gz" || extension == ".zst";
    mistakes_.emplace(is_packed ? std::nullopt : output_format_of(options.mistakes),
                      data.label_separator);
    spare_typed_labels(options.mistakes, files_of(data, training));
    draft_.emplace(options.mistakes, files_of(data, training));
  }

  [[nodiscard]] bool is_wanted() const { return mistakes_.has_value(); }

  void add(const std::string& model, std::span<const Item> items,
           std::span<const Outcome> outcomes) {
    if (mistakes_) mistakes_->add(model, items, outcomes);
  }

  void publish() {
    if (!mistakes_ || !draft_) return;
    draft_->append(mistakes_->text());
    draft_->publish();
  }

 private:
  std::optional<Mistakes> mistakes_;
  std::optional<DraftFile> draft_;
};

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
  Dataset dataset = dataset_for(data, options);
  const auto estimate = estimate_by_random_picks(dataset, data, options);
  dataset.items = std::vector<Item>();
  TrainedModel trained = train_model(dataset, dataset.all(), data, options);
  if (trained.summary.rows == 0 && !data.path.empty())
    fail_in(data.path, "no row has anything to learn from");
  trained.summary.sheet = estimate;
  return trained;
}

bool is_model_of_rows(const std::filesystem::path& path) try {
  return is_regular_file(path) && read_model_file(path).metadata.contains("remembers_rows");
} catch (const std::runtime_error&) {
  return false;
}

}  // namespace

TrainingSummary train(const DataOptions& data, const std::filesystem::path& output,
                      const TrainingOptions& options) {
  TrainingOptions settled = checked(options);
  if (options.architecture.empty() && options.labels.empty() && holds_captions(data))
    settled.architecture = Captioner::architecture;
  if (settled.name.empty()) settled.name = output.stem().string();
  require_replaceable(output, files_of(data, options));
  spare_typed_labels(output);
  if (data.path.empty() && is_model_of_rows(output))
    throw UsageError(output.string() +
                     ": it has learnt from rows, and a model of names alone does not replace it; "
                     "name the labelled files, or delete it");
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
  if (models.size() == 1 && models[0].info().architecture == Captioner::architecture) {
    if (!options.mistakes.empty()) throw UsageError(with_options("`mistakes` is for classifiers"));
    return {evaluate_captioner(data, loaded[0])};
  }
  MistakesFile mistakes(options, data);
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
  const std::vector<std::size_t> picks = random_picks_among(items);
  const Pipeline pipeline(kind, loaded, data.reading);
  const std::vector<Record> records =
      pipeline.classify(mistakes.is_wanted() ? items : std::exchange(items, {}));
  RowTally failed;
  for (const Record& record : records) {
    if (record.status == Status::error) failed.add("'" + record.input + "': " + record.error);
  }
  failed.report(data, "with nothing to read");

  std::vector<Evaluation> evaluations;
  for (const auto& model : pipeline.task().reported_models()) {
    // A model from the names of subjects brings form-type along, which is not to be measured.
    const auto is_this = [&](const Model& named) { return named.info().name == model->name; };
    if (model->kind == Kind::form && std::ranges::none_of(models, is_this)) continue;
    const std::vector<Outcome> outcomes = outcomes_of(*model, labels, records, data);
    evaluations.push_back(measure(*model, outcomes));
    evaluations.back().unreadable =
        static_cast<std::size_t>(std::ranges::count(records, reason::unreadable, &Record::reason));
    evaluations.back().sheet = estimate_by_unseen(picks, outcomes);
    mistakes.add(model->name, items, outcomes);
    warn_of_unknown_labels(data, *model, evaluations.back());
  }
  restate_precisions(evaluations, options);
  mistakes.publish();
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
  MistakesFile mistakes(options, data, training);
  const Dataset dataset = dataset_for(data, settled);
  const std::vector<Outcome> outcomes = outcomes_by_folds(dataset, folds, data, settled);
  std::set<std::string> labels;
  for (const Outcome& outcome : outcomes)
    labels.insert(outcome.labels.begin(), outcome.labels.end());
  std::vector evaluations{
      measure({.name = settled.name, .labels = {labels.begin(), labels.end()}}, outcomes)};
  evaluations.front().unreadable = dataset.unreadable;
  restate_precisions(evaluations, options);
  mistakes.add(settled.name, dataset.items, outcomes);
  mistakes.publish();
  return evaluations.front();
}

TrainingOptions training_like(const Model& model, TrainingOptions options) {
  if (model.info().architecture == fasttext_architecture)
    throw UsageError("'" + model.info().name + "' is a fastText model, which only fastText trains");
  if (options.name.empty()) options.name = model.info().name;
  // A student's teacher has the default architecture, and only a teacher learns from labels.
  if (model.info().architecture == UrlStudent::architecture) return options;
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
  fill(options.verbatim, preprocessing.verbatim);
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
