#include "train/validation/multi_label.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/strings.h"

namespace webkind {
namespace {

constexpr int platt_steps = 30;
constexpr float least_slope = 0.02F;
/// With fewer items of a label, its best threshold is mostly luck.
constexpr std::size_t enough_positives = 20;

/// The derivatives of the loss on one label, by the linear weight, the network's and the bias.
struct LabelSlope {
  std::array<double, 3> gradient{};
  std::array<std::array<double, 3>, 3> curvature{};

  void add(const std::array<double, 3>& inputs, double error, double variance) {
    for (std::size_t i = 0; i < 3; ++i) {
      gradient[i] += error * inputs[i];
      for (std::size_t j = 0; j < 3; ++j) curvature[i][j] += variance * inputs[i] * inputs[j];
    }
  }
};

/// Sets the loss and the accuracy of `at`.
std::vector<LabelSlope> slopes_at(std::span<const HeldOut> answers, Calibration& at) {
  std::vector<LabelSlope> slopes(at.biases.size());
  const auto count = static_cast<double>(answers.size());
  // Label smoothing, as if one answer had been wrong: a few right ones must not make a model
  // certain.
  const double doubt = 1 / (count + 2);
  at.loss = at.accuracy = 0;
  for (const HeldOut& answer : answers) {
    const Scores scores = at.scores_of(answer);
    const auto& labels = answer.example->labels;
    for (std::uint32_t label = 0; label < scores.size(); ++label) {
      const double target = is_among(label, labels) ? 1 - doubt : doubt;
      const double score = std::clamp<double>(scores[label], 1e-7, 1 - 1e-7);
      at.loss -= ((target * std::log(score)) + ((1 - target) * std::log(1 - score))) / count;
      slopes[label].add({answer.linear[label], answer.network[label], 1}, score - target,
                        score * (1 - score));
    }
    if (is_among(std::ranges::max_element(scores) - scores.begin(), labels))
      at.accuracy += 1 / count;
  }
  return slopes;
}

/// Newton's step. The biases are eliminated first, which leaves two equations for the weights.
Calibration stepped(Calibration from, std::span<const LabelSlope> slopes, double stride) {
  std::array<double, 2> gradient{};
  std::array<std::array<double, 2>, 2> curvature{{{1e-6, 0}, {0, 1e-6}}};
  for (const auto& [first, second] : slopes) {
    for (std::size_t i = 0; i < 2; ++i) {
      gradient[i] += first[i] - (second[i][2] * first[2] / second[2][2]);
      for (std::size_t j = 0; j < 2; ++j)
        curvature[i][j] += second[i][j] - (second[i][2] * second[j][2] / second[2][2]);
    }
  }
  const double both = curvature[0][1];
  const double determinant = (curvature[0][0] * curvature[1][1]) - (both * both);
  const auto move = [&](float& weight, double change) {
    const float before = weight;
    weight = std::max(static_cast<float>(weight - (stride * change / determinant)), least_slope);
    return weight - before;
  };
  const float linear =
      move(from.mix.linear, (curvature[1][1] * gradient[0]) - (both * gradient[1]));
  const float network =
      move(from.mix.network, (curvature[0][0] * gradient[1]) - (both * gradient[0]));
  for (std::size_t label = 0; label < slopes.size(); ++label) {
    const auto& [first, second] = slopes[label];
    from.biases[label] -= static_cast<float>(
        ((stride * first[2]) + (second[2][0] * linear) + (second[2][1] * network)) / second[2][2]);
  }
  return from;
}

float best_threshold(std::vector<std::pair<float, bool>> scored) {
  const auto positives =
      static_cast<std::size_t>(std::ranges::count(scored, true, &std::pair<float, bool>::second));
  if (positives < enough_positives) return 0.5F;
  std::ranges::sort(scored, std::greater());
  double hits = 0;
  double best_f1 = 0;
  for (std::size_t taken = 1; taken <= scored.size(); ++taken) {
    hits += scored[taken - 1].second ? 1 : 0;
    best_f1 = std::max(best_f1, 2 * hits / static_cast<double>(taken + positives));
  }
  // For calibrated scores the best threshold is half of the best F1 (Lipton, Elkan and
  // Narayanaswamy, 2014), which varies far less with the sample than the score at that F1 does.
  return static_cast<float>(best_f1 / 2);
}

}  // namespace

Calibration calibrate_each_label(std::span<const HeldOut> answers) {
  Calibration best{.mix = {0.5F, 0.5F},
                   .biases = std::vector<float>(answers.front().linear.size())};
  std::vector<LabelSlope> slopes = slopes_at(answers, best);
  double stride = 1;
  for (int step = 0; step < platt_steps; ++step) {
    Calibration next = stepped(best, slopes, stride);
    std::vector<LabelSlope> next_slopes = slopes_at(answers, next);
    const double gain = best.loss - next.loss;
    if (std::abs(gain) < 1e-6) break;
    stride = gain > 0 ? 1 : stride / 2;
    if (!(gain > 0)) continue;
    best = std::move(next);
    slopes = std::move(next_slopes);
  }
  return best;
}

std::vector<float> label_thresholds(std::span<const HeldOut> answers,
                                    const Calibration& calibration, std::size_t labels) {
  std::vector<std::vector<std::pair<float, bool>>> scored(labels);
  for (const HeldOut& answer : answers) {
    const Scores scores = calibration.scores_of(answer);
    for (std::uint32_t label = 0; label < labels; ++label)
      scored[label].emplace_back(scores[label], is_among(label, answer.example->labels));
  }
  std::vector<float> thresholds(labels);
  std::ranges::transform(scored, thresholds.begin(), best_threshold);
  return thresholds;
}

}  // namespace webkind
