#include "nn/kernels.h"

#include <array>

#include "nn/matrix.h"

// Tiles are arrays of vectors, which the targets of scalable width do not allow.
#define HWY_DISABLED_TARGETS (HWY_ALL_SVE | HWY_RVV)
#define HWY_COMPILE_ALL_ATTAINABLE
#define HWY_TARGET_INCLUDE "nn/kernels.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace webkind::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, lane_block>;
using Vector = hn::Vec<Floats>;
constexpr Floats floats;
constexpr std::size_t lanes = hn::MaxLanes(floats);
constexpr std::size_t vectors_per_block = lane_block / lanes;

/// lane_block floats in registers.
struct Block {
  Vector parts[vectors_per_block];  // NOLINT(modernize-avoid-c-arrays): std::array drops alignment

  HWY_INLINE void load(const float* from) {
    for (std::size_t i = 0; i < vectors_per_block; ++i)
      parts[i] = hn::LoadU(floats, from + (i * lanes));
  }
  HWY_INLINE void store(float* to) const {
    for (std::size_t i = 0; i < vectors_per_block; ++i)
      hn::StoreU(parts[i], floats, to + (i * lanes));
  }
  HWY_INLINE void add_scaled(const Block& other, float scale) {
    for (std::size_t i = 0; i < vectors_per_block; ++i) {
      parts[i] = hn::MulAdd(other.parts[i], hn::Set(floats, scale), parts[i]);
    }
  }
  HWY_INLINE void widen(const std::int8_t* from) {
    const hn::Rebind<std::int8_t, Floats> bytes;
    const hn::Rebind<std::int32_t, Floats> integers;
    for (std::size_t i = 0; i < vectors_per_block; ++i) {
      parts[i] =
          hn::ConvertTo(floats, hn::PromoteTo(integers, hn::LoadU(bytes, from + (i * lanes))));
    }
  }
};

void add_rows(std::span<const ScaledRow> rows, std::size_t width, float* sum) {
  for (std::size_t column = 0; column < width; column += lane_block) {
    Block total;
    total.load(sum + column);
    for (const ScaledRow& row : rows) {
      Block values;
      values.widen(row.values + column);
      total.add_scaled(values, row.scale);
    }
    total.store(sum + column);
  }
}

template <std::size_t tile_rows>
HWY_INLINE void multiply_tile(const Product& product, std::size_t row, std::size_t column,
                              float* output) {
  std::array<Block, tile_rows> totals;
  for (Block& total : totals) total.load(product.bias + column);
  const float* weights = product.weights + (column * product.depth);
  const float* input = product.input + (row * product.input_stride);
  for (std::size_t k = 0; k < product.depth; ++k) {
    Block block;
    block.load(weights + (k * lane_block));
    for (std::size_t i = 0; i < tile_rows; ++i) {
      totals[i].add_scaled(block, input[(i * product.input_stride) + k]);
    }
  }
  for (std::size_t i = 0; i < tile_rows; ++i) {
    totals[i].store(output + ((row + i) * product.width) + column);
  }
}

void multiply(const Product& product, float* output) {
  // Six rows of AVX2 totals, the weights and one input fill its sixteen registers.
  constexpr std::size_t tile_rows = lanes >= 8 ? 6 : 2;
  for (std::size_t column = 0; column < product.width; column += lane_block) {
    std::size_t row = 0;
    for (; row + tile_rows <= product.rows; row += tile_rows) {
      multiply_tile<tile_rows>(product, row, column, output);
    }
    for (; row + 2 <= product.rows; row += 2) multiply_tile<2>(product, row, column, output);
    if (row < product.rows) multiply_tile<1>(product, row, column, output);
  }
}

void add(const float* values, std::size_t width, float* sum) {
  for (std::size_t i = 0; i < width; i += lanes) {
    hn::StoreU(hn::Add(hn::LoadU(floats, values + i), hn::LoadU(floats, sum + i)), floats, sum + i);
  }
}

void relu(float* values, std::size_t width) {
  for (std::size_t i = 0; i < width; i += lanes) {
    hn::StoreU(hn::ZeroIfNegative(hn::LoadU(floats, values + i)), floats, values + i);
  }
}

void pool_rectified(const float* rows, std::size_t count, std::size_t width, float* largest,
                    float* mean) {
  const Vector share = hn::Set(floats, 1 / static_cast<float>(count));
  for (std::size_t i = 0; i < width; i += lanes) {
    Vector most = hn::Zero(floats);
    Vector total = hn::Zero(floats);
    for (std::size_t row = 0; row < count; ++row) {
      const Vector value = hn::ZeroIfNegative(hn::LoadU(floats, rows + (row * width) + i));
      most = hn::Max(most, value);
      total = hn::Add(total, value);
    }
    hn::StoreU(most, floats, largest + i);
    if (mean != nullptr) hn::StoreU(hn::Mul(total, share), floats, mean + i);
  }
}

void pool_largest(const float* rows, std::size_t count, std::size_t width, float* largest) {
  for (std::size_t i = 0; i < width; i += lanes) {
    Vector most = hn::LoadU(floats, rows + i);
    for (std::size_t row = 1; row < count; ++row) {
      most = hn::Max(most, hn::LoadU(floats, rows + (row * width) + i));
    }
    hn::StoreU(most, floats, largest + i);
  }
}

HWY_INLINE Vector sigmoid(Vector x) {
  const Vector one = hn::Set(floats, 1);
  const Vector bounded = hn::Clamp(x, hn::Set(floats, -30), hn::Set(floats, 30));
  return hn::Div(one, hn::Add(one, hn::Exp(floats, hn::Neg(bounded))));
}

HWY_INLINE Vector hyperbolic_tangent(Vector x) {
  return hn::MulSub(sigmoid(hn::Add(x, x)), hn::Set(floats, 2), hn::Set(floats, 1));
}

void gru_step(const float* from_input, const float* from_state, std::size_t width, float* state) {
  for (std::size_t i = 0; i < width; i += lanes) {
    const float* x = from_input + i;
    const float* h = from_state + i;
    const Vector reset = sigmoid(hn::Add(hn::LoadU(floats, x), hn::LoadU(floats, h)));
    const Vector update =
        sigmoid(hn::Add(hn::LoadU(floats, x + width), hn::LoadU(floats, h + width)));
    const Vector fresh = hyperbolic_tangent(
        hn::MulAdd(reset, hn::LoadU(floats, h + (2 * width)), hn::LoadU(floats, x + (2 * width))));
    hn::StoreU(hn::MulAdd(update, hn::Sub(hn::LoadU(floats, state + i), fresh), fresh), floats,
               state + i);
  }
}

void lstm_step(const float* from_input, const float* from_state, std::size_t width, float* memory,
               float* state) {
  for (std::size_t i = 0; i < width; i += lanes) {
    const auto gate = [&](std::size_t number) HWY_ATTR {
      const std::size_t at = (number * width) + i;
      return hn::Add(hn::LoadU(floats, from_input + at), hn::LoadU(floats, from_state + at));
    };
    const Vector kept = hn::Mul(sigmoid(gate(1)), hn::LoadU(floats, memory + i));
    const Vector cell = hn::MulAdd(sigmoid(gate(0)), hyperbolic_tangent(gate(2)), kept);
    hn::StoreU(cell, floats, memory + i);
    hn::StoreU(hn::Mul(sigmoid(gate(3)), hyperbolic_tangent(cell)), floats, state + i);
  }
}

void tanh(float* values, std::size_t width) {
  for (std::size_t i = 0; i < width; i += lanes) {
    hn::StoreU(hyperbolic_tangent(hn::LoadU(floats, values + i)), floats, values + i);
  }
}

}  // namespace
}  // namespace webkind::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace webkind::kernels {

HWY_EXPORT(add_rows);
HWY_EXPORT(multiply);
HWY_EXPORT(add);
HWY_EXPORT(relu);
HWY_EXPORT(pool_rectified);
HWY_EXPORT(pool_largest);
HWY_EXPORT(gru_step);
HWY_EXPORT(lstm_step);
HWY_EXPORT(tanh);

void add_rows(std::span<const ScaledRow> rows, std::size_t width, float* sum) {
  HWY_DYNAMIC_DISPATCH(add_rows)(rows, width, sum);
}

void multiply(const Product& product, float* output) {
  HWY_DYNAMIC_DISPATCH(multiply)(product, output);
}

void add(const float* values, std::size_t width, float* sum) {
  HWY_DYNAMIC_DISPATCH(add)(values, width, sum);
}

void relu(float* values, std::size_t width) { HWY_DYNAMIC_DISPATCH(relu)(values, width); }

void pool_rectified(const float* rows, std::size_t count, std::size_t width, float* largest,
                    float* mean) {
  HWY_DYNAMIC_DISPATCH(pool_rectified)(rows, count, width, largest, mean);
}

void pool_largest(const float* rows, std::size_t count, std::size_t width, float* largest) {
  HWY_DYNAMIC_DISPATCH(pool_largest)(rows, count, width, largest);
}

void gru_step(const float* from_input, const float* from_state, std::size_t width, float* state) {
  HWY_DYNAMIC_DISPATCH(gru_step)(from_input, from_state, width, state);
}

void lstm_step(const float* from_input, const float* from_state, std::size_t width, float* memory,
               float* state) {
  HWY_DYNAMIC_DISPATCH(lstm_step)(from_input, from_state, width, memory, state);
}

void tanh(float* values, std::size_t width) { HWY_DYNAMIC_DISPATCH(tanh)(values, width); }

}  // namespace webkind::kernels
#endif
