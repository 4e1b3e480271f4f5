#include "train/parts.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/threads.h"
#include "train/learners/linear_learner.h"
#include "train/learners/network_task.h"
#include "train/learners/paired_learner.h"
#include "train/learners/prototype_learner.h"
#include "train/validation/fitting.h"
#include "train/validation/multi_label.h"
#include "train/validation/splits.h"

namespace webkind {
namespace {

/// Content words carry over better to other sources and languages, so a verbatim reading must cut
/// the validation loss by this share.
constexpr double least_gain_of_verbatim = 0.02;
/// The word vectors take 16 MB, and must cut the loss by this many nats to be worth that.
constexpr double least_gain_of_vectors = 0.008;
/// Fewer rows lack too many of the words that the model will meet.
constexpr std::size_t least_rows_without_vectors = 2000;

/// The linear part or the network of a model.
struct Part {
  Stage stage;
  PartLogits logits = nullptr;
  std::function<std::unique_ptr<Learner>(Selection, std::size_t threads)> make_learner;
  /// Says whether its training on all rows can go on beside its validation.
  bool is_paired = false;
  /// The time of one of its stages, roughly, beside that of a linear part.
  double cost = 1;
  /// Best epoch of each validation split.
  std::vector<std::size_t> best_epochs;
  /// The validated weights, where they are not to be trained again.
  Tensors tensors;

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

LinearTask linear_task(const Corpus& corpus, const TrainingOptions& options, Selection examples) {
  const bool reads_wording = corpus.settings.preprocessing.verbatim && corpus.kind != Kind::url;
  return {.examples = std::move(examples),
          .hash_bits = corpus.settings.preprocessing.hash_bits,
          .classes = corpus.labels.size(),
          .seed = options.seed,
          .is_exclusive = !options.multi_label,
          // Most features of a wording are rare, and lean to one of many labels by chance.
          .favours_leaning_features = !reads_wording || corpus.labels.size() == 2};
}

/// The linear part comes first, so that the network stops when it adds most to it.
std::vector<Part> parts_of(const Corpus& corpus, const TrainingOptions& options, bool may_pair) {
  const Settings& settings = corpus.settings;
  const auto calibrator = options.multi_label ? calibrate_each_label : calibrate;
  std::vector<Part> parts;
  if (settings.preprocessing.hash_bits > 0) {
    parts.push_back(
        {.stage = {"linear part", linear_cost_steps, 1, options.on_progress, calibrator},
         .logits = &HeldOut::linear,
         .make_learner =
             [&](Selection examples, std::size_t /*threads*/) {
               return make_linear_learner(linear_task(corpus, options, std::move(examples)));
             },
         // A verbatim reading may yet replace it.
         .is_paired = may_pair && !settings.tries_verbatim});
  }
  if (corpus.prototypes) {
    parts.push_back({.stage = {"names", 1, 1, options.on_progress},
                     .logits = &HeldOut::network,
                     .make_learner = [&](Selection examples, std::size_t /*threads*/) {
                       return make_prototype_learner(*corpus.prototypes, std::move(examples));
                     }});
  } else if (settings.network.type != NetworkType::none) {
    parts.push_back({.stage = {"network", settings.max_epochs, settings.patience,
                               options.on_progress, calibrator},
                     .logits = &HeldOut::network,
                     .make_learner =
                         [&](Selection examples, std::size_t threads) {
                           return make_network_learner(
                               {settings.network, &corpus.embeddings, std::move(examples),
                                corpus.labels.size(), options.seed, threads,
                                all_of(corpus.pretraining), !options.multi_label});
                         },
                     // libtorch has one pool of threads and one random generator.
                     .is_paired = may_pair && !trains_on_libtorch(settings.network.type),
                     .cost = settings.network.type == NetworkType::pooled ? 6.0 : 1.0});
  }
  return parts;
}

/// Has the reports say how much of all `work` is done. Each stage has a name of its own.
void count_stages(std::vector<Part>& parts, double work) {
  const auto seen = std::make_shared<std::map<std::string, double>>();
  for (Part& part : parts) {
    if (!part.stage.on_progress) continue;
    part.stage.on_progress = [=, cost = part.cost,
                              report = part.stage.on_progress](TrainingProgress progress) {
      seen->emplace(progress.stage, cost);
      const double of_stage = (static_cast<double>(progress.epoch) - 1 + progress.fraction) /
                              static_cast<double>(progress.max_epochs);
      double done = cost * (of_stage - 1);
      for (const auto& [name, each] : *seen) done += each;
      progress.overall = done / work;
      report(progress);
    };
  }
}

/// Settles the part's epochs, and leaves its best logits in the splits.
void validate(Part& part, const Corpus& corpus, std::vector<ValidationSplit>& splits,
              std::size_t threads, bool keeps_tensors) {
  for (std::size_t i = 0; i < splits.size(); ++i) {
    const std::string purpose = splits.size() == 1
                                    ? "validating"
                                    : fmt::format("validating {} of {}", i + 1, splits.size());
    auto learner = part.make_learner(splits[i].training, part.is_paired ? threads / 2 : threads);
    if (part.is_paired) {
      learner = make_paired_learner(std::move(learner), [&] {
        return part.make_learner(all_of(corpus.examples), threads - (threads / 2));
      });
    }
    part.best_epochs.push_back(fit_with_early_stopping(
        *learner, part.stage_named(purpose), part.logits, splits[i].held_out,
        keeps_tensors || part.is_paired ? &part.tensors : nullptr));
  }
}

std::vector<HeldOut> answers_of(const std::vector<ValidationSplit>& splits) {
  std::vector<HeldOut> answers;
  for (const ValidationSplit& split : splits)
    std::ranges::copy(split.held_out, std::back_inserter(answers));
  return answers;
}

/// Validates the linear part once more on the verbatim reading, and keeps the better of the two.
/// The network reads the same words in both.
void try_verbatim(Corpus& corpus, const TrainingOptions& options, Part& linear,
                  std::vector<ValidationSplit> splits, std::vector<HeldOut>& answers) {
  // Its best cost lies near four times that of content words, and a search would take far longer.
  const std::size_t skipped_steps = linear.settled_epochs() + 1;
  Part rival{.stage = linear.stage,
             .logits = linear.logits,
             .make_learner = [&, skipped_steps](Selection examples, std::size_t /*threads*/) {
               LinearTask task = linear_task(corpus, options, std::move(examples));
               task.skipped_steps = skipped_steps;
               return make_linear_learner(std::move(task));
             }};
  rival.stage.name = "verbatim linear part";
  rival.stage.max_epochs = 1;
  corpus.switch_reading();
  validate(rival, corpus, splits, 1, !options.refit);
  std::vector<HeldOut> verbatim = answers_of(splits);
  const auto loss_of = [&](const auto& each) { return linear.stage.calibrator(each).loss; };
  if (loss_of(verbatim) < (1 - least_gain_of_verbatim) * loss_of(answers)) {
    linear = std::move(rival);
    answers = std::move(verbatim);
  } else {
    corpus.switch_reading();
  }
  corpus.other_features.clear();
}

/// Only a network that nobody asked for may go, and only where wording rather than topic decides.
bool may_drop_network(const Corpus& corpus, const TrainingOptions& options) {
  return corpus.settings.preprocessing.verbatim && options.architecture == "hybrid" &&
         corpus.settings.network.type == NetworkType::average && options.vectors.empty() &&
         options.pretraining_texts.empty() && !options.share_vectors &&
         corpus.examples.size() >= least_rows_without_vectors;
}

/// Drops the network where the linear part does as well alone, and says whether it did.
bool try_without_network(Corpus& corpus, std::vector<Part>& parts, std::vector<HeldOut>& answers) {
  std::vector<HeldOut> alone = answers;
  for (HeldOut& answer : alone) std::ranges::fill(answer.network, 0.0F);
  const auto calibrator = parts.front().stage.calibrator;
  if (calibrator(alone).loss > calibrator(answers).loss + least_gain_of_vectors) return false;
  answers = std::move(alone);
  parts.pop_back();
  corpus.settings.network.type = NetworkType::none;
  return true;
}

}  // namespace

FittedParts fit_parts(Corpus& corpus, const DataOptions& data, const TrainingOptions& options,
                      Tensors& tensors) {
  const std::size_t threads = thread_count(data.reading.threads);
  // The scaling that comes with names is better than any that a few rows could give.
  const bool is_validated = !corpus.prototypes || corpus.settings.preprocessing.hash_bits > 0;
  auto splits =
      is_validated ? cut_validation_parts(corpus, data, options) : std::vector<ValidationSplit>();
  const bool refits = options.refit || splits.empty();
  const bool has_choice = corpus.settings.tries_verbatim && !splits.empty();
  std::vector<Part> parts = parts_of(corpus, options, refits && splits.size() == 1 && threads > 1);
  const auto needs_final_run = [&](const Part& part) { return refits && !part.is_paired; };
  double work = has_choice ? static_cast<double>(splits.size()) : 0;
  for (const Part& part : parts)
    work += part.cost * static_cast<double>(splits.size() + (needs_final_run(part) ? 1 : 0));
  count_stages(parts, work);
  for (Part& part : parts) validate(part, corpus, splits, threads, !refits);

  FittedParts fitted{.answers = answers_of(splits)};
  if (has_choice) {
    try_verbatim(corpus, options, parts.front(), std::move(splits), fitted.answers);
    fitted.chosen_reading = corpus.settings.preprocessing.verbatim ? "verbatim" : "content words";
    if (may_drop_network(corpus, options) && try_without_network(corpus, parts, fitted.answers))
      fitted.chosen_reading += ", without word vectors";
  }
  for (Part& part : parts) {
    Stage stage = part.stage_named("on all rows");
    stage.max_epochs = part.settled_epochs();
    if (needs_final_run(part))
      fit(*part.make_learner(all_of(corpus.examples), threads), stage, part.tensors);
    tensors.merge(part.tensors);
  }
  return fitted;
}

}  // namespace webkind
