#include "output/labelling_picker.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/hash.h"
#include "base/option_names.h"
#include "base/strings.h"
#include "model/label_paths.h"
#include "nn/vectors.h"
#include "output/correctable_workbook.h"
#include "output/labelling_columns.h"
#include "webkind/error.h"

namespace webkind {
namespace {

constexpr std::size_t most_picks = 5000;
constexpr std::size_t sample_size = 10000;
/// A smaller sheet would have too few random rows to estimate anything from.
constexpr std::size_t least_for_random_picks = 10;
constexpr int clustering_rounds = 6;
/// Within a cluster, an item that is fully in doubt makes up for this much of a cosine.
constexpr float bonus_of_doubt = 0.1F;

/// Is equal for rows that hold the same item.
std::uint64_t key_of_item(const Item& item) {
  const WebPage* page = item.web_page();
  const auto* cell = page == nullptr ? nullptr : std::get_if<PageBytes>(&page->body);
  RunningHash hash;
  hash.add(item.url).add('\0').add(item.name).add('\0').add(item.text());
  if (cell != nullptr && item.url.empty()) hash.add(cell->bytes);
  return hash.state();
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

InputOptions with_labels(InputOptions input) {
  input.columns.try_emplace("label", "label");
  return input;
}

LabellingPicker::LabellingPicker(const Task& task, const OutputOptions& output,
                                 RecordWriter& writer)
    : task_(&task),
      count_(output.to_label),
      // A sample of the records that pass a filter would say nothing of the whole sheet.
      draws_at_random_(count_ >= least_for_random_picks && !filters_records(output)),
      writer_(&writer) {
  if (task.shape().forms || task.reported_models().empty())
    throw UsageError(with_options("`to_label` needs a classifier of URLs, texts, pages or images"));
  if (count_ > most_picks) throw UsageError(with_options("`to_label` must be at most 5000"));
}

std::optional<LabellingPicker::Candidate> LabellingPicker::candidate_of(
    const Item& item, const Record& record) const {
  const Prediction* prediction = record.prediction_of(task_->reported_models().front()->name);
  if (prediction == nullptr || !writer_->keeps(record)) return std::nullopt;
  Candidate candidate{.record = record,
                      .embedding = prediction->embedding,
                      .key = key_of_item(item),
                      .has_label = !item.labels.empty()};
  add_labelling_columns(item, *task_, candidate.record);
  std::vector<float> scores = prediction->scores;
  if (candidate.embedding.empty()) {
    for (const float score : scores) candidate.embedding.push_back(std::sqrt(score));
    to_unit_length(candidate.embedding);
  }
  // In a tree only the roots are rivals, since a label's score takes in those below it.
  for (std::size_t label = 0; label < scores.size() && prediction->model->is_tree; ++label) {
    if (contains(prediction->model->labels[label], path_separator)) scores[label] = 0;
  }
  // Rows teach the borders between categories better than that to Other.
  if (prediction->model->has_other && scores.size() > 2) scores.pop_back();
  std::ranges::partial_sort(scores, scores.begin() + 2, std::greater());
  const float margin = (scores[0] - scores[1]) / std::reduce(scores.begin(), scores.end(), 1e-12F);
  candidate.doubt = std::pow(1 - margin, 2.0F) + 1e-4F;
  return candidate;
}

Delivery LabellingPicker::prepare(const Batch& batch) {
  const ModelInfo& model = *task_->reported_models().front();
  std::vector<Candidate> candidates;
  std::vector<std::uint64_t> labelled;
  for (std::size_t i = 0; i < batch.items.size(); ++i) {
    const Item& item = batch.items[i];
    const auto is_category = [&](const std::string& label) {
      return find_category(model, label).has_value();
    };
    const Record& record = batch.records_of(i).front();
    const bool names_category = std::ranges::any_of(item.labels, is_category);
    if (names_category) has_label_column_ = true;
    if (names_category || std::ranges::any_of(record.predictions, &Prediction::is_own_label)) {
      labelled.push_back(key_of_item(item));
    } else if (auto candidate = candidate_of(item, record)) {
      candidates.push_back(std::move(*candidate));
    }
  }
  return [this, candidates = std::move(candidates), labelled = std::move(labelled)]() mutable {
    labelled_.insert(labelled.begin(), labelled.end());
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

// A column that names no category at all is no labelling, though it is called "label". In one that
// does, any other word is a new category.
void LabellingPicker::drop_labelled() {
  for (const Candidate& candidate : sample_) {
    if (candidate.has_label && has_label_column_) labelled_.insert(candidate.key);
  }
  std::erase_if(sample_, [&](const Candidate& each) { return labelled_.contains(each.key); });
}

void LabellingPicker::drop_repeats() {
  std::unordered_set<std::uint64_t> seen;
  std::erase_if(sample_, [&](const Candidate& each) { return !seen.insert(each.key).second; });
}

// They are drawn before the others are picked, or they would lack the hardest rows.
std::vector<std::size_t> LabellingPicker::draw_at_random() {
  if (!draws_at_random_) return {};
  std::vector<std::size_t> drawn(sample_.size());
  std::iota(drawn.begin(), drawn.end(), 0);
  random_.shuffle(drawn);
  if (drawn.size() > count_) drawn.resize(count_ / 3);
  for (const std::size_t i : drawn) {
    sample_[i].is_random = true;
    sample_[i].doubt = 1e-9F;
  }
  return drawn;
}

// The items are clustered with their doubts as weights, and each cluster gives its most typical.
std::vector<std::size_t> LabellingPicker::pick() {
  std::vector<std::size_t> picks = draw_at_random();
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
  Matrix centres(count_ - picks.size(), points.width());
  for (std::size_t centre = 0; centre < centres.rows(); ++centre)
    set_row(centres, centre, points[order[centre]]);
  for (int round = 0; round < clustering_rounds; ++round) move_centres(points, doubts, centres);

  Matrix merits = dot_products(centres, points);
  std::vector<float> bonuses(doubts.size());
  add_scaled(doubts, bonus_of_doubt, bonuses);
  // A copy of a pick would teach nothing more, and the pick itself cannot come again.
  const auto rule_out = [&](std::size_t picked) {
    for (std::size_t i = 0; i < bonuses.size(); ++i) {
      if (sample_[i].embedding == sample_[picked].embedding)
        bonuses[i] = std::min(bonuses[i], -10.0F);
    }
    bonuses[picked] = -100;
  };
  std::ranges::for_each(picks, rule_out);
  for (std::size_t centre = 0; centre < centres.rows(); ++centre) {
    add_scaled(bonuses, 1, merits[centre]);
    picks.push_back(static_cast<std::size_t>(std::ranges::max_element(merits[centre]) -
                                             merits[centre].begin()));
    rule_out(picks.back());
  }
  return picks;
}

void LabellingPicker::write_picks() {
  drop_labelled();
  drop_repeats();
  if (sample_.empty() && !labelled_.empty())
    task_->options().warn("no row is left to label: all that got an answer have your label");
  std::vector<std::size_t> picks = pick();
  std::ranges::sort(picks, {}, [&](std::size_t i) { return sample_[i].number; });
  std::vector<Record> records;
  for (const std::size_t i : picks) {
    Record& record = records.emplace_back(std::move(sample_[i].record));
    record.columns.push_back({picked_column, sample_[i].is_random ? picked_at_random : "in doubt"});
    record.columns.push_back({"label"});
  }
  writer_->start(columns_of(records));
  for (const Record& record : records) writer_->write(record);
}

}  // namespace webkind
