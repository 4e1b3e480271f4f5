#include "output/labelling_picker.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/option_names.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "formats/tables/table.h"
#include "nn/vectors.h"
#include "webkind/error.h"

namespace webkind {
namespace {

constexpr std::size_t most_picks = 5000;
constexpr std::size_t sample_size = 10000;
/// No model reads further, and a spreadsheet's cell holds little more.
constexpr std::size_t text_characters = 20000;
constexpr int clustering_rounds = 6;
/// Within a cluster, an item that is fully in doubt makes up for this much of a cosine.
constexpr float bonus_of_doubt = 0.1F;

/// A column of the user's that has this name stays, under another.
void set_column(const std::string& name, std::string value, std::vector<Column>& columns) {
  for (Column& column : columns) {
    if (!is_same_column(column.name, name)) continue;
    if (name != "label" && trim(column.value).starts_with(value)) {
      column.name = name;
      return;
    }
    column.name = "given_" + name;
  }
  columns.push_back({name, std::move(value)});
}

void add_training_columns(const Item& item, Record& record) {
  if (!item.url.empty()) set_column("url", item.url, record.columns);
  const WebPage* page = item.web_page();
  if (item.path() != nullptr) {
    set_column("file", absolute(*item.path()).string(), record.columns);
  } else if (!item.text().empty()) {
    set_column("text", std::string(first_characters(item.text(), text_characters)), record.columns);
  } else if (const auto* cell = page == nullptr ? nullptr : std::get_if<PageBytes>(&page->body)) {
    set_column("html", cell->bytes, record.columns);
  }
  set_column("label", "", record.columns);
}

/// Moves each centre to the weighted mean of the points that are nearest to it, as k-means does.
void move_centres(const Matrix& points, std::span<const float> weights, Matrix& centres) {
  const Matrix cosines = dot_products(points, centres);
  for (std::size_t centre = 0; centre < centres.rows(); ++centre) {
    for (float& value : centres[centre]) value *= 1e-6F;
  }
  for (std::size_t i = 0; i < points.rows(); ++i) {
    const auto nearest = std::ranges::max_element(cosines[i]) - cosines[i].begin();
    add_scaled(points[i], weights[i], centres[static_cast<std::size_t>(nearest)]);
  }
  for (std::size_t centre = 0; centre < centres.rows(); ++centre) to_unit_length(centres[centre]);
}

}  // namespace

LabellingPicker::LabellingPicker(const Task& task, std::size_t count, RecordWriter& writer)
    : task_(&task), count_(count), writer_(&writer) {
  if (task.shape().forms || task.reported_models().empty())
    throw UsageError(with_options("`to_label` needs a classifier of URLs, texts, pages or images"));
  if (count > most_picks) throw UsageError(with_options("`to_label` must be at most 5000"));
}

std::optional<LabellingPicker::Candidate> LabellingPicker::candidate_of(
    const Item& item, const Record& record) const {
  const Prediction* prediction = record.prediction_of(task_->reported_models().front()->name);
  if (prediction == nullptr || !writer_->keeps(record)) return std::nullopt;
  Candidate candidate{.record = record, .embedding = prediction->embedding};
  add_training_columns(item, candidate.record);
  std::vector<float> scores = prediction->scores;
  if (candidate.embedding.empty()) {
    for (const float score : scores) candidate.embedding.push_back(std::sqrt(score));
    to_unit_length(candidate.embedding);
  }
  // In a tree only the roots are rivals, since a label's score takes in those below it.
  for (std::size_t label = 0; label < scores.size() && prediction->model->is_tree; ++label) {
    if (contains(prediction->model->labels[label], " > ")) scores[label] = 0;
  }
  // Rows teach the borders between categories better than that to Other.
  if (prediction->model->has_other && scores.size() > 2) scores.pop_back();
  std::ranges::partial_sort(scores, scores.begin() + 2, std::greater());
  const float margin = (scores[0] - scores[1]) / std::reduce(scores.begin(), scores.end(), 1e-12F);
  candidate.doubt = std::pow(1 - margin, 2.0F) + 1e-4F;
  return candidate;
}

Delivery LabellingPicker::prepare(const Batch& batch) {
  std::vector<Candidate> candidates;
  for (std::size_t i = 0; i < batch.items.size(); ++i) {
    if (auto candidate = candidate_of(batch.items[i], batch.records_of(i).front()))
      candidates.push_back(std::move(*candidate));
  }
  return [this, candidates = std::move(candidates)]() mutable {
    for (Candidate& candidate : candidates) consider(std::move(candidate));
  };
}

// Reservoir sampling.
void LabellingPicker::consider(Candidate candidate) {
  candidate.number = seen_++;
  if (sample_.size() < sample_size) {
    sample_.push_back(std::move(candidate));
  } else if (const std::size_t index = random_.below(seen_); index < sample_size) {
    sample_[index] = std::move(candidate);
  }
}

// The items are clustered with their doubts as weights, and each cluster gives its most typical.
std::vector<std::size_t> LabellingPicker::pick() {
  std::vector<std::size_t> order(sample_.size());
  std::iota(order.begin(), order.end(), 0);
  if (sample_.size() <= count_) return order;
  Matrix points(sample_.size(), sample_.front().embedding.size());
  std::vector<float> doubts;
  std::vector<float> turns;
  for (const Candidate& candidate : sample_) {
    set_row(points, doubts.size(), candidate.embedding);
    doubts.push_back(candidate.doubt);
    turns.push_back(-std::log(random_.between(1e-7F, 1)) / candidate.doubt);
  }
  std::ranges::sort(order, {}, [&](std::size_t i) { return turns[i]; });
  Matrix centres(count_, points.width());
  for (std::size_t centre = 0; centre < count_; ++centre)
    set_row(centres, centre, points[order[centre]]);
  for (int round = 0; round < clustering_rounds; ++round) move_centres(points, doubts, centres);

  Matrix merits = dot_products(centres, points);
  std::vector<float> bonuses(doubts.size());
  add_scaled(doubts, bonus_of_doubt, bonuses);
  std::vector<std::size_t> picks;
  for (std::size_t centre = 0; centre < count_; ++centre) {
    add_scaled(bonuses, 1, merits[centre]);
    picks.push_back(static_cast<std::size_t>(std::ranges::max_element(merits[centre]) -
                                             merits[centre].begin()));
    // A copy of a pick would teach nothing more, and the pick itself cannot come again.
    for (std::size_t i = 0; i < bonuses.size(); ++i) {
      if (sample_[i].embedding == sample_[picks.back()].embedding)
        bonuses[i] = std::min(bonuses[i], -10.0F);
    }
    bonuses[picks.back()] = -100;
  }
  return picks;
}

void LabellingPicker::write_picks() {
  std::vector<std::size_t> picks = pick();
  std::ranges::sort(picks, {}, [&](std::size_t i) { return sample_[i].number; });
  std::vector<Column> columns;
  for (const std::size_t i : picks) {
    for (const Column& column : sample_[i].record.columns) {
      if (std::ranges::find(columns, column.name, &Column::name) == columns.end())
        columns.push_back({column.name});
    }
  }
  writer_->start(columns);
  std::string text;
  for (const std::size_t i : picks) writer_->append(text, sample_[i].record);
  writer_->write(text);
}

}  // namespace webkind
