#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

/// SIMD loops, compiled for each instruction set and chosen at run time.
/// Every `width` is a multiple of lane_block.
namespace webkind::kernels {

struct ScaledRow {
  const std::int8_t* values;
  float scale;
};

/// sum += each row times its scale.
void add_rows(std::span<const ScaledRow> rows, std::size_t width, float* sum);

struct Product {
  const float* input;
  std::size_t input_stride;
  std::size_t rows;
  std::size_t depth;
  /// Blocks of lane_block columns, each `depth` rows deep, so that a block is read in one sweep.
  const float* weights;
  const float* bias;
  std::size_t width;
};

/// output = input times weights, plus bias.
void multiply(const Product& product, float* output);

/// sum += values.
void add(const float* values, std::size_t width, float* sum);
void relu(float* values, std::size_t width);
void tanh(float* values, std::size_t width);

/// The largest and the mean of each column of `count` rows, after ReLU. `mean` may be null.
void pool_rectified(const float* rows, std::size_t count, std::size_t width, float* largest,
                    float* mean);

/// The largest of each column of `count` rows.
void pool_largest(const float* rows, std::size_t count, std::size_t width, float* largest);

/// One step of a GRU as PyTorch defines it. Both projections hold the reset, update and new
/// gates one after the other, each `width` long.
void gru_step(const float* from_input, const float* from_state, std::size_t width, float* state);

/// One step of an LSTM as PyTorch defines it, with the input, forget, cell and output gates.
void lstm_step(const float* from_input, const float* from_state, std::size_t width, float* memory,
               float* state);

}  // namespace webkind::kernels
