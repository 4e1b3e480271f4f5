#include "nn/network.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "nn/kernels.h"
#include "nn/layers.h"
#include "webkind/error.h"

namespace webkind {
namespace {

/// Inputs that run through a recurrent network together; more would only spill the caches.
constexpr std::size_t recurrent_batch = 48;

/// The folded first layer: a row of activations for each word.
class WordLayer {
 public:
  /// With a window, a table row holds what its word adds at the next, its own and the last place.
  WordLayer(const Tensors& tensors, std::size_t table_rows, std::size_t window)
      : table_(tensors, "network.table", table_rows),
        window_(window),
        bias_(require<float>(tensors, "network.table.bias", {table_.width() / window})) {
    if (padded(width()) * window != table_.width())
      throw Error("the window does not fit the table");
  }

  [[nodiscard]] std::size_t width() const { return bias_.shape[0]; }

  [[nodiscard]] Matrix apply(const Input& input) const {
    Matrix words(input.length(), width());
    apply(input, words, 0);
    return words;
  }

  void apply(const Input& input, Matrix& words, std::size_t first_row) const {
    for (std::size_t i = 0; i < input.length(); ++i) {
      std::ranges::copy(bias_.values<float>(), words.data(first_row + i));
      if (window_ == 1) table_.add_rows(input.word(i), words.data(first_row + i));
    }
    if (window_ > 1) convolve(input, words, first_row);
  }

 private:
  void convolve(const Input& input, Matrix& words, std::size_t first_row) const {
    std::vector<float> taps(table_.width());
    for (std::size_t i = 0; i < input.length(); ++i) {
      std::ranges::fill(taps, 0.0F);
      table_.add_rows(input.word(i), taps.data());
      for (std::size_t tap = 0; tap < window_; ++tap) {
        // Before the first word this wraps around, and is then past the end as well.
        const std::size_t place = i + (window_ / 2) - tap;
        if (place < input.length()) {
          kernels::add(&taps[tap * width()], width(), words.data(first_row + place));
        }
      }
    }
  }

  RowTable table_;
  std::size_t window_;
  Tensor bias_;
};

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
  }

  [[nodiscard]] Matrix logits(std::span<const Input> inputs) const override {
    Matrix directions(inputs.size(), centre_.shape[0]);
    for (std::size_t i = 0; i < inputs.size(); ++i) find_direction(inputs[i], directions[i]);
    return output_.apply(directions);
  }

 private:
  void find_direction(const Input& input, std::span<float> sum) const {
    std::vector<WeightedRow> rows;
    float total_weight = 0;
    for (std::size_t i = 0; i < input.length(); ++i) {
      const std::uint32_t row = input.word(i).front().row;
      if (row == vectors_.rows()) continue;
      rows.push_back({row, input.word_weight(i) * word_weights_.values<float>()[row]});
      total_weight += rows.back().weight;
    }
    vectors_.add_rows(rows, sum.data());
    for (std::size_t i = 0; i < sum.size(); ++i)
      sum[i] -= total_weight * centre_.values<float>()[i];
    const float length = std::sqrt(std::inner_product(sum.begin(), sum.end(), sum.begin(), 0.0F));
    for (float& value : sum) value /= std::max(length, 1e-12F);
  }

  RowTable vectors_;
  Tensor word_weights_;
  Tensor centre_;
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
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const Matrix words = words_.apply(inputs[i]);
      kernels::pool_rectified(words.data(), words.rows(), width, pooled.data(i),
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

/// gru, bigru and cnn-bigru. Without a convolution, the table holds the gates' inputs themselves.
class RecurrentNetwork final : public Network {
 public:
  RecurrentNetwork(NetworkType type, const Tensors& tensors, std::size_t table_rows,
                   std::size_t classes)
      : words_(tensors, table_rows, type == NetworkType::cnn_bigru ? convolution_window : 1),
        width_(require<float>(tensors, "network.forwards.weight", {any_size, any_size}).shape[1]),
        output_(tensors, "network.output", (type == NetworkType::gru ? 1 : 2) * width_, classes) {
    directions_.emplace_back(tensors, "network.forwards", width_);
    if (type != NetworkType::gru) directions_.emplace_back(tensors, "network.backwards", width_);
    const std::size_t gates = 3 * width_ * directions_.size();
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
    for (std::size_t first = 0; first < order.size(); first += recurrent_batch) {
      const std::size_t count = std::min(recurrent_batch, order.size() - first);
      run(inputs, std::span(order).subspan(first, count), pooled);
    }
    return output_.apply(pooled);
  }

 private:
  void run(std::span<const Input> inputs, std::span<const std::size_t> longest_first,
           Matrix& pooled) const {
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
    Matrix states(words.rows(), pooled.width());
    for (std::size_t d = 0; d < directions_.size(); ++d) {
      directions_[d].run(words, lengths, d == 1, states);
    }
    row = 0;
    for (const std::size_t i : longest_first) {
      kernels::pool_largest(states.data(row), inputs[i].length(), states.width(), pooled.data(i));
      row += inputs[i].length();
    }
  }

  WordLayer words_;
  std::size_t width_;
  Dense output_;
  std::optional<Dense> to_gates_;
  std::vector<Gru> directions_;
};

}  // namespace

std::unique_ptr<const Network> load_network(NetworkType type, const Tensors& tensors,
                                            std::size_t table_rows, std::size_t classes) {
  switch (type) {
    case NetworkType::none:
      return nullptr;
    case NetworkType::average:
      return std::make_unique<AverageNetwork>(tensors, table_rows, classes);
    case NetworkType::pooled:
      return std::make_unique<PooledNetwork>(tensors, table_rows, classes);
    case NetworkType::cnn:
      return std::make_unique<ConvolutionalNetwork>(tensors, table_rows, classes);
    default:
      return std::make_unique<RecurrentNetwork>(type, tensors, table_rows, classes);
  }
}

}  // namespace webkind
