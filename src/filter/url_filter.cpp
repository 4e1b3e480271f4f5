#include "filter/url_filter.h"

#include <algorithm>

#include "base/option_names.h"
#include "base/strings.h"
#include "webkind/error.h"

namespace webkind {

UrlFilter::UrlFilter(const ClassifierOptions& options,
                     const std::vector<std::shared_ptr<const ModelInfo>>& models)
    : threshold_(options.filter.threshold),
      labels_(choose_labels(options.filter.match, in_filter_order(models))),
      lists_(options.filter, options.on_warning) {
  if (const bool is_share = threshold_ >= 0 && threshold_ <= 1; !is_share)
    throw UsageError(with_options("`threshold` must be from 0 to 1"));
}

Decision UrlFilter::by_models(const Record& record) const {
  Decision decision;
  float best = -1;
  for (const auto& [model, label] : labels_) {
    const Prediction* prediction = record.prediction_of(model->name);
    if (prediction == nullptr) continue;
    decision.score = std::min(1.0F, decision.score + prediction->scores[label]);
    if (prediction->scores[label] <= best) continue;
    best = prediction->scores[label];
    decision.label = model->labels[label];
  }
  decision.matches = best >= 0 && decision.score >= threshold_;
  if (!decision.matches)
    decision.label = record.predictions.empty() ? "" : record.predictions.front().label;
  return decision;
}

void UrlFilter::decide(Batch& batch) const {
  const auto lists = lists_.current();
  for (std::size_t i = 0; i < batch.records.size(); ++i) {
    Record& record = batch.records[i];
    if (record.status != Status::ok && record.reason != reason::no_words) continue;
    if (!lists.is_empty())
      record.decision = lists.decide(std::get<Url>(parse_url(batch.items[i].url)));
    if (!record.decision) record.decision = by_models(record);
  }
}

}  // namespace webkind
