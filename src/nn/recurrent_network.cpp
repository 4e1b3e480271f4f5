#include "nn/recurrent_network.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "nn/word_layer.h"

namespace webkind {
namespace {

/// Inputs that run together; more would only spill the caches.
constexpr std::size_t batch_size = 48;

/// The forms paper's equations 11 and 12, before the softmax.
class Attention {
 public:
  Attention(const Tensors& tensors, std::size_t width)
      : hidden_(tensors, "network.attention_hidden", width, any_size),
        score_(tensors, "network.attention_score", hidden_.outputs(), 1) {}

  [[nodiscard]] std::vector<float> scores(const Matrix& states) const {
    Matrix hidden = hidden_.apply(states);
    kernels::tanh(hidden.data(), hidden.rows() * hidden.stride());
    const Matrix column = score_.apply(hidden);
    std::vector<float> scores(states.rows());
    for (std::size_t row = 0; row < scores.size(); ++row) scores[row] = column[row][0];
    return scores;
  }

 private:
  Dense hidden_;
  Dense score_;
};

/// Without a convolution, the table holds the gates' inputs themselves.
class RecurrentNetwork final : public Network {
 public:
  RecurrentNetwork(NetworkType type, const Tensors& tensors, std::size_t table_rows,
                   std::size_t classes)
      : takes_mean_(type == NetworkType::bilstm_attention || type == NetworkType::bilstm_mean),
        words_(tensors, table_rows, type == NetworkType::cnn_bigru ? convolution_window : 1),
        width_(require<float>(tensors, "network.forwards.weight", {any_size, any_size}).shape[1]),
        output_(tensors, "network.output", (type == NetworkType::gru ? 1 : 2) * width_, classes) {
    const RecurrentCell cell = has_lstm(type) ? RecurrentCell::lstm : RecurrentCell::gru;
    directions_.emplace_back(tensors, "network.forwards", cell, width_);
    if (type != NetworkType::gru)
      directions_.emplace_back(tensors, "network.backwards", cell, width_);
    if (type == NetworkType::bilstm_attention) attention_.emplace(tensors, 2 * width_);
    const std::size_t gates = directions_.front().gates() * directions_.size();
    if (type == NetworkType::cnn_bigru) {
      to_gates_.emplace(tensors, "network.to_gates", words_.width(), gates);
    } else if (words_.width() != gates) {
      throw Error("the gates do not fit the table");
    }
  }

  [[nodiscard]] Matrix logits(std::span<const Input> inputs) const override {
    std::vector<std::size_t> order(inputs.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, std::greater(), [&](std::size_t i) { return inputs[i].length(); });
    Matrix pooled(inputs.size(), directions_.size() * width_);
    for (std::size_t first = 0; first < order.size(); first += batch_size) {
      const auto batch =
          std::span(order).subspan(first, std::min(batch_size, order.size() - first));
      const Matrix states = states_of(inputs, batch);
      // Equal scores make attention the mean.
      std::vector<float> scores =
          attention_ ? attention_->scores(states) : std::vector<float>(states.rows());
      std::size_t row = 0;
      for (const std::size_t i : batch) {
        pool(states.data(row), std::span(scores).subspan(row, inputs[i].length()), pooled[i]);
        row += inputs[i].length();
      }
    }
    return output_.apply(pooled);
  }

  [[nodiscard]] std::vector<float> attention(const Input& input) const override {
    if (!attention_) return {};
    const std::size_t only = 0;
    std::vector<float> weights = attention_->scores(states_of({&input, 1}, {&only, 1}));
    softmax(weights);
    return weights;
  }

 private:
  /// A row for each word, of one input after the other.
  [[nodiscard]] Matrix states_of(std::span<const Input> inputs,
                                 std::span<const std::size_t> longest_first) const {
    std::vector<std::size_t> lengths;
    for (const std::size_t i : longest_first) lengths.push_back(inputs[i].length());
    Matrix words(std::reduce(lengths.begin(), lengths.end()), words_.width());
    std::size_t row = 0;
    for (const std::size_t i : longest_first) {
      words_.apply(inputs[i], words, row);
      row += inputs[i].length();
    }
    if (to_gates_) {
      kernels::relu(words.data(), words.rows() * words.stride());
      words = to_gates_->apply(words);
    }
    Matrix states(words.rows(), directions_.size() * width_);
    for (std::size_t d = 0; d < directions_.size(); ++d) {
      directions_[d].run(words, lengths, d == 1, states);
    }
    return states;
  }

  void pool(const float* states, std::span<float> scores, std::span<float> pooled) const {
    if (!takes_mean_) {
      kernels::pool_largest(states, scores.size(), pooled.size(), pooled.data());
      return;
    }
    softmax(scores);
    for (const float weight : scores) {
      for (float& sum : pooled) sum += weight * *states++;
    }
  }

  bool takes_mean_;
  WordLayer words_;
  std::size_t width_;
  Dense output_;
  std::optional<Dense> to_gates_;
  std::optional<Attention> attention_;
  std::vector<Recurrence> directions_;
};

}  // namespace

std::unique_ptr<const Network> load_recurrent_network(NetworkType type, const Tensors& tensors,
                                                      std::size_t table_rows, std::size_t classes) {
  return std::make_unique<RecurrentNetwork>(type, tensors, table_rows, classes);
}

}  // namespace webkind
