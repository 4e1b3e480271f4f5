#include "learner.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "nn/kernels.h"
#include "nn/vectors.h"

namespace webkind::student {
namespace {

constexpr std::size_t hidden_width = 128;
constexpr double layer_rate = 0.002;
constexpr float row_rate = 0.08F;
/// Keeps the first steps of a rare row small.
constexpr float first_squares = 0.01F;
/// Both models' scores are softened, so that the unlikely labels are learnt too.
constexpr float temperature = 1.5F;
/// In pruning, a row's uses count less than its size, which spares rare words that say much.
constexpr float power_of_uses = 0.7F;
/// Rows are fetched this many slots before they are needed.
constexpr std::size_t lead = 24;

/// Gives the gradients of the cross-entropy between the softened scores, by the student's logits.
Matrix errors_of(Matrix logits, const Matrix& targets) {
  std::vector<float> softened(targets.width());
  for (std::size_t text = 0; text < logits.rows(); ++text) {
    std::ranges::transform(targets[text], softened.begin(),
                           [](float score) { return std::pow(score, 1 / temperature); });
    const std::span errors = logits[text];
    for (float& logit : errors) logit /= temperature;
    softmax(errors);
    add_scaled(softened, -1 / std::reduce(softened.begin(), softened.end()), errors);
    for (float& error : errors) error *= temperature;
  }
  return logits;
}

}  // namespace

Learner::Learner(std::vector<Ngram> ngrams, std::size_t slots, std::size_t classes)
    : ngrams_(std::move(ngrams)),
      index_(NgramIndex::of(ngrams_, slots)),
      rows_(index_.size()),
      histories_(index_.size()),
      hidden_(NgramNetwork::pooled_width, hidden_width, layer_rate, 1),
      output_(hidden_width, classes, layer_rate, 1) {
  Random random(1);
  hidden_.randomise(random);
  output_.randomise(random);
}

void Learner::look_up(const NgramTexts& texts) {
  slots_.clear();
  starts_.assign(1, 0);
  for (std::size_t part = 0; part < 2 * texts.size(); ++part) {
    const std::span ngrams = texts.part(part / 2, part % 2);
    std::size_t count = slots_.size();
    slots_.resize(count + (ngrams.size() * longest_indexed_ngram));
    for (const Ngram bytes : ngrams) {
      const std::size_t longest = length_of(bytes);
      for (std::size_t length = shortest_indexed_ngram; length <= longest; ++length) {
        slots_[count] = index_.find(prefix_of(bytes, length), index_.size());
        count += static_cast<std::size_t>(slots_[count] != index_.size());
      }
      starts_.push_back(static_cast<std::uint32_t>(count));
    }
    slots_.resize(count);
  }
  slots_.resize(slots_.size() + lead);
}

Learner::Values Learner::row_at(std::size_t offset) const {
  Values row{};
  for (std::size_t at = starts_[offset]; at < starts_[offset + 1]; ++at) {
    prefetch(slots_[at + lead]);
    add_scaled(rows_[slots_[at]].values, 1, row);
  }
  return row;
}

Matrix Learner::pool(const NgramTexts& texts) {
  Matrix pooled(texts.size(), NgramNetwork::pooled_width);
  largest_at_.resize(texts.size());
  std::uint32_t offset = 0;
  for (std::size_t text = 0; text < texts.size(); ++text) {
    Values largest{};
    Offsets largest_at;
    largest_at.fill(UINT32_MAX);
    for (std::size_t part = 0; part < 2; ++part) {
      Values sums{};
      for (std::size_t left = texts.part(text, part).size(); left > 0; --left, ++offset) {
        const Values row = row_at(offset);
        for (std::size_t i = 0; i < width; ++i) {
          sums[i] += row[i];
          largest_at[i] = row[i] > largest[i] ? offset : largest_at[i];
          largest[i] = std::max(largest[i], row[i]);
        }
      }
      add_scaled(sums, texts.scale(text), pooled[text].subspan(part * width));
    }
    std::ranges::copy(largest, &pooled[text][2 * width]);
    largest_at_[text] = largest_at;
  }
  return pooled;
}

void Learner::update_rows_at(std::size_t offset, Values gradient, float rate) {
  const float square = dot(gradient, gradient) / width;
  for (std::size_t at = starts_[offset]; at < starts_[offset + 1]; ++at) {
    prefetch(slots_[at + lead]);
    History& history = histories_[slots_[at]];
    ++history.uses;
    history.squares += square;
    add_scaled(gradient, -rate / std::sqrt(first_squares + history.squares),
               rows_[slots_[at]].values);
  }
}

void Learner::update_rows(const NgramTexts& texts, const Matrix& by_pooled, float rate) {
  std::uint32_t offset = 0;
  for (std::size_t text = 0; text < texts.size(); ++text) {
    const float scale = texts.scale(text);
    const float* by_largest = &by_pooled[text][2 * width];
    const Offsets largest_at = largest_at_[text];
    for (std::size_t part = 0; part < 2; ++part) {
      const float* by_sums = &by_pooled[text][part * width];
      for (std::size_t left = texts.part(text, part).size(); left > 0; --left, ++offset) {
        Values gradient;
        for (std::size_t i = 0; i < width; ++i) {
          gradient[i] =
              (scale * by_sums[i]) + (by_largest[i] * static_cast<float>(largest_at[i] == offset));
        }
        update_rows_at(offset, gradient, rate);
      }
    }
  }
}

void Learner::learn(const NgramTexts& texts, const Matrix& targets, float pace) {
  look_up(texts);
  const Matrix pooled = pool(texts);
  Matrix hidden = hidden_.apply(pooled, LayerWeights::latest);
  kernels::relu(hidden.data(), hidden.rows() * hidden.stride());
  const Matrix errors = errors_of(output_.apply(hidden, LayerWeights::latest), targets);
  Matrix by_hidden = output_.propagate(errors);
  for (std::size_t text = 0; text < texts.size(); ++text) {
    std::ranges::transform(
        by_hidden[text], hidden[text], by_hidden.data(text),
        [](float gradient, float value) { return gradient * static_cast<float>(value > 0); });
  }
  update_rows(texts, hidden_.propagate(by_hidden), pace * row_rate);
  output_.learn(hidden, errors);
  hidden_.learn(pooled, by_hidden);
}

void Learner::prune(std::size_t slots) {
  std::vector<std::pair<float, Ngram>> worths;
  for (const Ngram ngram : ngrams_) {
    if (const std::uint32_t slot = index_.find(ngram, index_.size()); slot != index_.size()) {
      const Values& values = rows_[slot].values;
      worths.emplace_back(
          std::pow(static_cast<float>(histories_[slot].uses), power_of_uses) * dot(values, values),
          ngram);
    }
  }
  std::ranges::sort(worths, std::greater());
  ngrams_.clear();
  for (const auto& [worth, ngram] : worths) ngrams_.push_back(ngram);
  const NgramIndex index = NgramIndex::of(ngrams_, slots);
  std::vector<Row> rows(index.size());
  std::vector<History> histories(index.size());
  std::vector<bool> is_taken(index.size() + 1);
  is_taken.back() = true;
  std::erase_if(ngrams_, [&](Ngram ngram) {
    const std::uint32_t slot = index.find(ngram, index.size());
    if (is_taken[slot]) return true;
    is_taken[slot] = true;
    const std::uint32_t before = index_.find(ngram, 0);
    rows[slot] = rows_[before];
    histories[slot] = histories_[before];
    return false;
  });
  index_ = index;
  rows_ = std::move(rows);
  histories_ = std::move(histories);
}

void Learner::store(Tensors& tensors) const {
  Matrix folded(index_.size(), width);
  std::vector<bool> is_done(index_.size() + 1);
  is_done.back() = true;
  for (const Ngram ngram : ngrams_) {
    const std::uint32_t own = index_.find(ngram, index_.size());
    if (is_done[own]) continue;
    is_done[own] = true;
    for (std::size_t length = shortest_indexed_ngram; length <= length_of(ngram); ++length) {
      if (const auto slot = index_.find(prefix_of(ngram, length), index_.size());
          slot != index_.size())
        add_scaled(rows_[slot].values, 1, folded[own]);
    }
  }
  NgramNetwork::store(index_, folded, tensors);
  hidden_.store("network.hidden", tensors);
  output_.store("network.output", tensors);
}

}  // namespace webkind::student
