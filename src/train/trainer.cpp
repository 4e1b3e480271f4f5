#include "train/trainer.h"

#include <fmt/format.h>

#include <algorithm>

#include <cmath>
#include <set>

#include "base/option_names.h"
#include "base/strings.h"
#include "base/threads.h"
#include "model/kind_traits.h"
#include "train/card.h"
#include "train/corpus/corpus.h"
#include "train/learners/linear_learner.h"
#include "train/learners/network_task.h"
#include "train/learners/prototype_learner.h"
#include "train/validation/fitting.h"
#include "train/validation/multi_label.h"
#include "train/validation/splits.h"
#include "webkind/error.h"

namespace webkind {
namespace {

/// A model that could not be calibrated gets these weights.
constexpr Mix usual_mix{2, 0.5F};

/// The linear part or the network of a model.
struct Part {
  Stage stage;
  PartLogits logits = nullptr;
  std::function<std::unique_ptr<Learner>(Selection)> make_learner;
  /// Best epoch of each validation split.
  std::vector<std::size_t> best_epochs;

  [[nodiscard]] Stage stage_named(std::string_view purpose) const {
    Stage named = stage;
    named.name = fmt::format("{}, {}", stage.name, purpose);
    return named;
  }

  [[nodiscard]] std::size_t settled_epochs() const {
    if (best_epochs.empty()) return (stage.max_epochs + 1) / 2;
    std::vector<std::size_t> epochs = best_epochs;
    std::ranges::sort(epochs);
    return epochs[epochs.size() / 2];
  }
};

Selection all_of(const std::vector<Example>& examples) {
  Selection all;
  all.reserve(examples.size());
  for (const Example& example : examples) all.push_back(&example);
  return all;
}

/// The linear part comes first, so that the network stops when it adds most to it.
std::vector<Part> parts_of(const Corpus& corpus, const TrainingOptions& options,
                           std::size_t threads) {
  const Settings& settings = corpus.settings;
  const auto calibrator = options.multi_label ? calibrate_each_label : calibrate;
  std::vector<Part> parts;
  if (settings.preprocessing.hash_bits > 0) {
    parts.push_back(
        {.stage = {"linear part", linear_cost_steps, 1, options.on_progress, calibrator},
         .logits = &HeldOut::linear,
         .make_learner = [&](Selection examples) {
           return make_linear_learner(std::move(examples), settings.preprocessing.hash_bits,
                                      corpus.labels.size(), options.seed, !options.multi_label);
         }});
  }
  if (corpus.prototypes) {
    parts.push_back({.stage = {"names", 1, 1, options.on_progress},
                     .logits = &HeldOut::network,
                     .make_learner = [&](Selection examples) {
                       return make_prototype_learner(*corpus.prototypes, std::move(examples));
                     }});
  } else if (settings.network.type != NetworkType::none) {
    parts.push_back({.stage = {"network", settings.max_epochs, settings.patience,
                               options.on_progress, calibrator},
                     .logits = &HeldOut::network,
                     .make_learner = [&, threads](Selection examples) {
                       return make_network_learner(
                           {settings.network, &corpus.embeddings, std::move(examples),
                            corpus.labels.size(), options.seed, threads, all_of(corpus.pretraining),
                            !options.multi_label});
                     }});
  }
  return parts;
}

/// Has the reports say how much of all `stages` is done. Each stage has a name of its own.
void count_stages(std::vector<Part>& parts, std::size_t stages) {
  const auto seen = std::make_shared<std::set<std::string>>();
  for (Part& part : parts) {
    if (!part.stage.on_progress) continue;
    part.stage.on_progress = [=, report = part.stage.on_progress](TrainingProgress progress) {
      seen->insert(progress.stage);
      const double of_stage = (static_cast<double>(progress.epoch) - 1 + progress.fraction) /
                              static_cast<double>(progress.max_epochs);
      progress.overall =
          (static_cast<double>(seen->size()) - 1 + of_stage) / static_cast<double>(stages);
      report(progress);
    };
  }
}

/// Settles each part's epochs, and returns all held-out answers.
std::vector<HeldOut> validate(std::vector<ValidationSplit> splits, std::vector<Part>& parts,
                              Tensors* tensors) {
  std::vector<HeldOut> answers;
  for (std::size_t i = 0; i < splits.size(); ++i) {
    const std::string purpose = splits.size() == 1
                                    ? "validating"
                                    : fmt::format("validating {} of {}", i + 1, splits.size());
    for (Part& part : parts) {
      part.best_epochs.push_back(fit_with_early_stopping(*part.make_learner(splits[i].training),
                                                         part.stage_named(purpose), part.logits,
                                                         splits[i].held_out, tensors));
    }
    std::ranges::move(splits[i].held_out, std::back_inserter(answers));
  }
  return answers;
}

/// Stores what tells novel texts, which takes a network that sums word vectors.
void store_novelty(const Corpus& corpus, Kind kind, Tensors& tensors) {
  if (corpus.settings.network.type != NetworkType::average || corpus.prototypes ||
      !traits_of(kind).is_prose)
    return;
  constexpr std::size_t most_texts = 20000;
  std::vector<Input> inputs;
  std::vector<Novelty::Text> texts;
  for (std::size_t i = 0; i < corpus.examples.size();
       i += 1 + (corpus.examples.size() / most_texts)) {
    const Example& example = corpus.examples[i];
    inputs.push_back(example.input);
    texts.push_back({example.labels.front(), example.input.length()});
  }
  const std::size_t rows =
      table_rows(corpus.settings.preprocessing, corpus.embeddings.vectors.words);
  Matrix embeddings;
  std::ignore = load_network(NetworkType::average, tensors, rows, corpus.labels.size())
                    ->logits_and_embeddings(inputs, embeddings);
  Novelty::store(embeddings, texts, corpus.labels.size(), tensors);
}

/// By Bayes's rule, a label's odds change with its share. Labels that are not named share the rest.
std::vector<float> prior_shift(const Corpus& corpus,
                               const std::map<std::string, double>& prevalence) {
  const std::vector<float> trained = corpus.label_shares();
  double true_rest = 1;
  double trained_rest = 1;
  for (const auto& [label, share] : prevalence) {
    const auto found = std::ranges::find(corpus.labels, label);
    if (const bool is_share = share > 0 && share < 1; found == corpus.labels.end() || !is_share)
      throw UsageError(
          with_options("`prevalence` takes labels of the data with shares between 0 and 1, not '") +
          label + "'");
    true_rest -= share;
    trained_rest -= trained[static_cast<std::size_t>(found - corpus.labels.begin())];
  }
  std::vector<float> shift;
  for (std::size_t label = 0; label < trained.size(); ++label) {
    const auto named = prevalence.find(corpus.labels[label]);
    const double ratio = named == prevalence.end() ? std::max(true_rest, 1e-6) / trained_rest
                                                   : named->second / trained[label];
    shift.push_back(static_cast<float>(std::log(ratio)));
  }
  return shift;
}

void warn_of_unvalidated_labels(const Corpus& corpus, const std::vector<HeldOut>& answers,
                                const DataOptions& data) {
  std::vector<std::string> labels = corpus.labels;
  for (const HeldOut& answer : answers) {
    for (const std::uint32_t label : answer.example->labels) labels[label].clear();
  }
  std::erase(labels, "");
  if (!answers.empty() && !corpus.prototypes && !labels.empty())
    warn(data, "too few rows to validate '" + join(labels, "', '") +
                   "', so the accuracy says nothing of that");
}

void fit_on_all(const Corpus& corpus, const std::vector<Part>& parts, Tensors& tensors) {
  for (const Part& part : parts) {
    Stage stage = part.stage_named("on all rows");
    stage.max_epochs = part.settled_epochs();
    fit(*part.make_learner(all_of(corpus.examples)), stage, tensors);
  }
}

ModelInfo info_of(const Corpus& corpus, Kind kind, const TrainingOptions& options) {
  ModelInfo info = corpus.prototypes
                       ? corpus.prototypes->info
                       : ModelInfo{.labels = corpus.labels, .sure_threshold = never_sure};
  info.name = options.name;
  info.kind = kind;
  info.architecture = traits_of(kind).has_pixels ? "linear" : options.architecture;
  info.form_type = options.form_type;
  info.is_multi_label = options.multi_label;
  return info;
}

/// Stores how logits become scores, and puts the thresholds and the accuracy into the summary.
void settle_scores(const Corpus& corpus, const std::vector<HeldOut>& answers,
                   const TrainingOptions& options, TrainedModel& trained) {
  ModelInfo& model = trained.summary.model;
  Calibration calibration{.mix = corpus.prototypes ? Mix{0, 1} : usual_mix};
  if (options.multi_label) calibration.biases.resize(corpus.labels.size());
  if (!answers.empty()) {
    calibration = options.multi_label ? calibrate_each_label(answers) : calibrate(answers);
    trained.summary.validation_accuracy = calibration.accuracy;
    model.sure_threshold = sure_threshold(answers, calibration, options.sure_accuracy);
  }
  if (options.multi_label) {
    model.label_thresholds = label_thresholds(answers, calibration, corpus.labels.size());
    trained.archive.tensors["prior_shift"] = Tensor::of(calibration.biases);
  }
  TrainedPredictor::store_calibration(calibration.mix, corpus.label_shares(),
                                      trained.archive.tensors);
}

}  // namespace

TrainedModel train_model(const Dataset& dataset, std::vector<const Sample*> samples,
                         const DataOptions& data, const TrainingOptions& options) {
  const Corpus corpus = build_corpus(dataset, std::move(samples), data, options);
  std::vector<Part> parts = parts_of(corpus, options, thread_count(data.reading.threads));
  TrainedModel trained;
  Tensors& tensors = trained.archive.tensors;
  if (!options.prevalence.empty())
    tensors["prior_shift"] = Tensor::of(prior_shift(corpus, options.prevalence));
  // The scaling that comes with names is better than any that a few rows could give.
  const bool is_validated = !corpus.prototypes || parts.size() > 1;
  auto splits =
      is_validated ? cut_validation_parts(corpus, data, options) : std::vector<ValidationSplit>();
  count_stages(parts, parts.size() * (splits.size() + (options.refit || splits.empty() ? 1 : 0)));
  const std::vector<HeldOut> answers =
      validate(std::move(splits), parts, options.refit ? nullptr : &tensors);
  if (options.refit || answers.empty()) fit_on_all(corpus, parts, tensors);
  warn_of_unvalidated_labels(corpus, answers, data);
  store_novelty(corpus, dataset.kind, tensors);

  TrainingSummary& summary = trained.summary;
  summary = {.model = info_of(corpus, dataset.kind, options),
             .rows = corpus.examples.size(),
             .unreadable = dataset.unreadable,
             .validation_rows = answers.size()};
  settle_scores(corpus, answers, options, trained);
  summary.model.card = write_card(summary, corpus, options);
  if (!dataset.credit.empty()) summary.model.card += "- Categories: " + dataset.credit + '\n';
  const Settings& settings = corpus.settings;
  corpus.tables.write(tensors);
  if (reads_words(settings.network.type))
    write_vocabulary(corpus.embeddings.vectors.words, tensors);
  Description{summary.model, settings.preprocessing, settings.network.type}.write(trained.archive);
  return trained;
}

}  // namespace webkind
