#include "train/trainer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/option_names.h"
#include "base/strings.h"
#include "model/kind_traits.h"
#include "predict/own_labels.h"
#include "train/card.h"
#include "train/corpus/corpus.h"
#include "train/labels/prototypes.h"
#include "train/parts.h"
#include "train/validation/multi_label.h"
#include "webkind/error.h"

namespace webkind {
namespace {

/// A model that could not be calibrated gets these weights.
constexpr Mix usual_mix{2, 0.5F};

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
      table_rows(corpus.settings.preprocessing, corpus.embeddings.vectors.words.size());
  Matrix embeddings;
  std::ignore = load_network(NetworkType::average, tensors, rows, corpus.labels.size())
                    ->logits_and_embeddings(inputs, embeddings);
  Novelty::store(embeddings, texts, corpus.labels.size(), tensors);
}

void store_own_labels(const std::vector<const Sample*>& samples,
                      const std::vector<std::string>& labels, Tensors& tensors) {
  std::map<std::string_view, std::uint32_t> indices;
  for (const std::string& label : labels) indices.emplace(label, indices.size());
  std::vector<OwnLabels::Row> rows;
  for (const Sample* sample : samples) {
    std::vector<std::uint32_t> own;
    for (const std::string& label : sample->labels) {
      if (indices.contains(label)) own.push_back(indices[label]);
    }
    for (const std::uint64_t key : sample->keys) rows.push_back({key, own});
  }
  OwnLabels::store(std::move(rows), tensors);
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

ModelInfo info_of(const Corpus& corpus, Kind kind, const TrainingOptions& options) {
  ModelInfo info = corpus.prototypes
                       ? corpus.prototypes->info
                       : ModelInfo{.labels = corpus.labels, .sure_threshold = never_sure};
  info.name = options.name;
  info.kind = kind;
  info.architecture = traits_of(kind).has_pixels ? "linear" : options.architecture;
  if (!options.form_type.empty()) info.form_type = options.form_type;
  info.is_multi_label = options.multi_label;
  return info;
}

/// Stores how logits become scores, and puts the thresholds and the accuracy into the summary.
void settle_scores(const Corpus& corpus, const std::vector<HeldOut>& answers,
                   std::span<const float> shift, const TrainingOptions& options,
                   TrainedModel& trained) {
  ModelInfo& model = trained.summary.model;
  Calibration calibration{.mix = corpus.prototypes ? Mix{0, 1} : usual_mix};
  if (options.multi_label) calibration.biases.resize(corpus.labels.size());
  if (!answers.empty()) {
    calibration = options.multi_label ? calibrate_each_label(answers) : calibrate(answers);
    trained.summary.validation_accuracy = calibration.accuracy;
    model.sure_threshold = sure_threshold(answers, calibration, options.sure_accuracy, shift);
  }
  if (options.multi_label) {
    model.label_thresholds = label_thresholds(answers, calibration, corpus.labels.size());
    trained.archive.tensors["prior_shift"] = Tensor::of(calibration.biases);
  }
  TrainedPredictor::store_calibration(calibration.mix, corpus.label_shares(),
                                      trained.archive.tensors);
}

}  // namespace

TrainedModel train_model(const Dataset& dataset, const std::vector<const Sample*>& samples,
                         const DataOptions& data, const TrainingOptions& options) {
  Corpus corpus = build_corpus(dataset, samples, data, options);
  TrainedModel trained;
  Tensors& tensors = trained.archive.tensors;
  std::vector<float> shift;
  if (!options.prevalence.empty()) {
    shift = prior_shift(corpus, options.prevalence);
    tensors["prior_shift"] = Tensor::of(shift);
  }
  auto [answers, chosen_reading] = fit_parts(corpus, data, options, tensors);
  if (options.remember_rows) store_own_labels(samples, corpus.labels, tensors);
  warn_of_unvalidated_labels(corpus, answers, data);
  store_novelty(corpus, dataset.kind, tensors);

  TrainingSummary& summary = trained.summary;
  summary = {.model = info_of(corpus, dataset.kind, options),
             .rows = corpus.examples.size(),
             .unreadable = dataset.unreadable,
             .validation_rows = answers.size(),
             .chosen_reading = std::move(chosen_reading)};
  settle_scores(corpus, answers, shift, options, trained);
  summary.model.card = write_card(summary, corpus, options);
  if (tensors.contains("own_labels"))
    summary.model.card +=
        "- Remembers its rows as hashes, by which anyone can test whether an item was among them\n";
  if (!dataset.credit.empty()) summary.model.card += "- Categories: " + dataset.credit + '\n';
  const Settings& settings = corpus.settings;
  corpus.tables.write(tensors);
  if (reads_words(settings.network.type))
    write_vocabulary(corpus.embeddings.vectors.words, tensors);
  Description{summary.model, settings.preprocessing, settings.network.type, summary.model.is_tree}
      .write(trained.archive);
  return trained;
}

}  // namespace webkind
