#include "train/learners/linear_learner.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/huge_pages.h"
#include "base/random.h"
#include "base/strings.h"
#include "nn/linear_part.h"

namespace webkind {
namespace {

constexpr float first_cost = 0.1F;
/// Every example moves the bias, so with a wider prior it would only jitter.
constexpr float bias_variance = 0.05F;
constexpr float least_variance = 0.5F;

class LinearLearner final : public Learner {
 public:
  explicit LinearLearner(LinearTask task)
      : examples_(std::move(task.examples)),
        classes_(task.classes),
        columns_(LinearPart::columns_for(classes_, task.is_exclusive)),
        rows_(zeros_on_huge_pages((columns_ + 1) << task.hash_bits)),
        variances_(
            zeros_on_huge_pages(task.favours_leaning_features ? columns_ << task.hash_bits : 0)),
        bias_(columns_),
        duals_(examples_.size() * columns_),
        curvatures_(duals_.size(), bias_variance),
        order_(examples_.size()),
        random_(task.seed),
        cost_(std::ldexp(first_cost, static_cast<int>(task.skipped_steps))) {
    std::iota(order_.begin(), order_.end(), 0);
    weigh_features(count_features(task.is_exclusive));
    for (std::size_t i = 0; i < examples_.size(); ++i) add_curvatures(i);
  }

  void train_epoch(const std::function<void(double)>& on_fraction) override {
    // Each cost starts from the solution of the last, so a few passes bring it close enough.
    const int passes = examples_.size() < 100000 ? 4 : 2;
    for (int pass = 1; pass <= passes; ++pass) {
      random_.shuffle(order_);
      for (std::size_t turn = 0; turn < order_.size(); ++turn) {
        prefetch_after(turn);
        improve(order_[turn]);
      }
      on_fraction(static_cast<double>(pass) / passes);
    }
    cost_ *= 2;
  }

  Matrix logits(const Selection& examples) override {
    Matrix logits(examples.size(), classes_);
    for (std::size_t i = 0; i < examples.size(); ++i) {
      scale_features(examples[i]->input);
      find_margins(logits.data(i));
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
      features_ = example->input.features;
      merge_equal_rows(features_);
      for (const WeightedRow feature : features_) {
        ++idf(feature.row);
        ++total;
        for (const std::uint32_t label : labels) {
          ++shares[label];
          if (label < columns_ && !variances_.empty()) ++variances(feature.row)[label];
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
    for (std::size_t number = 0; number < rows_.size() / (columns_ + 1); ++number) {
      const double count = idf(number);
      if (count == 0) continue;
      for (std::size_t column = 0; column < columns_ && !variances_.empty(); ++column) {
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

  /// Leaves an input's features in `features_`, weighted by IDF and scaled to unit length.
  void scale_features(const Input& input) {
    features_ = input.features;
    float squares = 1e-12F;
    for (WeightedRow& feature : features_) {
      __builtin_prefetch(weights(feature.row));
      feature.weight *= idf(feature.row);
      squares += feature.weight * feature.weight;
    }
    const float scale = 1 / std::sqrt(squares);
    for (WeightedRow& feature : features_) feature.weight *= scale;
  }

  void find_margins(float* sums) {
    std::ranges::copy(bias_, sums);
    // A row of many labels spans several cache lines, which would else be waited for in turn.
    constexpr std::size_t rows_ahead = 4;
    for (std::size_t i = 0; i < features_.size(); ++i) {
      const float* next = weights(features_[std::min(i + rows_ahead, features_.size() - 1)].row);
      for (std::size_t column = 0; column < columns_; column += lane_block)
        __builtin_prefetch(next + column);
      add_scaled(weights(features_[i].row), features_[i].weight, sums);
    }
  }

  /// The examples come in random order, and each step from one to its rows is a cache miss. So each
  /// step is taken for an example that is one turn further off than that of the next step.
  void prefetch_after(std::size_t turn) {
    if (turn + 3 >= order_.size()) return;
    __builtin_prefetch(examples_[order_[turn + 3]]);
    const std::span later = examples_[order_[turn + 2]]->input.features;
    for (std::size_t i = 0; i < later.size(); i += lane_block / 2) __builtin_prefetch(&later[i]);
    const std::size_t next = order_[turn + 1];
    __builtin_prefetch(&duals_[next * columns_]);
    __builtin_prefetch(&curvatures_[next * columns_]);
  }

  void add_curvatures(std::size_t i) {
    const std::span curvatures = std::span(curvatures_).subspan(i * columns_, columns_);
    scale_features(examples_[i]->input);
    merge_equal_rows(features_);
    float squares = 0;
    for (const auto [number, value] : features_) {
      squares += value * value;
      if (!variances_.empty()) add_scaled(variances(number), value * value, curvatures.data());
    }
    if (variances_.empty())
      std::ranges::fill(curvatures, bias_variance + (least_variance * squares));
  }

  /// Sets one example's dual variables to their best values, and moves the weights with them.
  void improve(std::size_t i) {
    const Example& example = *examples_[i];
    scale_features(example.input);
    const float slack = 1 / (2 * cost_ * example.weight);
    find_margins(steps_.data());
    moved_.clear();
    for (std::uint32_t column = 0; column < columns_; ++column) {
      const float sign = is_among(column, example.labels) ? 1 : -1;
      const std::size_t index = (i * columns_) + column;
      const float gradient = (sign * steps_[column]) - 1 + (slack * duals_[index]);
      const float change = std::max(-gradient / (curvatures_[index] + slack), -duals_[index]);
      duals_[index] += change;
      steps_[column] = sign * change;
      if (change != 0) moved_.push_back(column);
    }
    add_scaled(steps_.data(), bias_variance, bias_.data());
    move_weights();
  }

  /// An example lies within the margins of few labels, and moves no others.
  void move_weights() {
    if (moved_.empty()) return;
    if (!variances_.empty()) {
      for (const WeightedRow feature : features_) {
        __builtin_prefetch(variances(feature.row) + moved_.front());
        __builtin_prefetch(variances(feature.row) + moved_.back());
      }
    }
    const bool moves_many = 6 * moved_.size() > columns_;
    for (const auto [number, value] : features_) {
      float* row = weights(number);
      if (!variances_.empty()) {
        for (const std::uint32_t column : moved_)
          row[column] += value * steps_[column] * variances(number)[column];
      } else if (moves_many) {
        add_scaled(steps_.data(), value * least_variance, row);
      } else {
        for (const std::uint32_t column : moved_)
          row[column] += value * least_variance * steps_[column];
      }
    }
  }

  Selection examples_;
  std::size_t classes_;
  std::size_t columns_;
  /// The rows are laid out as LinearPart::store takes them.
  std::vector<float> rows_;
  /// Each weight has a prior variance, which is the inverse of its regularisation. Where all
  /// have the least, this is empty.
  std::vector<float> variances_;
  std::vector<float> bias_;
  /// Dual variables and curvatures, by example and column.
  std::vector<float> duals_;
  std::vector<float> curvatures_;
  std::vector<std::size_t> order_;
  Random random_;
  float cost_;

  /// Buffers for the example at hand.
  std::vector<WeightedRow> features_;
  std::vector<float> steps_ = std::vector<float>(columns_);
  std::vector<std::uint32_t> moved_;
};

}  // namespace

std::unique_ptr<Learner> make_linear_learner(LinearTask task) {
  return std::make_unique<LinearLearner>(std::move(task));
}

}  // namespace webkind
