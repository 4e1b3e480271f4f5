#include "train/learners/linear_learner.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/random.h"
#include "base/strings.h"
#include "nn/linear_part.h"

namespace webkind {
namespace {

constexpr float first_cost = 0.1F;
/// Every example moves the bias, so with a wider prior it would only jitter.
constexpr float bias_variance = 0.05F;
constexpr float least_variance = 0.5F;

std::vector<WeightedRow> merged(std::vector<WeightedRow> features) {
  merge_equal_rows(features);
  return features;
}

class LinearLearner final : public Learner {
 public:
  LinearLearner(Selection examples, std::size_t hash_bits, std::size_t classes, std::uint64_t seed,
                bool is_exclusive)
      : examples_(std::move(examples)),
        classes_(classes),
        columns_(LinearPart::columns_for(classes, is_exclusive)),
        rows_((columns_ + 1) << hash_bits),
        variances_(columns_ << hash_bits),
        bias_(columns_),
        duals_(examples_.size() * columns_),
        curvatures_(duals_.size(), bias_variance),
        order_(examples_.size()),
        random_(seed) {
    std::iota(order_.begin(), order_.end(), 0);
    weigh_features(count_features(is_exclusive));
    for (std::size_t i = 0; i < examples_.size(); ++i) {
      for (const auto [number, value] : merged(scaled_features(examples_[i]->input))) {
        add_scaled(variances(number), value * value, &curvatures_[i * columns_]);
      }
    }
  }

  void train_epoch(const std::function<void(double)>& on_fraction) override {
    cost_ = cost_ == 0 ? first_cost : 2 * cost_;
    // Each cost starts from the solution of the last, so a few passes bring it close enough.
    const int passes = examples_.size() < 100000 ? 4 : 2;
    for (int pass = 1; pass <= passes; ++pass) {
      random_.shuffle(order_);
      for (const std::size_t i : order_) improve(i);
      on_fraction(static_cast<double>(pass) / passes);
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
  float* weights(std::size_t number) { return &rows_[number * (columns_ + 1)]; }
  float& idf(std::size_t number) { return weights(number)[columns_]; }
  float* variances(std::size_t number) { return &variances_[number * columns_]; }

  void add_scaled(const float* values, float scale, float* sums) const {
    for (std::size_t column = 0; column < columns_; ++column)
      sums[column] += scale * values[column];
  }

  /// Leaves each feature's count of examples in its IDF, and its count for each label in its
  /// variances. Returns each label's share of all counts.
  std::vector<double> count_features(bool is_exclusive) {
    std::vector<double> shares(classes_, 1);
    auto total = static_cast<double>(classes_);
    for (const Example* example : examples_) {
      const auto labels =
          std::span(example->labels).first(is_exclusive ? 1 : example->labels.size());
      for (const WeightedRow feature : merged(example->input.features)) {
        ++idf(feature.row);
        ++total;
        for (const std::uint32_t label : labels) {
          ++shares[label];
          if (label < columns_) ++variances(feature.row)[label];
        }
      }
    }
    for (double& share : shares) share /= total;
    return shares;
  }

  /// Turns the counts into inverse document frequencies, and into variances that grow with the
  /// square of naive Bayes's log-odds ratio.
  void weigh_features(const std::vector<double>& shares) {
    const double boost = 1.5 / std::sqrt(columns_);
    for (std::size_t number = 0; number < variances_.size() / columns_; ++number) {
      const double count = idf(number);
      if (count == 0) continue;
      for (std::size_t column = 0; column < columns_; ++column) {
        const double with = variances(number)[column];
        const double lean =
            std::log(((with / shares[column]) + 2) / (((count - with) / (1 - shares[column])) + 2));
        variances(number)[column] = least_variance + static_cast<float>(boost * lean * lean);
      }
      const double inverse = 1 + std::log(static_cast<double>(1 + examples_.size()) / (1 + count));
      idf(number) =
          std::min(std::round(static_cast<float>(inverse) * LinearPart::idf_units), 127.0F);
    }
  }

  /// Gives the features weighted by IDF and scaled to unit length.
  std::vector<WeightedRow> scaled_features(const Input& input) {
    std::vector<WeightedRow> features = input.features;
    float squares = 1e-12F;
    for (WeightedRow& feature : features) {
      feature.weight *= idf(feature.row);
      squares += feature.weight * feature.weight;
    }
    const float scale = 1 / std::sqrt(squares);
    for (WeightedRow& feature : features) feature.weight *= scale;
    return features;
  }

  std::vector<float> margins(const std::vector<WeightedRow>& features) {
    std::vector<float> sums = bias_;
    for (const auto [number, value] : features) {
      __builtin_prefetch(variances(number));
      add_scaled(weights(number), value, sums.data());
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
      const std::size_t index = (i * columns_) + column;
      const float gradient = (sign * steps[column]) - 1 + (slack * duals_[index]);
      const float change = std::max(-gradient / (curvatures_[index] + slack), -duals_[index]);
      duals_[index] += change;
      steps[column] = sign * change;
    }
    add_scaled(steps.data(), bias_variance, bias_.data());
    for (const auto [number, value] : features) {
      for (std::size_t column = 0; column < columns_; ++column) {
        weights(number)[column] += value * steps[column] * variances(number)[column];
      }
    }
  }

  Selection examples_;
  std::size_t classes_;
  std::size_t columns_;
  /// The rows are laid out as LinearPart::store takes them.
  std::vector<float> rows_;
  /// Each weight has a prior variance, which is the inverse of its regularisation.
  std::vector<float> variances_;
  std::vector<float> bias_;
  /// Dual variables and curvatures, by example and column.
  std::vector<float> duals_;
  std::vector<float> curvatures_;
  std::vector<std::size_t> order_;
  Random random_;
  float cost_ = 0;
};

}  // namespace

std::unique_ptr<Learner> make_linear_learner(Selection examples, std::size_t hash_bits,
                                             std::size_t classes, std::uint64_t seed,
                                             bool is_exclusive) {
  return std::make_unique<LinearLearner>(std::move(examples), hash_bits, classes, seed,
                                         is_exclusive);
}

}  // namespace webkind
