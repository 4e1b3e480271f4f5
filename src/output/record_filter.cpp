#include "output/record_filter.h"

#include <algorithm>

#include "base/strings.h"
#include "model/label_paths.h"

namespace webkind {

RecordFilter::RecordFilter(const OutputOptions& options,
                           const std::vector<std::shared_ptr<const ModelInfo>>& models)
    : choices_(choose_labels(options.only, models)),
      min_score_(options.min_score),
      has_older_model_(!std::ranges::all_of(models, &ModelInfo::is_newer)) {}

bool RecordFilter::keeps(const Record& record) const {
  if (choices_.empty() && !min_score_) return true;
  return std::ranges::any_of(record.predictions, [&](const auto& each) { return matches(each); });
}

bool RecordFilter::matches(const Prediction& prediction) const {
  if (choices_.empty())
    return !(has_older_model_ && prediction.model->is_newer) &&
           prediction.score >= min_score_.value_or(0);
  return std::ranges::any_of(choices_, [&](const LabelChoice& choice) {
    if (choice.model != prediction.model.get()) return false;
    if (min_score_) return prediction.scores[choice.label] >= *min_score_;
    const std::string& label = choice.model->labels[choice.label];
    return (choice.model->is_tree && lies_within(prediction.label, label)) ||
           prediction.label == label || is_among(label, prediction.labels);
  });
}

}  // namespace webkind
