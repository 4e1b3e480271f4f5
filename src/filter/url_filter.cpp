#include "filter/url_filter.h"

#include <algorithm>
#include <utility>

#include "base/option_names.h"
#include "base/strings.h"
#include "filter/refused_urls.h"
#include "rules/short_forms.h"
#include "webkind/error.h"

namespace webkind {
namespace {

Rule score_to_match(const Task& task, const FilterOptions& filter) {
  return sum_of_labels(filter.match, in_filter_order(task.reported_models()));
}

}  // namespace

UrlFilter::UrlFilter(const Task& task, const ClassifierOptions& options)
    : task_(&task),
      score_(score_to_match(task, options.filter)),
      match_(Rule::compare(score_to_match(task, options.filter), Comparison::at_least,
                           options.filter.threshold)),
      lists_(options) {
  const float threshold = options.filter.threshold;
  if (const bool is_share = threshold >= 0 && threshold <= 1; !is_share)
    throw UsageError(with_options("`threshold` must be from 0 to 1"));
}

Decision UrlFilter::by_models(const Record& record) const {
  Decision decision{.score = std::min(1.0F, score_.score(record))};
  if (const auto best = match_.holds(record) ? match_.best_label(record) : std::nullopt) {
    decision.matches = true;
    decision.label = best->model->labels[best->label];
  } else if (!record.predictions.empty()) {
    decision.label = record.predictions.front().label;
  }
  return decision;
}

std::optional<Decision> UrlFilter::decision_on(const Item& item, const Record& record,
                                               const SiteLists::Snapshot& lists) const {
  if (!item.address) return std::nullopt;
  auto listed = lists.is_empty() ? std::nullopt : lists.decide(*item.address);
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
