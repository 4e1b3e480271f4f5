#include "train/linear_learner.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/random.h"
#include "base/strings.h"
#include "nn/linear_part.h"
#include "train/tune.h"

namespace webkind {
namespace {

const float first_cost = K("C0", 0.08F);
/// Each cost starts from the solution of the last, so a few passes bring it close enough.
const std::size_t passes_per_cost = (std::size_t)K("PASSES", 3);
const float nb = K("NB", 0);
const float nb0 = K("NB0", 1);
const float nba = K("NBA", 1);
const float nbp = K("NBP", 2);

class LinearLearner final : public Learner {
 public:
  LinearLearner(Selection examples, std::size_t hash_bits, std::size_t classes, std::uint64_t seed)
      : examples_(std::move(examples)),
        classes_(classes),
        columns_(LinearPart::columns_for(classes)),
        rows_((columns_ + 1) << hash_bits),
        bias_(columns_),
        duals_(examples_.size() * columns_),
        order_(examples_.size()),
        random_(seed) {
    std::iota(order_.begin(), order_.end(), 0);
    measure_rarities();
    for (const Example* example : examples_) {
      std::vector<float> squares(columns_, 1.0F);
      for (const auto [number, value] : merged(scaled_features(example->input))) {
        for (std::size_t c = 0; c < columns_; ++c)
          squares[c] += value * value * freedom_[number * columns_ + c];
      }
      curvatures_.insert(curvatures_.end(), squares.begin(), squares.end());
    }
  }

  void train_epoch(const std::function<void(double)>& on_fraction) override {
    cost_ = cost_ == 0 ? first_cost : 2 * cost_;
    for (std::size_t pass = 0; pass < passes_per_cost; ++pass) {
      random_.shuffle(order_);
      for (const std::size_t i : order_) improve(i);
      on_fraction(static_cast<double>(pass + 1) / passes_per_cost);
    }
  }

  Matrix logits(const Selection& examples) override {
    Matrix logits(examples.size(), classes_);
    for (std::size_t i = 0; i < examples.size(); ++i) {
      std::ranges::copy(margins(scaled_features(examples[i]->input)), logits.data(i));
      if (columns_ < classes_) logits[i][1] = -logits[i][0];
    }
    return logits;
  }

  void store(Tensors& tensors) override { LinearPart::store(rows_, bias_, tensors); }

 private:
  float* row(std::size_t number) { return &rows_[number * (columns_ + 1)]; }

  static std::vector<WeightedRow> merged(std::vector<WeightedRow> features) {
    merge_equal_rows(features);
    return features;
  }

  void measure_rarities() {
    const std::size_t count_rows = rows_.size() / (columns_ + 1);
    freedom_.assign(count_rows * columns_, 0);
    std::vector<float> totals(columns_ + 1);
    for (const Example* example : examples_) {
      for (const auto feature : merged(example->input.features)) {
        ++row(feature.row)[columns_];
        ++totals[columns_];
        for (auto l : example->labels)
          if (l < columns_) {
            ++freedom_[feature.row * columns_ + l];
            ++totals[l];
          }
      }
    }
    const auto items = static_cast<float>(examples_.size());
    for (std::size_t number = 0; number < count_rows; ++number) {
      float& count = row(number)[columns_];
      for (std::size_t c = 0; c < columns_; ++c) {
        float& f = freedom_[number * columns_ + c];
        const float p = totals[c] / totals[columns_];
        const float r = std::log((f + 2 * nba * p) / (count - f + 2 * nba * (1 - p)) * (1 - p) / p);
        f = nb0 + nb * std::pow(std::abs(r), nbp);
      }
      if (count == 0) continue;
      const float rarity = 1 + std::log((1 + items) / (1 + count));
      count = std::min(std::round(rarity * LinearPart::rarity_units), 127.0F);
    }
  }

  /// Weighted by rarity and scaled to unit length.
  std::vector<WeightedRow> scaled_features(const Input& input) {
    std::vector<WeightedRow> features = input.features;
    float squares = 1e-12F;
    for (WeightedRow& feature : features) {
      feature.weight *= row(feature.row)[columns_];
      squares += feature.weight * feature.weight;
    }
    const float scale = 1 / std::sqrt(squares);
    for (WeightedRow& feature : features) feature.weight *= scale;
    return features;
  }

  std::vector<float> margins(const std::vector<WeightedRow>& features) {
    std::vector<float> sums = bias_;
    for (const auto [number, value] : features) {
      const float* weights = row(number);
      for (std::size_t column = 0; column < columns_; ++column)
        sums[column] += value * weights[column];
    }
    return sums;
  }

  /// Sets one example's dual variables to their best values, and moves the weights with them.
  void improve(std::size_t i) {
    const Example& example = *examples_[i];
    const auto features = scaled_features(example.input);
    const float slack = 1 / (2 * cost_ * example.weight);
    std::vector<float> steps = margins(features);
    for (std::uint32_t column = 0; column < columns_; ++column) {
      const float sign = is_among(column, example.labels) ? 1 : -1;
      float& dual = duals_[(i * columns_) + column];
      const float gradient = (sign * steps[column]) - 1 + (slack * dual);
      const float change =
          std::max(-gradient / (curvatures_[i * columns_ + column] + slack), -dual);
      dual += change;
      steps[column] = sign * change;
      bias_[column] += steps[column];
    }
    for (const auto [number, value] : features) {
      float* weights = row(number);
      const float* f = &freedom_[number * columns_];
      for (std::size_t column = 0; column < columns_; ++column)
        weights[column] += value * steps[column] * f[column];
    }
  }

  Selection examples_;
  std::size_t classes_;
  std::size_t columns_;
  /// As LinearPart::store takes them.
  std::vector<float> rows_;
  std::vector<float> freedom_;
  std::vector<float> bias_;
  std::vector<float> duals_;
  std::vector<float> curvatures_;
  std::vector<std::size_t> order_;
  Random random_;
  float cost_ = 0;
};

}  // namespace

std::unique_ptr<Learner> make_linear_learner(Selection examples, std::size_t hash_bits,
                                             std::size_t classes, std::uint64_t seed) {
  return std::make_unique<LinearLearner>(std::move(examples), hash_bits, classes, seed);
}

}  // namespace webkind
