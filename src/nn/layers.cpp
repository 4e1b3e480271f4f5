#include "nn/layers.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "nn/kernels.h"
#include "webkind/error.h"

namespace webkind {

Dense::Dense(const Tensors& tensors, const std::string& name, std::size_t inputs,
             std::size_t outputs)
    : inputs_(inputs) {
  const Tensor weight = require<float>(tensors, name + ".weight", {outputs, inputs});
  outputs_ = weight.shape[0];
  const auto bias = require<float>(tensors, name + ".bias", {outputs_}).values<float>();
  bias_.assign(bias.begin(), bias.end());
  bias_.resize(padded(outputs_));
  weights_.resize(padded(outputs_) * inputs);
  for (std::size_t output = 0; output < outputs_; ++output) {
    float* block = &weights_[(output / lane_block * lane_block * inputs) + (output % lane_block)];
    for (std::size_t input = 0; input < inputs; ++input) {
      block[input * lane_block] = weight.values<float>()[(output * inputs) + input];
    }
  }
}

Matrix Dense::apply(const Matrix& input) const {
  Matrix output(input.rows(), outputs_);
  apply(input, input.rows(), output);
  return output;
}

void Dense::apply(const Matrix& input, std::size_t rows, Matrix& output) const {
  kernels::multiply({.input = input.data(),
                     .input_stride = input.stride(),
                     .rows = rows,
                     .depth = inputs_,
                     .weights = weights_.data(),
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

void RowTable::add_rows(std::span<const WeightedRow> rows, float* sum) const {
  // Few enough rows at a time that they stay in the first cache while their columns are swept.
  std::array<kernels::ScaledRow, 32> scaled;
  while (!rows.empty()) {
    const std::size_t count = std::min(rows.size(), scaled.size());
    for (std::size_t i = 0; i < count; ++i) {
      scaled[i] = {&values_.values<std::int8_t>()[rows[i].row * width()],
                   scales_.values<float>()[rows[i].row] * rows[i].weight};
    }
    kernels::add_rows(std::span(scaled).first(count), width(), sum);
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
    from_state_.apply(latest, running, from_state);
    std::size_t start = 0;
    for (std::size_t i = 0; i < running; start += lengths[i++]) {
      const std::size_t word = start + (backwards ? lengths[i] - 1 - step : step);
      const float* from_input = projected.data(word) + (part * gates());
      if (cell_ == RecurrentCell::gru) {
        kernels::gru_step(from_input, from_state.data(i), width_, latest.data(i));
      } else {
        kernels::lstm_step(from_input, from_state.data(i), width_, memories.data(i),
                           latest.data(i));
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
