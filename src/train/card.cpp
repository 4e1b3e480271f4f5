#include "train/card.h"

#include <fmt/format.h>

#include "base/strings.h"

namespace webkind {
namespace {

std::string describe_labels(const Corpus& corpus) {
  std::vector<std::size_t> counts(corpus.labels.size());
  for (const Example& example : corpus.examples) {
    for (const std::uint32_t label : example.labels) ++counts[label];
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (std::size_t label = 0; label < counts.size(); ++label) {
    parts.push_back(fmt::format("{} ({})", corpus.labels[label], counts[label]));
  }
  return join(parts, ", ");
}

std::string describe_steps(const Preprocessing& preprocessing) {
  std::vector<std::string> steps{"tokens"};
  if (preprocessing.steps.split_words) steps.emplace_back("word splitting");
  if (preprocessing.steps.drop_stop_words) steps.emplace_back("stop words");
  if (preprocessing.steps.stem) steps.emplace_back("stemming");
  if (preprocessing.steps.correct_spelling) steps.emplace_back("spelling correction");
  if (preprocessing.character_rows > 0) steps.emplace_back("character embeddings");
  return fmt::format("{}; at most {} words", join(steps, ", "), preprocessing.max_words);
}

}  // namespace

std::string write_card(const TrainingSummary& summary, const Corpus& corpus,
                       const TrainingOptions& options) {
  const ModelInfo& model = summary.model;
  std::string card = options.card.empty() ? "# " + model.name : std::string(trim(options.card));
  card += fmt::format("\n\n## Training\n\n- Reads: {}\n- Architecture: {}\n- Preprocessing: {}\n",
                      name_of(model.kind), model.architecture,
                      describe_steps(corpus.settings.preprocessing));
  if (corpus.settings.network.type != NetworkType::none) {
    card += fmt::format(
        "- Network: {}, on {} words, from {}\n", name_of(corpus.settings.network.type),
        corpus.embeddings.vectors.words.size(),
        options.vectors.empty() ? "the shipped vectors" : options.vectors.filename().string());
  }
  card += fmt::format("- Rows: {}, with seed {}\n- Labels: {}\n", summary.rows, options.seed,
                      describe_labels(corpus));
  if (summary.validation_rows == 0) return card + "- Not validated, so no answer is sure\n";
  return card +
         fmt::format("- Validation: accuracy {:.3f} on {} rows\n- Sure from a score of {:.2f}\n",
                     summary.validation_accuracy, summary.validation_rows, model.sure_threshold);
}

}  // namespace webkind
