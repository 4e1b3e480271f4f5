#include "filter/url_filter.h"

#include <algorithm>
#include <utility>

#include "base/option_names.h"
#include "base/strings.h"
#include "filter/refused_urls.h"
#include "webkind/error.h"

namespace webkind {

UrlFilter::UrlFilter(const Task& task)
    : task_(&task),
      threshold_(task.options().filter.threshold),
      labels_(choose_labels(task.options().filter.match, in_filter_order(task.reported_models()))),
      lists_(task.options()) {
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

std::optional<Decision> UrlFilter::decision_on(const Item& item, const Record& record,
                                               const SiteLists::Snapshot& lists) const {
  if (record.status != Status::ok && record.reason != reason::no_words) return std::nullopt;
  auto listed = lists.is_empty() ? std::nullopt : lists.decide(std::get<Url>(parse_url(item.url)));
  return listed ? std::move(listed) : by_models(record);
}

// A proxy passes on names that no browser would, and a site with a wildcard in its DNS answers
// them.
std::optional<Decision> UrlFilter::decision_on_refused(std::string_view text,
                                                       const SiteLists::Snapshot& lists) const {
  Batch nearest;
  for (std::string& url : nearest_urls(text)) nearest.items.push_back({.url = std::move(url)});
  task_->run(nearest);
  for (std::size_t i = 0; i < nearest.items.size(); ++i) {
    auto decision = decision_on(nearest.items[i], nearest.records[i], lists);
    if (decision && decision->matches) return decision;
  }
  return std::nullopt;
}

void UrlFilter::decide(Batch& batch) const {
  const auto lists = lists_.current();
  for (std::size_t i = 0; i < batch.records.size(); ++i) {
    Record& record = batch.records[i];
    const bool is_refused = record.reason == reason::bad_url || record.reason == reason::too_large;
    record.decision = is_refused ? decision_on_refused(batch.items[i].url, lists)
                                 : decision_on(batch.items[i], record, lists);
  }
}

}  // namespace webkind
