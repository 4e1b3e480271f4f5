#include "nn/layers.h"

#include <hwy/targets.h>

#include <cmath>
#include <numbers>

#include "nn/kernels.h"
#include "support/support.h"

namespace webkind {
namespace {

/// Runs each test on every instruction set that this processor has.
class Kernels : public testing::TestWithParam<std::int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

Matrix random_matrix(Random& random, std::size_t rows, std::size_t width, float bound = 1) {
  Matrix matrix(rows, width);
  for (std::size_t row = 0; row < rows; ++row) {
    for (float& value : matrix[row]) value = random.between(-bound, bound);
  }
  return matrix;
}

TEST_P(Kernels, DenseLayerEqualsThePlainSum) {
  Random random(1);
  for (int round = 0; round < 40; ++round) {
    const Matrix input = random_matrix(random, 1 + random.below(14), 1 + random.below(70));
    const Matrix bias = random_matrix(random, 1, 1 + random.below(70));
    const Matrix weights = random_matrix(random, 1, bias.width() * input.width());
    const Tensors tensors{{"d.weight", Tensor::of(std::vector(weights[0].begin(), weights[0].end()),
                                                  {bias.width(), input.width()})},
                          {"d.bias", Tensor::of(std::vector(bias[0].begin(), bias[0].end()))}};
    const Matrix output = Dense(tensors, "d", input.width(), bias.width()).apply(input);
    for (std::size_t row = 0; row < input.rows(); ++row) {
      for (std::size_t column = 0; column < bias.width(); ++column) {
        float sum = bias[0][column];
        for (std::size_t i = 0; i < input.width(); ++i)
          sum += input[row][i] * weights[0][(column * input.width()) + i];
        ASSERT_NEAR(output[row][column], sum, 2e-3);
      }
    }
  }
}

TEST_P(Kernels, DenseLayerCannotOverflow) {
  Matrix alike(2, 4096);
  std::ranges::fill(alike[0], 1e6F);
  alike[1][7] = -3;
  const Matrix output = Dense(alike, std::vector<float>(2)).apply(alike);
  EXPECT_NEAR(output[0][0] / 4096e12, 1, 1e-3);
  EXPECT_NEAR(output[1][1], 9, 1e-3);
}

TEST_P(Kernels, SoftmaxAndGeluEqualTheirDefinitions) {
  Random random(5);
  for (int round = 0; round < 40; ++round) {
    const Matrix values = random_matrix(random, 1, 1 + random.below(70), 12);
    Matrix shares = values;
    Matrix plain = values;
    Matrix gated = values;
    kernels::softmax(shares.data(), shares.width());
    softmax(plain[0]);
    kernels::gelu(gated.data(), gated.stride());
    for (std::size_t i = 0; i < values.width(); ++i) {
      const float x = values[0][i];
      ASSERT_NEAR(shares[0][i], plain[0][i], 2e-5 * plain[0][i]);
      ASSERT_NEAR(gated[0][i], x * std::erfc(-x / std::numbers::sqrt2) / 2, 1e-4);
    }
  }
}

std::vector<std::int8_t> random_bytes(Random& random, std::size_t count) {
  std::vector<std::int8_t> bytes(count);
  for (std::int8_t& byte : bytes) byte = static_cast<std::int8_t>(random.below(256));
  return bytes;
}

TEST_P(Kernels, ManyRowsAddUpInIntegersAsInFloats) {
  Random random(3);
  for (int round = 0; round < 60; ++round) {
    const std::size_t width = lane_block * (1 + random.below(20));
    const auto table = random_bytes(random, 50 * width);
    std::vector<kernels::ScaledRow> rows(random.below(200));
    for (auto& row : rows) row = {&table[random.below(50) * width], random.between(-0.01F, 0.01F)};
    Matrix sums(2, width);
    kernels::add_rows(rows, width, sums.data(0));
    kernels::add_many_rows(rows, width, sums.data(1));
    for (std::size_t i = 0; i < width; ++i) ASSERT_NEAR(sums[0][i], sums[1][i], 1e-3);
  }
}

TEST_P(Kernels, ManyRowsCannotOverflow) {
  const std::vector<std::int8_t> row(lane_block, INT8_MIN);
  Matrix sum(1, lane_block);
  kernels::add_many_rows(std::vector<kernels::ScaledRow>(5000, {row.data(), 1}), lane_block,
                         sum.data());
  EXPECT_NEAR(sum[0][0], 5000 * INT8_MIN, 20);
}

TEST_P(Kernels, FeaturesAddUpByTheirFactors) {
  Random random(4);
  std::vector<kernels::FeatureTable::Factors> factors(256);
  for (auto& each : factors) each = {random.between(0, 0.01F), random.between(0, 1)};
  for (std::size_t columns = 1; columns < 70; ++columns) {
    const auto table = random_bytes(random, (50 * (columns + 1)) + lane_block);
    std::vector<WeightedRow> features(random.below(90));
    std::vector<float> sums(columns);
    float squares = 0;
    for (WeightedRow& feature : features) {
      feature = {static_cast<std::uint32_t>(random.below(50)), random.between(0, 1)};
      const std::int8_t* row = &table[feature.row * (columns + 1)];
      const auto [of_weights, of_length] = factors[static_cast<std::uint8_t>(row[columns])];
      squares += std::pow(feature.weight * of_length, 2.0F);
      for (std::size_t i = 0; i < columns; ++i)
        sums[i] += feature.weight * of_weights * static_cast<float>(row[i]);
    }
    Matrix sum(1, columns);
    ASSERT_NEAR(kernels::sum_features({table.data(), columns, factors.data()}, features, features,
                                      sum.data()),
                squares, 1e-3);
    for (std::size_t i = 0; i < columns; ++i) ASSERT_NEAR(sum[0][i], sums[i], 1e-3);
  }
}

TEST_P(Kernels, WeightsAreDampedAndScaledBesideTheirRows) {
  std::vector<WeightedRow> rows(2 * lane_block);
  float squares = 0;
  for (std::uint32_t i = 0; i < rows.size(); ++i) {
    rows[i] = {UINT32_MAX - i, static_cast<float>(i)};
    squares += std::pow(std::log1p(rows[i].weight), 2.0F);
  }
  kernels::damp_weights(rows);
  kernels::scale_weights(rows, 3);
  for (std::uint32_t i = 0; i < rows.size(); ++i) {
    EXPECT_EQ(rows[i].row, UINT32_MAX - i);
    EXPECT_NEAR(rows[i].weight, 3 * std::log1p(i) / std::sqrt(squares), 1e-5);
  }
}

TEST_P(Kernels, TableRowsAddUpWithinTheirRounding) {
  Random random(2);
  for (int round = 0; round < 40; ++round) {
    const Matrix values = random_matrix(random, 50, 1 + random.below(150));
    Tensors tensors;
    RowTable::store(values, "t", tensors);
    std::vector<WeightedRow> rows(random.below(70));
    for (auto& row : rows)
      row = {static_cast<std::uint32_t>(random.below(50)), random.between(0, 1)};
    Matrix sum(1, values.width());
    RowTable(tensors, "t").add_rows(rows, sum.data());
    for (std::size_t column = 0; column < values.width(); ++column) {
      float exact = 0;
      for (const auto [row, weight] : rows) exact += weight * values[row][column];
      ASSERT_NEAR(sum[0][column], exact, static_cast<double>(rows.size()) / 254);
    }
  }
}

TEST_P(Kernels, GruStepFollowsItsEquationsEvenWhenSaturated) {
  Random random(3);
  constexpr std::size_t width = 32;
  for (const float bound : {0.1F, 3.0F, 500.0F}) {
    const Matrix gates = random_matrix(random, 2, 3 * width, bound);
    const Matrix before = random_matrix(random, 1, width);
    Matrix state = before;
    kernels::gru_step(gates.data(0), gates.data(1), width, state.data());
    const auto gate = [&](std::size_t i) { return 1 / (1 + std::exp(-gates[0][i] - gates[1][i])); };
    for (std::size_t i = 0; i < width; ++i) {
      const float fresh =
          std::tanh(gates[0][(2 * width) + i] + (gate(i) * gates[1][(2 * width) + i]));
      ASSERT_NEAR(state[0][i], std::lerp(fresh, before[0][i], gate(width + i)), 1e-4);
    }
  }
}

TEST_P(Kernels, LstmStepFollowsItsEquationsEvenWhenSaturated) {
  Random random(4);
  constexpr std::size_t width = 32;
  for (const float bound : {0.1F, 3.0F, 500.0F}) {
    const Matrix gates = random_matrix(random, 2, 4 * width, bound);
    const Matrix before = random_matrix(random, 1, width);
    Matrix memory = before;
    Matrix state(1, width);
    kernels::lstm_step(gates.data(0), gates.data(1), width, memory.data(), state.data());
    for (std::size_t i = 0; i < width; ++i) {
      const auto sum = [&](std::size_t n) {
        return gates[0][(n * width) + i] + gates[1][(n * width) + i];
      };
      const auto gate = [&](std::size_t n) { return 1 / (1 + std::exp(-sum(n))); };
      const float cell = (gate(1) * before[0][i]) + (gate(0) * std::tanh(sum(2)));
      ASSERT_NEAR(memory[0][i], cell, 1e-4);
      ASSERT_NEAR(state[0][i], gate(3) * std::tanh(cell), 1e-4);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Targets, Kernels, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& target) {
                           return std::string(hwy::TargetName(target.param));
                         });

}  // namespace
}  // namespace webkind
