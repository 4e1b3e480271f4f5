#include "nn/layers.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "nn/kernels.h"
#include "webkind/error.h"

namespace webkind {

namespace {

Matrix weights_of(const Tensors& tensors, const std::string& name, std::size_t inputs,
                  std::size_t outputs) {
  if (tensors.contains(name + ".scales")) return RowTable(tensors, name, outputs).expanded(inputs);
  return matrix_of(require<float>(tensors, name, {outputs, inputs}));
}

}  // namespace

Matrix matrix_of(const Tensor& tensor) {
  const auto values = tensor.values<float>();
  Matrix matrix(tensor.shape[0], values.size() / tensor.shape[0]);
  for (std::size_t row = 0; row < matrix.rows(); ++row)
    std::ranges::copy(values.subspan(row * matrix.width(), matrix.width()), matrix.data(row));
  return matrix;
}

void set_row(Matrix& matrix, std::size_t row, std::span<const float> values) {
  if (values.size() != matrix.width()) throw Error("the model was trained on other features");
  std::ranges::copy(values, matrix.data(row));
}

Dense::Dense(const Tensors& tensors, const std::string& name, std::size_t inputs,
             std::size_t outputs) {
  const Matrix weights = weights_of(tensors, name + ".weight", inputs, outputs);
  *this = Dense(weights, require<float>(tensors, name + ".bias", {weights.rows()}).values<float>());
}

Dense::Dense(const Matrix& weights, std::span<const float> bias)
    : inputs_(weights.width()),
      outputs_(weights.rows()),
      steps_(padded(outputs_)),
      bias_(bias.begin(), bias.end()) {
  bias_.resize(padded(outputs_));
  const std::size_t depth = padded(inputs_);
  lines_.resize((outputs_ + kernels::panel_width) * depth / Line().values.size());
  std::vector<std::int16_t> rounded(depth);
  auto* packed = reinterpret_cast<std::int16_t*>(lines_.data());
  for (std::size_t output = 0; output < outputs_; ++output) {
    steps_[output] = kernels::round_row(weights.data(output), inputs_, rounded.data());
    for (std::size_t input = 0; input < depth; input += 2)
      std::copy_n(&rounded[input], 2, packed + kernels::offset_of_weight(output, input, depth));
  }
}

Matrix Dense::apply(const Matrix& input) const {
  Matrix output(input.rows(), outputs_);
  apply(input, input.rows(), output);
  return output;
}

void Dense::apply(const Matrix& input, std::size_t rows, Matrix& output) const {
  const std::size_t depth = padded(inputs_);
  thread_local std::vector<std::int16_t> rounded;
  thread_local std::vector<float> input_steps;
  rounded.resize(std::max(rounded.size(), rows * depth));
  input_steps.resize(std::max(input_steps.size(), rows));
  for (std::size_t row = 0; row < rows; ++row)
    input_steps[row] = kernels::round_row(input.data(row), inputs_, &rounded[row * depth]);
  kernels::multiply_integers({.input = rounded.data(),
                              .input_steps = input_steps.data(),
                              .input_stride = depth,
                              .rows = rows,
                              .depth = depth,
                              .weights = reinterpret_cast<const std::int16_t*>(lines_.data()),
                              .weight_steps = steps_.data(),
                              .bias = bias_.data(),
                              .width = output.stride()},
                             output.data());
}

RowTable::RowTable(const Tensors& tensors, const std::string& name, std::size_t rows)
    : values_(require<std::int8_t>(tensors, name, {rows, any_size})),
      scales_(require<float>(tensors, name + ".scales", {values_.shape[0]})) {
  if (width() != padded(width())) throw Error("the rows of '" + name + "' are not padded");
}

void RowTable::store(const Matrix& values, const std::string& name, Tensors& tensors) {
  std::vector<std::int8_t> rounded(values.rows() * values.stride());
  std::vector<float> scales(values.rows());
  for (std::size_t row = 0; row < values.rows(); ++row) {
    for (const float value : values[row])
      scales[row] = std::max(scales[row], std::abs(value) / 127);
    if (scales[row] == 0) continue;
    std::ranges::transform(values[row], &rounded[row * values.stride()], [&](float value) {
      return static_cast<std::int8_t>(std::lrint(value / scales[row]));
    });
  }
  tensors[name] = Tensor::of(std::move(rounded), {values.rows(), values.stride()});
  tensors[name + ".scales"] = Tensor::of(std::move(scales));
}

Matrix RowTable::expanded(std::size_t columns) const {
  if (padded(columns) != width()) throw Error("a table has the wrong width");
  Matrix values(rows(), columns);
  for (std::uint32_t row = 0; row < rows(); ++row)
    add_rows(std::array{WeightedRow{row}}, values.data(row));
  return values;
}

void RowTable::prefetch(std::span<const WeightedRow> rows) const {
  for (const WeightedRow& each : rows) {
    __builtin_prefetch(&scales_.values<float>()[each.row]);
    for (std::size_t column = 0; column < width(); column += 64)
      __builtin_prefetch(&values_.values<std::int8_t>()[(each.row * width()) + column]);
    __builtin_prefetch(&values_.values<std::int8_t>()[((each.row + 1) * width()) - 1]);
  }
}

void RowTable::add_rows(std::span<const WeightedRow> rows, float* sum) const {
  // Few enough rows at a time that they stay in the first cache while their columns are swept.
  std::array<kernels::ScaledRow, 32> part;
  const View table = view();
  while (!rows.empty()) {
    const std::size_t count = std::min(rows.size(), part.size());
    for (std::size_t i = 0; i < count; ++i) part[i] = table.scaled(rows[i]);
    kernels::add_rows(std::span(part).first(count), width(), sum);
    rows = rows.subspan(count);
  }
}

Recurrence::Recurrence(const Tensors& tensors, const std::string& name, RecurrentCell cell,
                       std::size_t width)
    : cell_(cell),
      width_(width),
      from_state_(tensors, name, width, static_cast<std::size_t>(cell) * width) {
  if (width != padded(width)) throw Error("the gates of '" + name + "' are not padded");
}

void Recurrence::run(const Matrix& projected, std::span<const std::size_t> lengths, bool backwards,
                     Matrix& states) const {
  const std::size_t part = backwards ? 1 : 0;
  Matrix latest(lengths.size(), width_);
  Matrix memories(cell_ == RecurrentCell::lstm ? lengths.size() : 0, width_);
  Matrix from_state(lengths.size(), gates());
  for (std::size_t step = 0, running = lengths.size(); running > 0; ++step) {
    // All sequences start from the same state.
    from_state_.apply(latest, step == 0 ? 1 : running, from_state);
    std::size_t start = 0;
    for (std::size_t i = 0; i < running; start += lengths[i++]) {
      const std::size_t word = start + (backwards ? lengths[i] - 1 - step : step);
      const float* from_input = projected.data(word) + (part * gates());
      const float* of_state = from_state.data(step == 0 ? 0 : i);
      if (cell_ == RecurrentCell::gru) {
        kernels::gru_step(from_input, of_state, width_, latest.data(i));
      } else {
        kernels::lstm_step(from_input, of_state, width_, memories.data(i), latest.data(i));
      }
      std::ranges::copy(latest[i], states.data(word) + (part * width_));
    }
    while (running > 0 && lengths[running - 1] == step + 1) --running;
  }
}

void softmax(std::span<float> logits) {
  const float largest = std::ranges::max(logits);
  for (float& logit : logits) logit = std::exp(logit - largest);
  const float total = std::accumulate(logits.begin(), logits.end(), 0.0F);
  for (float& share : logits) share /= total;
}

}  // namespace webkind
