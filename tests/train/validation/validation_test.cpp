#include <array>
#include <cmath>

#include "support/support.h"
#include "train/validation/calibration.h"
#include "train/validation/fitting.h"

namespace webkind {
namespace {

/// Answers whose true log-odds are 2 times the linear part's, while the network says noise.
std::vector<HeldOut> noisy_answers(std::vector<Example>& examples) {
  Random random(2);
  std::vector<HeldOut> answers;
  for (Example& example : examples) {
    const float margin = random.between(-2, 2);
    example.labels = {random.between(0, 1) < 1 / (1 + std::exp(-2 * margin)) ? 0U : 1U};
    answers.push_back({&example, {margin, 0}, {random.between(-3, 3), 0}});
  }
  return answers;
}

TEST(Calibration, FindsTheTrueWeightsAndTheThreshold) {
  std::vector<Example> examples(20000);
  const auto answers = noisy_answers(examples);
  const Mix mix = calibrate(answers).mix;
  EXPECT_NEAR(mix.linear, 2, 0.1);
  EXPECT_LT(mix.network, 0.05);
  // Log-odds are even from 0 to 4, and those from 2.2 up, a score of 0.9, are right 95% of the
  // time.
  EXPECT_NEAR(sure_threshold(answers, {mix}, 0.95), 0.9, 0.03);
}

TEST(Calibration, TheThresholdIsFittedForTheSharesInUse) {
  // Unshifted, all these answers score 0.953, and 19 in 20 are right.
  const std::array<Example, 2> examples{Example{.labels = {0}}, Example{.labels = {1}}};
  std::vector<HeldOut> answers(19, {&examples.front(), {3, 0}, {0, 0}});
  answers.push_back({&examples.back(), {3, 0}, {0, 0}});
  const auto threshold = [&](float shift) {
    return sure_threshold(answers, {.mix = {1, 0}}, 0.9, std::array{-shift, shift});
  };
  EXPECT_EQ(threshold(0), 0.9F);
  // With the first label e times rarer, 19 in 21.7 are right.
  EXPECT_EQ(threshold(0.5F), never_sure);
  // With it e times commoner, log-odds of 1 become 2, a score of 0.881.
  for (HeldOut& answer : answers) answer.linear = {1, 0};
  EXPECT_NEAR(threshold(-0.5F), 0.881, 0.001);
}

/// Gives the threshold for groups of ten answers, each with its log-odds and how many are right.
float threshold_of(const std::vector<std::pair<float, int>>& groups) {
  const Example first{.labels = {0}};
  const Example second{.labels = {1}};
  std::vector<HeldOut> answers;
  for (const auto& [log_odds, right] : groups) {
    for (int i = 0; i < 10; ++i)
      answers.push_back({i < right ? &first : &second, {log_odds, 0}, {0, 0}});
  }
  return sure_threshold(answers, {.mix = {1, 0}}, 0.9);
}

TEST(Calibration, TheThresholdRisesAsFarAsNeededUpToNever) {
  // Log-odds of 3 and 5 are scores of 0.953 and 0.993.
  EXPECT_NEAR(threshold_of({{5, 10}, {3, 6}}), 0.993, 0.001);
  EXPECT_EQ(threshold_of({{5, 8}, {3, 6}}), never_sure);
  EXPECT_EQ(threshold_of({{5, 10}, {3, 10}}), 0.9F);
  EXPECT_NEAR(threshold_of({{5, 10}, {1, 9}}), 0.731, 0.001);
}

/// Is right about ever more examples up to its third epoch, and then about fewer.
class PeakingLearner final : public Learner {
 public:
  void train_epoch(const std::function<void(double)>& /*on_fraction*/) override { ++epoch_; }
  Matrix logits(const Selection& examples) override {
    Matrix logits(examples.size(), 2);
    const auto wrong = 1 + static_cast<std::size_t>(std::abs(epoch_ - 3));
    for (std::size_t i = 0; i < examples.size(); ++i) logits[i][i < wrong ? 1 : 0] = 1;
    return logits;
  }
  void store(Tensors& tensors) override {
    tensors["epoch"] = Tensor::of_text(std::to_string(epoch_));
  }
  [[nodiscard]] int epoch() const { return epoch_; }

 private:
  int epoch_ = 0;
};

TEST(EarlyStopping, KeepsTheBestEpochAndStopsWhenPatienceEnds) {
  const Example example{.labels = {0}};
  std::vector<HeldOut> held_out(20, {&example, {0, 0}, {0, 0}});
  PeakingLearner learner;
  Tensors tensors;
  EXPECT_EQ(fit_with_early_stopping(learner, {"", 50, 2}, &HeldOut::network, held_out, &tensors),
            3);
  EXPECT_EQ(learner.epoch(), 5);
  EXPECT_EQ(tensors["epoch"].bytes, "3");
  EXPECT_NEAR(calibrate(held_out).accuracy, 0.95, 1e-6);
}

}  // namespace
}  // namespace webkind
