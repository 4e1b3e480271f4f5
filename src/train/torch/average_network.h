#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "train/torch/trainable.h"

namespace webkind::training {

/// Logistic regression on the embedding of a text's centred word vectors, weighted by IDF.
class AverageNetwork final : public Trainable {
 public:
  explicit AverageNetwork(const NetworkTask& task)
      : vectors_(&task.embeddings->vectors.values),
        centred_(to_torch(*vectors_)),
        centre_(centred_.mean(0)),
        dropout_(task.settings.dropout),
        output_(add_linear("output", centred_.size(1), signed_size(task.classes))) {
    centred_ -= centre_;
    word_weights_ = to_torch(idfs(task)) / centred_.norm(2, 1).clamp_min(1e-6);
    torch::nn::init::zeros_(output_->weight);
    torch::nn::init::zeros_(output_->bias);
  }

  torch::Tensor logits(Batch batch) override {
    Bags texts;
    for (const Example* example : batch) {
      texts.starts.push_back(signed_size(texts.rows.size()));
      const Input& input = example->input;
      for (std::size_t i = 0; i < input.length(); ++i) {
        const std::uint32_t row = input.word(i).front().row;
        if (row == vectors_->rows()) continue;
        texts.rows.push_back(row);
        texts.weights.push_back(input.word_weight(i) * word_weights_.data_ptr<float>()[row]);
      }
    }
    const torch::Tensor embeddings = torch::nn::functional::normalize(texts.sums(centred_));
    return output_(drop(gain * embeddings, dropout_));
  }

  void store(Tensors& tensors) override {
    RowTable::store(*vectors_, "network.table", tensors);
    tensors["network.word_weights"] = to_stored(word_weights_);
    tensors["network.centre"] = to_stored(centre_);
    store_dense("output", gain * output_->weight, output_->bias, tensors);
  }

 private:
  /// An embedding's coordinates are small, and would take many steps to count.
  static constexpr double gain = 8;

  /// Inverse document frequencies. Imagined texts that follow Zipf's law steady those of few rows.
  [[nodiscard]] std::vector<float> idfs(const NetworkTask& task) const {
    constexpr double imagined_texts = 1000;
    constexpr double imagined_words = 30;
    std::vector<double> counts(vectors_->rows() + 1);
    for (const Example* example : task.examples) {
      std::vector<WeightedRow> rows = example->input.rows;
      merge_equal_rows(rows);
      for (const WeightedRow& word : rows) ++counts[word.row];
    }
    std::vector<float> idfs(vectors_->rows());
    const double texts = static_cast<double>(task.examples.size()) + imagined_texts;
    for (std::size_t row = 0; row < idfs.size(); ++row) {
      const double imagined = imagined_texts * imagined_words * share_of_rank(row);
      idfs[row] = static_cast<float>(std::log((texts + 1) / (counts[row] + imagined + 1)));
    }
    return idfs;
  }

  const Matrix* vectors_;
  torch::Tensor centred_;
  torch::Tensor centre_;
  torch::Tensor word_weights_;
  double dropout_;
  torch::nn::Linear output_;
};

}  // namespace webkind::training
