// This pass makes GCC keep each total of an integer tile twice, which halves the speed.
#if defined(__GNUC__) && !defined(__clang__) && !defined(HWY_TARGET_INCLUDE)
#pragma GCC optimize("no-tree-pre")
#endif

#include "nn/kernels.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <vector>

#include "nn/matrix.h"

// Tiles are arrays of vectors, which the targets of scalable width do not allow.
#define HWY_DISABLED_TARGETS (HWY_ALL_SVE | HWY_RVV)
#define HWY_COMPILE_ALL_ATTAINABLE
#define HWY_TARGET_INCLUDE "nn/kernels.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace webkind::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, lane_block>;
using Vector = hn::Vec<Floats>;
using Integers = hn::Rebind<std::int32_t, Floats>;
constexpr Floats floats;
constexpr Integers integers;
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
    for (std::size_t i = 0; i < vectors_per_block; ++i) {
      parts[i] =
          hn::ConvertTo(floats, hn::PromoteTo(integers, hn::LoadU(bytes, from + (i * lanes))));
    }
  }
};

/// Several blocks at once, since each sum must wait for the one before it.
template <std::size_t count>
HWY_INLINE void add_blocks(std::span<const ScaledRow> rows, std::size_t column, float* sum) {
  std::array<Block, count> totals;
  for (std::size_t i = 0; i < count; ++i) totals[i].load(sum + column + (i * lane_block));
  for (const ScaledRow& row : rows) {
    for (std::size_t i = 0; i < count; ++i) {
      Block values;
      values.widen(row.values + column + (i * lane_block));
      totals[i].add_scaled(values, row.scale);
    }
  }
  for (std::size_t i = 0; i < count; ++i) totals[i].store(sum + column + (i * lane_block));
}

/// One block has several sums instead, each of every fourth row.
HWY_INLINE void add_block(std::span<const ScaledRow> rows, std::size_t column, float* sum) {
  std::array<Block, 4> totals{};
  for (; rows.size() >= totals.size(); rows = rows.subspan(totals.size())) {
    for (std::size_t i = 0; i < totals.size(); ++i) {
      Block values;
      values.widen(rows[i].values + column);
      totals[i].add_scaled(values, rows[i].scale);
    }
  }
  Block total;
  total.load(sum + column);
  for (const Block& each : totals) total.add_scaled(each, 1);
  total.store(sum + column);
  add_blocks<1>(rows, column, sum);
}

void add_rows(std::span<const ScaledRow> rows, std::size_t width, float* sum) {
  std::size_t column = 0;
  for (; column + (4 * lane_block) <= width; column += 4 * lane_block)
    add_blocks<4>(rows, column, sum);
  for (; column + (2 * lane_block) <= width; column += 2 * lane_block)
    add_blocks<2>(rows, column, sum);
  if (column < width) add_block(rows, column, sum);
}

#if HWY_TARGET == HWY_SCALAR
void add_many_rows(std::span<const ScaledRow> rows, std::size_t width, float* sum) {
  HWY_NAMESPACE::add_rows(rows, width, sum);
}
#else
/// Two rows, and their scales as the halves of one number.
struct RowPair {
  const std::int8_t* first;
  const std::int8_t* second;
  std::uint32_t scales;
};

/// Few enough pairs that they stay in the first cache while their columns are swept, and that their
/// totals fit into 32 bits.
constexpr std::size_t pairs_of_part = 32;

struct PairedRows {
  /// Those of the next part follow.
  const RowPair* pairs;
  std::size_t count;
  /// A scale of 1 stands for this.
  float step;
};

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array drops alignment
/// Adds `vectors` times the lanes of `Halves` columns. Meanwhile it prefetches the line at which
/// they end in the next part's rows, and the first strip also the one at which they start.
template <class Halves, std::size_t vectors, bool is_first = false>
HWY_NOINLINE void add_pair_strip(const PairedRows& part, std::size_t column, float* sum) {
  constexpr Halves halves;
  constexpr hn::Rebind<std::int8_t, Halves> bytes;
  constexpr hn::Repartition<std::int32_t, Halves> wholes;
  constexpr std::size_t count = hn::MaxLanes(halves);
  hn::Vec<decltype(wholes)> totals[2 * vectors];
  HWY_UNROLL(8)
  for (auto& total : totals) total = hn::Zero(wholes);
  for (const RowPair& pair : std::span(part.pairs, part.count)) {
    const RowPair& next = (&pair)[pairs_of_part];
    if (is_first) {
      __builtin_prefetch(next.first);
      __builtin_prefetch(next.second);
    }
    __builtin_prefetch(next.first + column + (vectors * count) - 1);
    __builtin_prefetch(next.second + column + (vectors * count) - 1);
    const auto scales =
        hn::BitCast(halves, hn::Set(wholes, static_cast<std::int32_t>(pair.scales)));
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < vectors; ++i) {
      const auto a = hn::PromoteTo(halves, hn::LoadU(bytes, pair.first + column + (i * count)));
      const auto b = hn::PromoteTo(halves, hn::LoadU(bytes, pair.second + column + (i * count)));
      const auto lower = hn::WidenMulPairwiseAdd(wholes, hn::InterleaveLower(halves, a, b), scales);
      const auto upper = hn::WidenMulPairwiseAdd(wholes, hn::InterleaveUpper(halves, a, b), scales);
      totals[2 * i] = hn::Add(totals[2 * i], lower);
      totals[(2 * i) + 1] = hn::Add(totals[(2 * i) + 1], upper);
    }
  }
  // Interleaving works within blocks of eight columns, so each total has four of every eight.
  constexpr hn::RebindToFloat<decltype(wholes)> fractions;
  constexpr hn::FixedTag<float, 4> four;
  std::array<float, vectors * count> stored;
  HWY_UNROLL(8)
  for (std::size_t i = 0; i < 2 * vectors; ++i)
    hn::StoreU(hn::ConvertTo(fractions, totals[i]), fractions, &stored[i * count / 2]);
  const auto step = hn::Set(four, part.step);
  HWY_UNROLL(32)
  for (std::size_t at = 0; at < vectors * count; at += 4) {
    const std::size_t lane = at % count;
    const float* total = &stored[at - lane + (lane / 8 * 4) + (lane % 8 / 4 * count / 2)];
    hn::StoreU(hn::MulAdd(hn::LoadU(four, total), step, hn::LoadU(four, sum + column + at)), four,
               sum + column + at);
  }
}
// NOLINTEND(modernize-avoid-c-arrays)

void add_paired_rows(const PairedRows& part, std::size_t width, float* sum) {
  using Wide = hn::CappedTag<std::int16_t, 2 * lane_block>;
  using Narrow = hn::CappedTag<std::int16_t, lane_block>;
  constexpr std::size_t wide_vectors = std::min<std::size_t>(4, 64 / hn::MaxLanes(Wide()));
  constexpr std::size_t strip = wide_vectors * hn::MaxLanes(Wide());
  constexpr std::size_t narrow = hn::MaxLanes(Narrow());
  std::size_t column = 0;
  if (width >= strip) {
    add_pair_strip<Wide, wide_vectors, true>(part, 0, sum);
    for (column = strip; column + strip <= width; column += strip)
      add_pair_strip<Wide, wide_vectors>(part, column, sum);
  } else if (width >= 3 * narrow) {
    add_pair_strip<Narrow, 3, true>(part, 0, sum);
    column = 3 * narrow;
  }
  for (; column + (3 * narrow) <= width; column += 3 * narrow)
    add_pair_strip<Narrow, 3>(part, column, sum);
  for (; column + (2 * narrow) <= width; column += 2 * narrow)
    add_pair_strip<Narrow, 2>(part, column, sum);
  for (; column < width; column += narrow) add_pair_strip<Narrow, 1>(part, column, sum);
}

void add_many_rows(std::span<const ScaledRow> rows, std::size_t width, float* sum) {
  if (rows.empty()) return;
  // The bits of floats without their signs are in the order of their sizes.
  auto largest = std::bit_cast<std::uint32_t>(1e-30F);
  for (const ScaledRow& row : rows)
    largest = std::max(largest, std::bit_cast<std::uint32_t>(row.scale) & INT32_MAX);
  const float step = std::bit_cast<float>(largest) / INT16_MAX;
  const auto rounded = [inverse = 1 / step](const ScaledRow& row) {
    // Adding this number rounds to a whole one, and leaves that in the lowest bits.
    constexpr float rounder = 0x1.8p23F;
    return std::bit_cast<std::uint32_t>((row.scale * inverse) + rounder) & UINT16_MAX;
  };
  const std::size_t count = (rows.size() + 1) / 2;
  thread_local std::vector<RowPair> buffer;
  if (buffer.size() < count + pairs_of_part) buffer.resize(count + pairs_of_part);
  RowPair* const pairs = buffer.data();
  const ScaledRow& last = rows.back();
  std::fill_n(pairs + count - 1, pairs_of_part + 1,
              RowPair{last.values, last.values, rounded(last)});
  for (std::size_t i = 0; i + 1 < rows.size(); i += 2)
    pairs[i / 2] = {rows[i].values, rows[i + 1].values,
                    rounded(rows[i]) | (rounded(rows[i + 1]) << 16U)};
  for (const ScaledRow& row : rows.first(std::min(rows.size(), 2 * pairs_of_part)))
    __builtin_prefetch(row.values);
  for (std::size_t first = 0; first < count; first += pairs_of_part)
    add_paired_rows({pairs + first, std::min(pairs_of_part, count - first), step}, width, sum);
}
#endif

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array drops alignment
/// Sums `vectors` of columns from `column` on.
template <std::size_t vectors>
HWY_INLINE float sum_feature_strip(const FeatureTable& table, std::span<const WeightedRow> features,
                                   std::span<const WeightedRow> next, std::size_t column,
                                   float* sum) {
  const hn::Rebind<std::int8_t, Floats> bytes;
  const auto [rows, columns, factors] = table;
  const auto prefetch = [&](WeightedRow feature) {
    // A row often lies across two cache lines.
    __builtin_prefetch(rows + (feature.row * (columns + 1)));
    __builtin_prefetch(rows + (feature.row * (columns + 1)) + columns);
  };
  // Each row is asked for this long before it is needed, and the first of `next` after the last.
  constexpr std::size_t lead = 32;
  const std::size_t own = features.size() - std::min(lead, features.size());
  next = next.first(std::min(lead, next.size()));
  for (std::size_t i = features.size(); i < next.size(); ++i) prefetch(next[i]);
  Vector totals[vectors];
  HWY_UNROLL(4)
  for (Vector& total : totals) total = hn::Zero(floats);
  float squares = 0;
  for (std::size_t i = 0; i < features.size(); ++i) {
    if (i < own) {
      prefetch(features[i + lead]);
    } else if (i - own < next.size()) {
      prefetch(next[i - own]);
    }
    const std::int8_t* row = rows + (features[i].row * (columns + 1));
    const auto [of_weights, of_length] = factors[static_cast<std::uint8_t>(row[columns])];
    const float length = features[i].weight * of_length;
    squares += length * length;
    const Vector scale = hn::Set(floats, features[i].weight * of_weights);
    HWY_UNROLL(4)
    for (std::size_t part = 0; part < vectors; ++part) {
      const auto values = hn::PromoteTo(integers, hn::LoadU(bytes, row + column + (part * lanes)));
      totals[part] = hn::MulAdd(hn::ConvertTo(floats, values), scale, totals[part]);
    }
  }
  HWY_UNROLL(4)
  for (std::size_t part = 0; part < vectors; ++part)
    hn::StoreU(totals[part], floats, sum + column + (part * lanes));
  return squares;
}
// NOLINTEND(modernize-avoid-c-arrays)

float sum_features(const FeatureTable& table, std::span<const WeightedRow> features,
                   std::span<const WeightedRow> next, float* sum) {
  std::size_t column = 0;
  for (; column + (3 * lanes) < table.columns; column += 3 * lanes)
    sum_feature_strip<3>(table, features, {}, column, sum);
  if (column + (2 * lanes) < table.columns)
    return sum_feature_strip<3>(table, features, next, column, sum);
  if (column + lanes < table.columns)
    return sum_feature_strip<2>(table, features, next, column, sum);
  return sum_feature_strip<1>(table, features, next, column, sum);
}

HWY_INLINE Vector load_weights(const WeightedRow* rows, hn::Vec<Integers>& numbers) {
  hn::Vec<Integers> weights;
  hn::LoadInterleaved2(integers, reinterpret_cast<const std::int32_t*>(rows), numbers, weights);
  return hn::BitCast(floats, weights);
}

/// Replaces the weights with what `change` makes of them, a vector at a time.
template <class Change>
HWY_INLINE void change_weights(std::span<WeightedRow> rows, Change change) {
  for (std::size_t i = 0; i < rows.size(); i += lanes) {
    hn::Vec<Integers> numbers;
    const Vector changed = change(load_weights(&rows[i], numbers));
    hn::StoreInterleaved2(numbers, hn::BitCast(integers, changed), integers,
                          reinterpret_cast<std::int32_t*>(&rows[i]));
  }
}

void damp_weights(std::span<WeightedRow> rows) {
  change_weights(rows, [](Vector count) HWY_ATTR {
    constexpr int mantissa_bits = 23;
    constexpr auto lowest = std::bit_cast<std::int32_t>(std::numbers::sqrt2_v<float> / 2);
    const Vector one = hn::Set(floats, 1);
    const auto bits = hn::BitCast(integers, hn::Add(count, one));
    const auto exponent = hn::ShiftRight<mantissa_bits>(hn::Sub(bits, hn::Set(integers, lowest)));
    const Vector rest = hn::BitCast(floats, hn::Sub(bits, hn::ShiftLeft<mantissa_bits>(exponent)));
    // The logarithm as the series of 2 * atanh(ratio).
    const Vector ratio = hn::Div(hn::Sub(rest, one), hn::Add(rest, one));
    const Vector square = hn::Mul(ratio, ratio);
    Vector series = hn::Set(floats, 2.0F / 7);
    HWY_UNROLL(3)
    for (const float term : {2.0F / 5, 2.0F / 3, 2.0F})
      series = hn::MulAdd(series, square, hn::Set(floats, term));
    return hn::MulAdd(hn::ConvertTo(floats, exponent), hn::Set(floats, std::numbers::ln2_v<float>),
                      hn::Mul(ratio, series));
  });
}

void scale_weights(std::span<WeightedRow> rows, float length) {
  Vector squares = hn::Zero(floats);
  for (std::size_t i = 0; i < rows.size(); i += lanes) {
    hn::Vec<Integers> numbers;
    const Vector weights = load_weights(&rows[i], numbers);
    squares = hn::MulAdd(weights, weights, squares);
  }
  const Vector scale = hn::Set(floats, length / std::sqrt(hn::ReduceSum(floats, squares) + 1e-12F));
  change_weights(rows, [&](Vector weights) HWY_ATTR { return hn::Mul(weights, scale); });
}

float dot(std::span<const float> a, std::span<const float> b) {
  const std::size_t size = std::min(a.size(), b.size());
  Vector totals = hn::Zero(floats);
  std::size_t i = 0;
  for (; i + lanes <= size; i += lanes)
    totals = hn::MulAdd(hn::LoadU(floats, &a[i]), hn::LoadU(floats, &b[i]), totals);
  float total = hn::ReduceSum(floats, totals);
  for (; i < size; ++i) total += a[i] * b[i];
  return total;
}

// Six rows of totals, the weights and one input fill the registers: 32 of AVX-512, or 16 of AVX2.
constexpr std::size_t tile_rows = lanes >= 8 ? 6 : 3;
constexpr std::size_t tile_vectors = lanes == 16 ? 4 : 2;

/// Calls `Tile::run` for tiles that together cover the product, a strip of columns at a time.
template <class Tile, std::size_t vectors, class Task>
HWY_INLINE void cover_strip(const Task& task, std::size_t column, float* output) {
  std::size_t row = 0;
  for (; row + tile_rows <= task.rows; row += tile_rows)
    Tile::template run<tile_rows, vectors>(task, row, column, output);
  for (; row + 2 <= task.rows; row += 2) Tile::template run<2, vectors>(task, row, column, output);
  if (row < task.rows) Tile::template run<1, vectors>(task, row, column, output);
}

template <class Tile, class Task>
HWY_INLINE void cover(const Task& task, float* output) {
  std::size_t column = 0;
  for (; column + (tile_vectors * lanes) <= task.width; column += tile_vectors * lanes)
    cover_strip<Tile, tile_vectors>(task, column, output);
  for (; column < task.width; column += lanes) cover_strip<Tile, 1>(task, column, output);
}

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array drops alignment
struct FloatTile {
  template <std::size_t rows, std::size_t vectors>
  static void run(const Product& product, std::size_t row, std::size_t column, float* output) {
    Vector totals[rows * vectors];
    for (Vector& total : totals) total = hn::Zero(floats);
    const float* input = product.input + (row * product.input_stride);
    for (std::size_t k = 0; k < product.depth; ++k) {
      const float* weights = product.weights + (k * product.weight_stride) + column;
      HWY_UNROLL(24)
      for (std::size_t i = 0; i < rows * vectors; ++i) {
        totals[i] =
            hn::MulAdd(hn::LoadU(floats, weights + (i % vectors * lanes)),
                       hn::Set(floats, input[(i / vectors * product.input_stride) + k]), totals[i]);
      }
    }
    output += (row * product.output_stride) + column;
    HWY_UNROLL(24)
    for (std::size_t i = 0; i < rows * vectors; ++i) {
      hn::StoreU(totals[i], floats,
                 output + (i / vectors * product.output_stride) + (i % vectors * lanes));
    }
  }
};

/// total + rest += each pair of `weights` times the one pair at `input`.
HWY_INLINE void add_pairs(const std::int16_t* weights, const std::int16_t* input,
                          hn::Vec<Integers>& total, [[maybe_unused]] hn::Vec<Integers>& rest) {
#if HWY_TARGET == HWY_SCALAR
  total = hn::Add(total, hn::Set(integers, (weights[0] * input[0]) + (weights[1] * input[1])));
#else
  const hn::Repartition<std::int16_t, Integers> halves;
  std::int32_t pair = 0;
  hwy::CopyBytes<sizeof pair>(input, &pair);
  total = hn::ReorderWidenMulAccumulate(integers, hn::LoadU(halves, weights),
                                        hn::BitCast(halves, hn::Set(integers, pair)), total, rest);
#endif
}

struct IntegerTile {
  template <std::size_t rows, std::size_t vectors>
  static void run(const IntegerProduct& product, std::size_t row, std::size_t column,
                  float* output) {
    hn::Vec<Integers> totals[rows * vectors];
    hn::Vec<Integers> rests[rows * vectors];
    HWY_UNROLL(24)
    for (std::size_t i = 0; i < rows * vectors; ++i) totals[i] = rests[i] = hn::Zero(integers);
    const std::int16_t* input = product.input + (row * product.input_stride);
    const std::int16_t* weights = product.weights + offset_of_weight(column, 0, product.depth);
    for (std::size_t k = 0; k < product.depth; k += 2) {
      HWY_UNROLL(24)
      for (std::size_t i = 0; i < rows * vectors; ++i) {
        add_pairs(weights + (k * panel_width) + (i % vectors * 2 * lanes),
                  input + (i / vectors * product.input_stride) + k, totals[i], rests[i]);
      }
    }
    HWY_UNROLL(24)
    for (std::size_t i = 0; i < rows * vectors; ++i) {
      const std::size_t at = column + (i % vectors * lanes);
      const Vector step = hn::Mul(hn::LoadU(floats, product.weight_steps + at),
                                  hn::Set(floats, product.input_steps[row + (i / vectors)]));
      const Vector total = hn::ConvertTo(floats, hn::RearrangeToOddPlusEven(totals[i], rests[i]));
      hn::StoreU(hn::MulAdd(total, step, hn::LoadU(floats, product.bias + at)), floats,
                 output + ((row + (i / vectors)) * product.width) + at);
    }
  }
};
// NOLINTEND(modernize-avoid-c-arrays)

void multiply(const Product& product, float* output) { cover<FloatTile>(product, output); }

void multiply_integers(const IntegerProduct& product, float* output) {
  cover<IntegerTile>(product, output);
}

/// Past `count`, `other` stands in.
HWY_INLINE Vector load_up_to(const float* values, std::size_t i, std::size_t count, Vector other) {
  const Vector loaded = hn::LoadU(floats, values + i);
  if (i + lanes <= count) return loaded;
  return hn::IfThenElse(hn::FirstN(floats, count - i), loaded, other);
}

float round_row(const float* values, std::size_t count, std::int16_t* rounded) {
  Vector squares = hn::Set(floats, 1e-30F);
  for (std::size_t i = 0; i < count; i += lanes) {
    const Vector value = load_up_to(values, i, count, hn::Zero(floats));
    squares = hn::MulAdd(value, value, squares);
  }
  const float step = std::sqrt(hn::ReduceSum(floats, squares)) / INT16_MAX;
  const hn::Rebind<std::int16_t, Floats> halves;
  const Vector scale = hn::Set(floats, 1 / step);
  for (std::size_t i = 0; i < count; i += lanes) {
    const Vector value = hn::Mul(load_up_to(values, i, count, hn::Zero(floats)), scale);
    hn::StoreU(hn::DemoteTo(halves, hn::NearestInt(value)), halves, rounded + i);
  }
  return step;
}

void normalise(const float* values, std::size_t width, const float* gains, const float* shifts,
               float* output) {
  const auto count = static_cast<float>(width);
  Vector total = hn::Zero(floats);
  for (std::size_t i = 0; i < width; i += lanes)
    total = hn::Add(total, hn::LoadU(floats, values + i));
  const Vector mean = hn::Set(floats, hn::ReduceSum(floats, total) / count);
  Vector squares = hn::Zero(floats);
  for (std::size_t i = 0; i < width; i += lanes) {
    const Vector centred = hn::Sub(hn::LoadU(floats, values + i), mean);
    squares = hn::MulAdd(centred, centred, squares);
  }
  const Vector scale =
      hn::Set(floats, 1 / std::sqrt((hn::ReduceSum(floats, squares) / count) + 1e-6F));
  for (std::size_t i = 0; i < width; i += lanes) {
    const Vector unit = hn::Mul(hn::Sub(hn::LoadU(floats, values + i), mean), scale);
    hn::StoreU(hn::MulAdd(unit, hn::LoadU(floats, gains + i), hn::LoadU(floats, shifts + i)),
               floats, output + i);
  }
}

/// e to the power of `x`, which is from -80 to 80, within four parts in a million.
HWY_INLINE Vector exponential(Vector x) {
  const Vector power = hn::Mul(x, hn::Set(floats, std::numbers::log2e_v<float>));
  const Vector whole = hn::Round(power);
  const Vector rest = hn::Sub(power, whole);
  Vector series = hn::Set(floats, 0.00133336F);
  HWY_UNROLL(5)
  for (const float term : {0.00967077F, 0.05550411F, 0.24022235F, std::numbers::ln2_v<float>, 1.0F})
    series = hn::MulAdd(series, rest, hn::Set(floats, term));
  const auto exponent = hn::ShiftLeft<23>(hn::ConvertInRangeTo(integers, whole));
  return hn::BitCast(floats, hn::Add(hn::BitCast(integers, series), exponent));
}

void softmax(float* values, std::size_t count) {
  Vector largest = hn::Set(floats, values[0]);
  for (std::size_t i = 0; i < count; i += lanes)
    largest = hn::Max(largest, load_up_to(values, i, count, largest));
  largest = hn::MaxOfLanes(floats, largest);
  const Vector least = hn::Set(floats, -60);
  Vector total = hn::Zero(floats);
  for (std::size_t i = 0; i < count; i += lanes) {
    const Vector value = load_up_to(values, i, count, hn::Add(largest, least));
    const Vector share = exponential(hn::Max(hn::Sub(value, largest), least));
    hn::StoreU(share, floats, values + i);
    total = hn::Add(total, share);
  }
  const Vector scale = hn::Set(floats, 1 / hn::ReduceSum(floats, total));
  for (std::size_t i = 0; i < count; i += lanes)
    hn::StoreU(hn::Mul(hn::LoadU(floats, values + i), scale), floats, values + i);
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

void pool_bytes(std::span<const std::int8_t* const> rows, std::int16_t* sums,
                std::int16_t* largest) {
  const hn::CappedTag<std::int16_t, pooled_bytes> shorts;
  const hn::Rebind<std::int8_t, decltype(shorts)> bytes;
  for (std::size_t column = 0; column < pooled_bytes; column += hn::Lanes(shorts)) {
    auto sum = hn::Zero(shorts);
    auto most = hn::LoadU(shorts, largest + column);
    for (const std::int8_t* row : rows) {
      const auto values = hn::PromoteTo(shorts, hn::LoadU(bytes, row + column));
      sum = hn::Add(sum, values);
      most = hn::Max(most, values);
    }
    hn::StoreU(sum, shorts, sums + column);
    hn::StoreU(most, shorts, largest + column);
  }
}

HWY_INLINE Vector sigmoid(Vector x) {
  const Vector one = hn::Set(floats, 1);
  const Vector bounded = hn::Clamp(x, hn::Set(floats, -30), hn::Set(floats, 30));
  return hn::Div(one, hn::Add(one, exponential(hn::Neg(bounded))));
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

/// The normal distribution is the sigmoid of this odd polynomial, to four decimals.
void gelu(float* values, std::size_t width) {
  for (std::size_t i = 0; i < width; i += lanes) {
    const Vector x = hn::LoadU(floats, values + i);
    const Vector square = hn::Min(hn::Mul(x, x), hn::Set(floats, 49));
    const Vector inner = hn::MulAdd(square, hn::Set(floats, -7.03e-4F), hn::Set(floats, 0.07401F));
    const Vector slope = hn::MulAdd(square, inner, hn::Set(floats, 1.595016F));
    hn::StoreU(hn::Mul(x, sigmoid(hn::Mul(x, slope))), floats, values + i);
  }
}

}  // namespace
}  // namespace webkind::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace webkind::kernels {

namespace {

/// Lets bench/ measure what a processor without AVX-512 would run.
[[gnu::constructor]] void hold_to_avx2_if_asked() {
  if (secure_getenv("WEBKIND_NO_AVX512") != nullptr) hwy::DisableTargets(HWY_AVX2 - 1);
}

}  // namespace

HWY_EXPORT(add_rows);
HWY_EXPORT(add_many_rows);
HWY_EXPORT(sum_features);
HWY_EXPORT(damp_weights);
HWY_EXPORT(scale_weights);
HWY_EXPORT(dot);
HWY_EXPORT(multiply);
HWY_EXPORT(multiply_integers);
HWY_EXPORT(round_row);
HWY_EXPORT(normalise);
HWY_EXPORT(softmax);
HWY_EXPORT(gelu);
HWY_EXPORT(add);
HWY_EXPORT(relu);
HWY_EXPORT(pool_rectified);
HWY_EXPORT(pool_largest);
HWY_EXPORT(pool_bytes);
HWY_EXPORT(gru_step);
HWY_EXPORT(lstm_step);
HWY_EXPORT(tanh);

void add_rows(std::span<const ScaledRow> rows, std::size_t width, float* sum) {
  HWY_DYNAMIC_DISPATCH(add_rows)(rows, width, sum);
}

void add_many_rows(std::span<const ScaledRow> rows, std::size_t width, float* sum) {
  HWY_DYNAMIC_DISPATCH(add_many_rows)(rows, width, sum);
}

float sum_features(const FeatureTable& table, std::span<const WeightedRow> features,
                   std::span<const WeightedRow> next, float* sum) {
  return HWY_DYNAMIC_DISPATCH(sum_features)(table, features, next, sum);
}

void damp_weights(std::span<WeightedRow> rows) { HWY_DYNAMIC_DISPATCH(damp_weights)(rows); }

void scale_weights(std::span<WeightedRow> rows, float length) {
  HWY_DYNAMIC_DISPATCH(scale_weights)(rows, length);
}

float dot(std::span<const float> a, std::span<const float> b) {
  return HWY_DYNAMIC_DISPATCH(dot)(a, b);
}

void multiply(const Product& product, float* output) {
  HWY_DYNAMIC_DISPATCH(multiply)(product, output);
}

void add(const float* values, std::size_t width, float* sum) {
  HWY_DYNAMIC_DISPATCH(add)(values, width, sum);
}

void multiply_integers(const IntegerProduct& product, float* output) {
  HWY_DYNAMIC_DISPATCH(multiply_integers)(product, output);
}

float round_row(const float* values, std::size_t count, std::int16_t* rounded) {
  return HWY_DYNAMIC_DISPATCH(round_row)(values, count, rounded);
}

void normalise(const float* values, std::size_t width, const float* gains, const float* shifts,
               float* output) {
  HWY_DYNAMIC_DISPATCH(normalise)(values, width, gains, shifts, output);
}

void softmax(float* values, std::size_t count) { HWY_DYNAMIC_DISPATCH(softmax)(values, count); }

void gelu(float* values, std::size_t width) { HWY_DYNAMIC_DISPATCH(gelu)(values, width); }

void relu(float* values, std::size_t width) { HWY_DYNAMIC_DISPATCH(relu)(values, width); }

void pool_rectified(const float* rows, std::size_t count, std::size_t width, float* largest,
                    float* mean) {
  HWY_DYNAMIC_DISPATCH(pool_rectified)(rows, count, width, largest, mean);
}

void pool_largest(const float* rows, std::size_t count, std::size_t width, float* largest) {
  HWY_DYNAMIC_DISPATCH(pool_largest)(rows, count, width, largest);
}

void pool_bytes(std::span<const std::int8_t* const> rows, std::int16_t* sums,
                std::int16_t* largest) {
  HWY_DYNAMIC_DISPATCH(pool_bytes)(rows, sums, largest);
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
