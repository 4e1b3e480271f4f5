#include "predict/predictor.h"

#include <algorithm>

#include "features/workspace.h"

namespace webkind {

float& Answer::score_of(const ModelInfo& model, std::string_view label) {
  return scores.at(
      static_cast<std::size_t>(std::ranges::find(model.labels, label) - model.labels.begin()));
}

std::vector<Answer> Predictor::answer_all(DocumentBatch& documents) const {
  std::vector<Answer> answers(documents.size());
  answer(documents, answers);
  return answers;
}

Answer Predictor::answer_one(const Document& document) const {
  DocumentBatch alone({&document});
  return std::move(answer_all(alone).front());
}

Prediction Predictor::predict(Answer answer) const {
  label_space_.sharpen(answer.scores);
  const auto [label, score] =
      label_space_.choose(answer.scores, answer.is_own_label ? 1 : info()->sure_threshold);
  Workspace& workspace = Workspace::of_thread();
  std::vector<std::string> labels;
  if (info()->is_multi_label) {
    labels = workspace.string_lists.take();
    for (const std::size_t each :
         LabelSpace::all_that_apply(answer.scores, info()->label_thresholds))
      labels.push_back(workspace.copy_of(info()->labels[each]));
  }
  label_space_.add_up(answer.scores);
  return {.model = info(),
          .label = workspace.copy_of(info()->labels[label]),
          .score = score,
          .sure = answer.is_own_label || (score >= info()->sure_threshold && !answer.is_novel),
          .scores = std::move(answer.scores),
          .labels = std::move(labels),
          .known = std::move(answer.known),
          .id = info()->ids.empty() ? "" : info()->ids[label],
          .embedding = std::move(answer.embedding),
          .from = answer.from,
          .is_own_label = answer.is_own_label};
}

}  // namespace webkind
