#include "nn/network.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "nn/background.h"
#include "nn/kernels.h"
#include "nn/layers.h"
#include "nn/recurrent_network.h"
#include "nn/vectors.h"
#include "nn/word_layer.h"
#include "webkind/error.h"

namespace webkind {
namespace {

class AverageNetwork final : public Network {
 public:
  // The table has no row for unknown words, so that it can be the shared word vectors.
  AverageNetwork(const Tensors& tensors, std::size_t table_rows, std::size_t classes)
      : vectors_(tensors, "network.table", table_rows - 1),
        word_weights_(require<float>(tensors, "network.word_weights", {vectors_.rows()})),
        centre_(require<float>(tensors, "network.centre", {any_size})),
        output_(tensors, "network.output", centre_.shape[0], classes) {
    if (padded(centre_.shape[0]) != vectors_.width())
      throw Error("the centre does not fit the table");
    if (tensors.contains("network.background.weight"))
      background_.emplace(tensors, centre_.shape[0]);
    if (tensors.contains("network.residual"))
      residual_ = require<float>(tensors, "network.residual", {1}).values<float>()[0];
    if (residual_ < 0) throw Error("the residual is negative");
  }

  [[nodiscard]] Matrix logits(std::span<const Input> inputs) const override {
    Matrix embeddings;
    return logits_and_embeddings(inputs, embeddings);
  }

  [[nodiscard]] Matrix logits_and_embeddings(std::span<const Input> inputs,
                                             Matrix& embeddings) const override {
    if (embeddings.rows() == 0) embeddings = Matrix(inputs.size(), centre_.shape[0]);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (dot(embeddings[i], embeddings[i]) == 0) find_embedding(inputs[i], embeddings[i]);
    }
    Matrix logits = output_.apply(embeddings);
    if (background_) background_->add_to_last(embeddings, logits);
    return logits;
  }

  [[nodiscard]] bool has_embeddings_of(const Network& other) const override {
    const auto* average = dynamic_cast<const AverageNetwork*>(&other);
    return average != nullptr && vectors_.is_same_table(average->vectors_) &&
           weighing_ == average->weighing_;
  }

 private:
  struct Weights {
    std::size_t count = 0;
    float sum = 0;
    float squares = 0;
  };

  /// Writes down the vectors of the known words.
  [[gnu::noinline]] Weights weigh_words(const Input& input, kernels::ScaledRow* rows) const {
    const RowTable::View vectors = vectors_.view();
    const std::span word_weights = word_weights_.values<float>();
    const std::span words = input.rows;
    const std::span weights = input.word_weights;
    for (const WeightedRow word : words) {
      const std::size_t row = std::min<std::size_t>(word.row, word_weights.size());
      __builtin_prefetch(word_weights.data() + row);
      __builtin_prefetch(vectors.scales + row);
    }
    Weights all;
    std::size_t first = 0;
    for (std::size_t i = 0; const std::uint32_t end : input.word_ends) {
      if (const std::uint32_t row = words[std::exchange(first, end)].row;
          row < word_weights.size()) {
        const float weight = word_weights[row] * (weights.empty() ? 1 : weights[i]);
        rows[all.count++] = vectors.scaled({row, weight});
        all.sum += weight;
        all.squares += weight * weight;
      }
      ++i;
    }
    return all;
  }

  void find_embedding(const Input& input, std::span<float> sum) const {
    thread_local std::vector<kernels::ScaledRow> buffer;
    if (buffer.size() < input.length()) buffer.resize(input.length());
    const auto [count, total_weight, squares] = weigh_words(input, buffer.data());
    // For a few words, integers would save nothing, and only add their rounding.
    constexpr std::size_t many_words = 32;
    const auto add = count < many_words ? kernels::add_rows : kernels::add_many_rows;
    add({buffer.data(), count}, vectors_.width(), sum.data());
    add_scaled(centre_.values<float>(), -total_weight, sum);
    to_unit_length(sum, residual_ * squares);
  }

  RowTable vectors_;
  Tensor word_weights_;
  Tensor centre_;
  /// Stands for both, which are too long to compare for each batch.
  std::size_t weighing_ = std::hash<std::string_view>()(word_weights_.bytes) ^
                          std::hash<std::string_view>()(centre_.bytes);
  /// Folded vectors lack most directions. In those the words hardly add up, and so each gives the
  /// squared length of the sum this share of its squared weight.
  float residual_ = 0;
  Dense output_;
  std::optional<Background> background_;
};

class FeatureNetwork final : public Network {
 public:
  FeatureNetwork(const Tensors& tensors, std::size_t classes)
      : output_(tensors, "network.output", any_size, classes) {}

  [[nodiscard]] Matrix logits(std::span<const Input> inputs) const override {
    Matrix features(inputs.size(), output_.inputs());
    for (std::size_t i = 0; i < inputs.size(); ++i) set_row(features, i, inputs[i].image_features);
    return output_.apply(features);
  }

 private:
  Dense output_;
};

class PooledNetwork final : public Network {
 public:
  PooledNetwork(const Tensors& tensors, std::size_t table_rows, std::size_t classes)
      : words_(tensors, table_rows, 1),
        hidden_(tensors, "network.hidden", 2 * words_.width(), any_size),
        output_(tensors, "network.output", hidden_.outputs(), classes) {}

  [[nodiscard]] Matrix logits(std::span<const Input> inputs) const override {
    const std::size_t width = words_.width();
    Matrix pooled(inputs.size(), 2 * width);
    std::size_t longest = 0;
    for (const Input& input : inputs) longest = std::max(longest, input.length());
    Matrix words(longest, width);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (i + 1 < inputs.size()) words_.prefetch(inputs[i + 1]);
      words_.apply(inputs[i], words, 0);
      kernels::pool_rectified(words.data(), inputs[i].length(), width, pooled.data(i),
                              pooled.data(i) + width);
    }
    Matrix hidden = hidden_.apply(pooled);
    kernels::relu(hidden.data(), hidden.rows() * hidden.stride());
    return output_.apply(hidden);
  }

 private:
  WordLayer words_;
  Dense hidden_;
  Dense output_;
};

class ConvolutionalNetwork final : public Network {
 public:
  ConvolutionalNetwork(const Tensors& tensors, std::size_t table_rows, std::size_t classes)
      : words_(tensors, table_rows, convolution_window),
        output_(tensors, "network.output", words_.width(), classes) {}

  [[nodiscard]] Matrix logits(std::span<const Input> inputs) const override {
    Matrix pooled(inputs.size(), words_.width());
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const Matrix words = words_.apply(inputs[i]);
      kernels::pool_rectified(words.data(), words.rows(), words.width(), pooled.data(i), nullptr);
    }
    return output_.apply(pooled);
  }

 private:
  WordLayer words_;
  Dense output_;
};

}  // namespace

std::unique_ptr<const Network> load_network(NetworkType type, const Tensors& tensors,
                                            std::size_t table_rows, std::size_t classes) {
  switch (type) {
    case NetworkType::none:
      return nullptr;
    case NetworkType::features:
      return std::make_unique<FeatureNetwork>(tensors, classes);
    case NetworkType::average:
      return std::make_unique<AverageNetwork>(tensors, table_rows, classes);
    case NetworkType::pooled:
      return std::make_unique<PooledNetwork>(tensors, table_rows, classes);
    case NetworkType::cnn:
      return std::make_unique<ConvolutionalNetwork>(tensors, table_rows, classes);
    default:
      return load_recurrent_network(type, tensors, table_rows, classes);
  }
}

}  // namespace webkind
