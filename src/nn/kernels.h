#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "nn/input.h"

/// SIMD loops, compiled for each instruction set and chosen at run time.
/// Every `width` is a multiple of lane_block.
namespace webkind::kernels {

struct ScaledRow {
  const std::int8_t* values;
  float scale;
};

/// sum += each row times its scale.
void add_rows(std::span<const ScaledRow> rows, std::size_t width, float* sum);

/// The same for many rows. It takes two at a time in integers, which is twice as fast, and so
/// rounds each scale to 16 bits of the largest.
void add_many_rows(std::span<const ScaledRow> rows, std::size_t width, float* sum);

/// Rows of `columns` weights, each followed by a byte that stands for two factors. At least a
/// lane_block of bytes follows the last row.
struct FeatureTable {
  struct Factors {
    float of_weights = 0;
    float of_length = 0;
  };

  const std::int8_t* rows;
  std::size_t columns;
  /// One for each value of the byte, as an unsigned number.
  const Factors* factors;
};

/// Sets the padded row `sum` to that of the features' rows, each times its weight and its factor.
/// Gives the sum of the squares of their lengths. It prefetches the first rows of `next` meanwhile.
float sum_features(const FeatureTable& table, std::span<const WeightedRow> features,
                   std::span<const WeightedRow> next, float* sum);

/// The next two take a multiple of lane_block of rows. This one replaces each weight with the
/// logarithm of one more than it, within two parts in a million.
void damp_weights(std::span<WeightedRow> rows);

/// Scales the weights to the norm `length`.
void scale_weights(std::span<WeightedRow> rows, float length);

float dot(std::span<const float> a, std::span<const float> b);

struct Product {
  const float* input;
  std::size_t input_stride;
  std::size_t rows;
  std::size_t depth;
  /// `depth` rows of `width`.
  const float* weights;
  std::size_t weight_stride;
  std::size_t width;
  std::size_t output_stride;
};

/// output = input times weights.
void multiply(const Product& product, float* output);

/// Rounds the first `count` of a padded row to 16 bits, and returns the step between two numbers.
/// The row gets the length INT16_MAX, so that no product of two such rows overflows 32 bits.
float round_row(const float* values, std::size_t count, std::int16_t* rounded);

/// Integer weights lie in panels of this many columns, so that each is read in one sweep.
inline constexpr std::size_t panel_width = 64;

/// Within a panel, the weights of two neighbouring inputs lie side by side.
constexpr std::size_t offset_of_weight(std::size_t column, std::size_t input, std::size_t depth) {
  return (column / panel_width * panel_width * depth) + (input / 2 * 2 * panel_width) +
         (column % panel_width * 2) + (input % 2);
}

struct IntegerProduct {
  const std::int16_t* input;
  const float* input_steps;
  std::size_t input_stride;
  std::size_t rows;
  /// Must be even.
  std::size_t depth;
  const std::int16_t* weights;
  const float* weight_steps;
  const float* bias;
  std::size_t width;
};

/// output = input times weights, plus bias.
void multiply_integers(const IntegerProduct& product, float* output);

/// Layer normalisation, with the 1e-6 of vision transformers added to the variance.
void normalise(const float* values, std::size_t width, const float* gains, const float* shifts,
               float* output);
/// Applies the softmax to the first `count` values of a padded row.
void softmax(float* values, std::size_t count);
void gelu(float* values, std::size_t width);

/// sum += values.
void add(const float* values, std::size_t width, float* sum);
void relu(float* values, std::size_t width);
void tanh(float* values, std::size_t width);

/// The largest and the mean of each column of `count` rows, after ReLU. `mean` may be null.
void pool_rectified(const float* rows, std::size_t count, std::size_t width, float* largest,
                    float* mean);

/// The largest of each column of `count` rows.
void pool_largest(const float* rows, std::size_t count, std::size_t width, float* largest);

inline constexpr std::size_t pooled_bytes = 32;

/// Sets `sums` to those of each column of these rows, which are `pooled_bytes` wide, and raises
/// `largest` to its largest value. The sums must fit.
void pool_bytes(std::span<const std::int8_t* const> rows, std::int16_t* sums,
                std::int16_t* largest);

/// One step of a GRU as PyTorch defines it. Both projections hold the reset, update and new
/// gates one after the other, each `width` long.
void gru_step(const float* from_input, const float* from_state, std::size_t width, float* state);

/// One step of an LSTM as PyTorch defines it, with the input, forget, cell and output gates.
void lstm_step(const float* from_input, const float* from_state, std::size_t width, float* memory,
               float* state);

}  // namespace webkind::kernels
