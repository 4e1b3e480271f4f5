#include "train/validation/calibration.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/strings.h"
#include "nn/layers.h"

namespace webkind {
namespace {

/// Above zero, so that even a model without skill prefers a label for some reason.
constexpr double least_weight = 0.02;
constexpr int newton_steps = 30;

struct Verdict {
  float score = 0;
  bool is_right = false;
  float weight = 0;
};

Verdict judge(const HeldOut& answer, const Scores& scores) {
  const auto best = static_cast<std::uint32_t>(std::ranges::max_element(scores) - scores.begin());
  return {scores[best], is_among(best, answer.example->labels), answer.example->weight};
}

/// A mix, and the first two derivatives of its loss.
struct Slope {
  Calibration at;
  std::array<double, 2> gradient{};
  /// The Hessian's entries: by the linear weight twice, by both weights, and by the network's
  /// twice.
  std::array<double, 3> curvature{1e-6, 0, 1e-6};
};

Slope slope_at(std::span<const HeldOut> answers, Mix mix) {
  Slope slope{.at = {.mix = mix}};
  double total_weight = 0;
  for (const HeldOut& answer : answers) total_weight += answer.example->weight;
  // Label smoothing, as if one answer had been wrong: a few right ones must not make a model
  // certain.
  const double doubt = 1 / static_cast<double>(answers.size() + 1);
  for (const HeldOut& answer : answers) {
    const Scores scores = slope.at.scores_of(answer);
    const auto& labels = answer.example->labels;
    const double weight = answer.example->weight / total_weight;
    std::array<double, 2> means{};
    for (std::uint32_t label = 0; label < scores.size(); ++label) {
      const double target =
          (doubt / static_cast<double>(scores.size())) +
          (is_among(label, labels) ? (1 - doubt) / static_cast<double>(labels.size()) : 0);
      const double score = scores[label];
      const double linear = answer.linear[label];
      const double network = answer.network[label];
      slope.at.loss -= weight * target * std::log(std::max(score, 1e-37));
      slope.gradient[0] += weight * (score - target) * linear;
      slope.gradient[1] += weight * (score - target) * network;
      slope.curvature[0] += weight * score * linear * linear;
      slope.curvature[1] += weight * score * linear * network;
      slope.curvature[2] += weight * score * network * network;
      means = {means[0] + (score * linear), means[1] + (score * network)};
    }
    slope.curvature[0] -= weight * means[0] * means[0];
    slope.curvature[1] -= weight * means[0] * means[1];
    slope.curvature[2] -= weight * means[1] * means[1];
    if (judge(answer, scores).is_right) slope.at.accuracy += weight;
  }
  return slope;
}

/// Newton's step, with a weight held where it presses against its lower bound.
std::array<double, 2> newton_step(const Slope& slope) {
  const auto [linear, both, network] = slope.curvature;
  const auto [by_linear, by_network] = slope.gradient;
  const auto is_held = [](float weight, double gradient) {
    return weight <= static_cast<float>(least_weight) && gradient > 0;
  };
  if (is_held(slope.at.mix.linear, by_linear) || is_held(slope.at.mix.network, by_network)) {
    return {by_linear / linear, by_network / network};
  }
  const double determinant = (linear * network) - (both * both);
  return {((network * by_linear) - (both * by_network)) / determinant,
          ((linear * by_network) - (both * by_linear)) / determinant};
}

}  // namespace

Scores Calibration::scores_of(const HeldOut& answer, std::span<const float> prior_shift) const {
  Scores scores(answer.linear.size());
  for (std::size_t label = 0; label < scores.size(); ++label) {
    scores[label] = (mix.linear * answer.linear[label]) + (mix.network * answer.network[label]);
    if (!biases.empty()) scores[label] += biases[label];
    if (!prior_shift.empty()) scores[label] += prior_shift[label];
  }
  LabelSpace{.is_exclusive = biases.empty()}.normalise(scores);
  return scores;
}

Calibration calibrate(std::span<const HeldOut> answers) {
  Slope best = slope_at(answers, {0.5F, 0.5F});
  double stride = 1;
  for (int step = 0; step < newton_steps; ++step) {
    const auto [linear, network] = newton_step(best);
    const auto moved = [&](float weight, double change) {
      return static_cast<float>(std::max(weight - (stride * change), least_weight));
    };
    const Slope next =
        slope_at(answers, {moved(best.at.mix.linear, linear), moved(best.at.mix.network, network)});
    const double gain = best.at.loss - next.at.loss;
    if (std::abs(gain) < 1e-7) break;
    if (gain > 0) best = next;
    stride = gain > 0 ? 1 : stride / 2;
  }
  return best.at;
}

float sure_threshold(std::span<const HeldOut> answers, const Calibration& calibration,
                     double accuracy, std::span<const float> prior_shift) {
  std::vector<Verdict> verdicts;
  for (const HeldOut& answer : answers) {
    verdicts.push_back(judge(answer, calibration.scores_of(answer, prior_shift)));
    if (!prior_shift.empty())
      verdicts.back().weight *= std::exp(prior_shift[answer.example->labels.front()]);
  }
  std::ranges::sort(verdicts, std::greater(), &Verdict::score);
  // However good the model is on the whole, a toss-up is not sure.
  const float least = answers.front().linear.size() == 2 ? 0.65F : 0.5F;
  // A few lucky answers at the top prove nothing.
  constexpr std::size_t enough_answers = 10;
  float threshold = never_sure;
  double right = 0;
  double all = 0;
  for (std::size_t i = 0; i < verdicts.size() && verdicts[i].score >= least; ++i) {
    all += verdicts[i].weight;
    right += verdicts[i].is_right ? verdicts[i].weight : 0;
    const float next = i + 1 < verdicts.size() ? verdicts[i + 1].score : 0;
    if (next == verdicts[i].score || i + 1 < std::min(enough_answers, verdicts.size()) ||
        right < accuracy * all)
      continue;
    // Where no answer scored between the two, a calibrated score of `accuracy` is enough.
    const auto calibrated = std::max(static_cast<float>(accuracy), least);
    threshold = next < calibrated ? std::min(verdicts[i].score, calibrated) : verdicts[i].score;
  }
  return threshold;
}

}  // namespace webkind
