#include "eval/metrics.h"

#include "support/support.h"

namespace webkind {
namespace {

Evaluation five_items() {
  const auto model = std::make_shared<const ModelInfo>(ModelInfo{.labels = {"A", "B"}});
  const auto says = [&](float a) {
    const float score = std::max(a, 1 - a);
    return Prediction{model, a > 0.5 ? "A" : "B", score, score > 0.8, {a, 1 - a}};
  };
  const std::vector<Outcome> outcomes{{{"A"}, says(0.95F)},
                                      {{"A"}, says(0.35F)},
                                      {{"B"}, says(0.75F)},
                                      {{"C", "B"}, says(0.05F)},
                                      {{"B"}, {}}};
  return measure(*model, outcomes);
}

TEST(Metrics, CountAnyRightLabelAndNoAnswerAsWrong) {
  const Evaluation evaluation = five_items();
  EXPECT_DOUBLE_EQ(evaluation.accuracy, 0.4);
  EXPECT_EQ(evaluation.unanswered, 1);
  EXPECT_THAT(evaluation.confusion, ElementsAre(ElementsAre(1, 1), ElementsAre(1, 1)));
  EXPECT_DOUBLE_EQ(evaluation.classes[1].precision, 0.5);
  EXPECT_DOUBLE_EQ(evaluation.classes[1].recall, 1.0 / 3);
  EXPECT_DOUBLE_EQ(evaluation.classes[1].f1, 0.4);
  EXPECT_EQ(evaluation.auc, 0.75);
}

TEST(Metrics, MeasureCalibrationAndCoverage) {
  const Evaluation evaluation = five_items();
  EXPECT_NEAR(evaluation.calibration_error, (0.05 + 0.05 + 0.65 + 0.75) / 4, 1e-6);
  EXPECT_DOUBLE_EQ(evaluation.sure_coverage, 0.4);
  EXPECT_DOUBLE_EQ(evaluation.sure_accuracy, 1);
  EXPECT_DOUBLE_EQ(evaluation.coverage[2].coverage, 0.6);
  EXPECT_DOUBLE_EQ(evaluation.coverage[2].accuracy, 2.0 / 3);
}

TEST(Metrics, RestatePrecisionByBayesRule) {
  Evaluation evaluation = five_items();
  restate_precision(evaluation, 0, 0.01);
  EXPECT_NEAR(evaluation.classes[0].precision_at_prevalence.value_or(0), 0.005 / (0.005 + 0.33),
              1e-9);
}

TEST(Metrics, AucEqualsACountOfPairs) {
  Random random(1);
  std::vector<Ranked> items(200);
  for (Ranked& item : items) item = {static_cast<float>(random.below(20)), random.below(3) == 0};
  double wins = 0;
  double pairs = 0;
  for (const Ranked& positive : items) {
    for (const Ranked& negative : items) {
      if (!positive.is_positive || negative.is_positive) continue;
      ++pairs;
      wins += (positive.score > negative.score ? 0.5 : 0) +
              (positive.score >= negative.score ? 0.5 : 0);
    }
  }
  EXPECT_DOUBLE_EQ(area_under_curve(items).value_or(0), wins / pairs);
}

}  // namespace
}  // namespace webkind
