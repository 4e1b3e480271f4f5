#pragma once

#include <torch/torch.h>

#include <cmath>
#include <cstdint>
#include <vector>

#include "train/torch/conversion.h"

namespace webkind::training {

/// Embeddings of which a batch reads and updates only its own rows, by Adagrad with one
/// accumulator for each row. Updating them all would take most of the training time.
class SparseTable {
 public:
  SparseTable() = default;
  /// `rates` holds each row's learning rate; 0 freezes it.
  SparseTable(torch::Tensor values, std::vector<float> rates)
      : values_(std::move(values)),
        rates_(std::move(rates)),
        squares_(rates_.size()),
        indices_(rates_.size(), absent) {}

  [[nodiscard]] const torch::Tensor& values() const { return values_; }

  /// Asks for a row, and says where in the next `gather` it will be.
  std::int64_t want(std::size_t row) {
    if (indices_[row] == absent) {
      indices_[row] = signed_size(wanted_.size());
      wanted_.push_back(signed_size(row));
    }
    return indices_[row];
  }

  torch::Tensor gather() {
    for (const std::int64_t row : wanted_) indices_[static_cast<std::size_t>(row)] = absent;
    gathered_rows_ = std::exchange(wanted_, {});
    gathered_ = values_.index_select(0, to_torch(gathered_rows_))
                    .requires_grad_(torch::GradMode::is_enabled());
    return gathered_;
  }

  /// Applies the gradients, and so belongs after the backward pass.
  void update() {
    if (!gathered_.defined() || !gathered_.grad().defined()) return;
    const torch::Tensor& gradients = gathered_.grad();
    torch::Tensor steps = gradients.square().mean(1);
    for (std::size_t i = 0; i < gathered_rows_.size(); ++i) {
      const auto row = static_cast<std::size_t>(gathered_rows_[i]);
      float& step = steps.data_ptr<float>()[i];
      squares_[row] += step;
      step = -rates_[row] / std::sqrt(squares_[row] + damping);
    }
    values_.index_add_(0, to_torch(gathered_rows_), gradients * steps.unsqueeze(1));
  }

 private:
  static constexpr std::int64_t absent = -1;
  /// Keeps a row from jumping at a gradient that is all but zero.
  static constexpr float damping = 1e-9F;

  torch::Tensor values_;
  std::vector<float> rates_;
  std::vector<float> squares_;
  std::vector<std::int64_t> indices_;
  std::vector<std::int64_t> wanted_;
  std::vector<std::int64_t> gathered_rows_;
  torch::Tensor gathered_;
};

}  // namespace webkind::training
