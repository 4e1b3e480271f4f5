#include "train/learners/pooled_learner.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "nn/kernels.h"
#include "nn/vectors.h"
#include "train/learners/batch_learner.h"
#include "train/learners/trainable_layer.h"

namespace webkind {
namespace {

constexpr std::size_t word_layer_width = 384;
constexpr std::size_t hidden_width = 128;
/// Outside training, this many examples or words are taken at once.
constexpr std::size_t rows_at_once = 1024;

/// Vectors of which a batch changes only its own, by Adagrad with one accumulator for each.
struct AdagradTable {
  Matrix values;
  /// The learning rate of each row; 0 freezes it.
  std::vector<float> rates;
  std::vector<float> squares = std::vector<float>(rates.size());

  void learn(std::size_t row, std::span<const float> gradient) {
    // The constant keeps a row from jumping at a gradient that is all but zero.
    constexpr float damping = 1e-9F;
    squares[row] += dot(gradient, gradient) / static_cast<float>(gradient.size());
    add_scaled(gradient, -rates[row] / std::sqrt(squares[row] + damping), values[row]);
  }
};

/// The last row is that of unknown words, and stays at zero.
AdagradTable word_table(const NetworkTask& task) {
  const Matrix& vectors = task.embeddings->vectors.values;
  double lengths = 1e-9;
  double count = 0;
  for (std::size_t row = 0; row < vectors.rows(); ++row) {
    const float length = std::sqrt(dot(vectors[row], vectors[row]));
    lengths += length;
    count += length > 0 ? 1 : 0;
  }
  AdagradTable table{Matrix(vectors.rows() + 1, vectors.width()),
                     std::vector<float>(vectors.rows() + 1)};
  for (std::size_t row = 0; row < vectors.rows(); ++row) {
    add_scaled(vectors[row], static_cast<float>(mean_vector_length * count / lengths),
               table.values[row]);
    table.rates[row] = task.learning_rate_of_word(row);
  }
  return table;
}

Matrix rows_of(const Matrix& matrix, std::span<const std::uint32_t> rows) {
  Matrix chosen(rows.size(), matrix.width());
  for (std::size_t i = 0; i < rows.size(); ++i) set_row(chosen, i, matrix[rows[i]]);
  return chosen;
}

/// The distinct rows of a table that a batch reads, numbered as they are met.
class RowNumbers {
 public:
  explicit RowNumbers(std::size_t table_rows) : numbers_(table_rows, absent) {}

  std::uint32_t number_of(std::uint32_t row) {
    if (numbers_[row] == absent) {
      numbers_[row] = static_cast<std::uint32_t>(rows_.size());
      rows_.push_back(row);
    }
    return numbers_[row];
  }

  void clear() {
    for (const std::uint32_t row : rows_) numbers_[row] = absent;
    rows_.clear();
  }

  [[nodiscard]] const std::vector<std::uint32_t>& rows() const { return rows_; }

 private:
  static constexpr std::uint32_t absent = UINT32_MAX;

  std::vector<std::uint32_t> numbers_;
  std::vector<std::uint32_t> rows_;
};

/// A layer's input, and the factors by which ReLU and dropout made it, for the way back.
struct Activations {
  Matrix values;
  Matrix factors;
};

class PooledLearner final : public BatchLearner {
 public:
  explicit PooledLearner(const NetworkTask& task)
      : BatchLearner(task),
        width_(task.settings.width),
        words_(word_table(task)),
        characters_{Matrix(task.settings.character_rows, width_),
                    std::vector(task.settings.character_rows, character_rate)},
        batch_words_(words_.rates.size()),
        batch_characters_(characters_.rates.size()),
        widen_(layer(words_.values.width(), word_layer_width)),
        narrow_(layer(word_layer_width, width_)),
        hidden_(layer(2 * padded(width_), hidden_width)),
        output_(layer(hidden_width, task.classes)) {}

  Matrix logits(const Selection& examples) override {
    Matrix all(examples.size(), task().classes);
    for (std::size_t first = 0; first < examples.size(); first += rows_at_once) {
      const std::size_t count = std::min(rows_at_once, examples.size() - first);
      const Matrix part = forward(Examples(examples).subspan(first, count), LayerWeights::averaged);
      for (std::size_t i = 0; i < count; ++i) set_row(all, first + i, part[i]);
    }
    return all;
  }

  void store(Tensors& tensors) override {
    const std::size_t words = words_.values.rows();
    Matrix table(words + characters_.values.rows(), width_);
    for (std::size_t first = 0; first < words; first += rows_at_once) {
      std::vector<std::uint32_t> rows(std::min(rows_at_once, words - first));
      std::iota(rows.begin(), rows.end(), static_cast<std::uint32_t>(first));
      const Matrix folded = word_layers(rows, LayerWeights::averaged);
      for (std::size_t i = 0; i < rows.size(); ++i) set_row(table, first + i, folded[i]);
    }
    for (std::size_t row = words; row < table.rows(); ++row)
      set_row(table, row, characters_.values[row - words]);
    RowTable::store(table, "network.table", tensors);
    tensors["network.table.bias"] = Tensor::of(std::vector<float>(padded(width_)));
    hidden_.store("network.hidden", tensors);
    output_.store("network.output", tensors);
  }

 private:
  TrainableLayer layer(std::size_t inputs, std::size_t outputs) {
    TrainableLayer made(inputs, outputs, task().settings.learning_rate, task().threads);
    made.randomise(random());
    return made;
  }

  /// Drops this share of the usual dropout, in training alone.
  Activations dropped(Matrix values, double share, LayerWeights which) {
    if (which == LayerWeights::averaged) return {std::move(values), {}};
    Matrix factors = dropout_factors(values, share * task().settings.dropout, random());
    multiply_each(factors, values);
    return {std::move(values), std::move(factors)};
  }

  Activations rectified(Matrix values, double share, LayerWeights which) {
    kernels::relu(values.data(), values.rows() * values.stride());
    Activations result = dropped(std::move(values), share, which);
    const std::span factors(result.factors.data(), result.factors.rows() * result.factors.stride());
    const std::span activated(result.values.data(), factors.size());
    std::ranges::transform(factors, activated, factors.begin(),
                           [](float factor, float value) { return value > 0 ? factor : 0; });
    return result;
  }

  Matrix word_layers(std::span<const std::uint32_t> rows, LayerWeights which) {
    vectors_ = dropped(rows_of(words_.values, rows), 0.5, which);
    widened_ = rectified(widen_.apply(vectors_.values, which), 0.5, which);
    return narrow_.apply(widened_.values, which);
  }

  [[nodiscard]] std::uint32_t character_row(WeightedRow ngram) const {
    return ngram.row - static_cast<std::uint32_t>(words_.values.rows());
  }

  Matrix forward(Examples batch, LayerWeights which) {
    batch_words_.clear();
    std::size_t positions = 0;
    for (const Example* example : batch) {
      for (std::size_t i = 0; i < example->input.length(); ++i, ++positions)
        batch_words_.number_of(example->input.word(i).front().row);
    }
    const Matrix distinct = word_layers(batch_words_.rows(), which);
    positions_.reset(positions, width_);
    Matrix pooled(batch.size(), 2 * padded(width_));
    for (std::size_t i = 0, first = 0; i < batch.size(); first += batch[i++]->input.length()) {
      const Input& input = batch[i]->input;
      for (std::size_t word = 0; word < input.length(); ++word) {
        const auto rows = input.word(word);
        set_row(positions_, first + word, distinct[batch_words_.number_of(rows.front().row)]);
        for (const WeightedRow ngram : rows.subspan(1))
          add_scaled(characters_.values[character_row(ngram)], ngram.weight,
                     positions_[first + word]);
      }
      kernels::pool_rectified(positions_.data(first), input.length(), padded(width_),
                              pooled.data(i), pooled.data(i) + padded(width_));
    }
    pooled_ = dropped(std::move(pooled), 0.5, which);
    hidden_units_ = rectified(hidden_.apply(pooled_.values, which), 1, which);
    return output_.apply(hidden_units_.values, which);
  }

  /// Has a layer learn, and gives the gradients by its input before ReLU and dropout.
  static Matrix back_through(TrainableLayer& each, const Activations& input,
                             const Matrix& gradients) {
    Matrix by_input = each.propagate(gradients);
    multiply_each(input.factors, by_input);
    each.learn(input.values, gradients);
    return by_input;
  }

  /// The mean's gradient goes to every active position, and the maximum's to the largest.
  [[nodiscard]] Matrix back_through_pooling(Examples batch, const Matrix& by_pooled) const {
    Matrix gradients(positions_.rows(), width_);
    Matrix largest(1, width_);
    std::vector<float> of_mean(width_);
    std::vector<float> of_largest(width_);
    for (std::size_t i = 0, first = 0; i < batch.size(); first += batch[i++]->input.length()) {
      const std::size_t length = batch[i]->input.length();
      kernels::pool_largest(positions_.data(first), length, padded(width_), largest.data());
      for (std::size_t unit = 0; unit < width_; ++unit) {
        of_largest[unit] = by_pooled[i][unit];
        of_mean[unit] = by_pooled[i][padded(width_) + unit] / static_cast<float>(length);
      }
      // Products stand for conditions, so that the loop over the units is vectorised.
      for (std::size_t at = first; at < first + length; ++at) {
        for (std::size_t unit = 0; unit < width_; ++unit) {
          const float value = positions_[at][unit];
          const float own = of_largest[unit] * static_cast<float>(value == largest[0][unit]);
          of_largest[unit] -= own;
          gradients[at][unit] = (of_mean[unit] + own) * static_cast<float>(value > 0);
        }
      }
    }
    return gradients;
  }

  /// Has the characters learn, and gives the gradients by each distinct word's activations.
  Matrix back_through_positions(Examples batch, const Matrix& by_position) {
    batch_characters_.clear();
    for (const Example* example : batch) {
      for (const WeightedRow each : example->input.rows) {
        if (each.row >= words_.values.rows()) batch_characters_.number_of(character_row(each));
      }
    }
    Matrix by_word(batch_words_.rows().size(), width_);
    Matrix by_character(batch_characters_.rows().size(), width_);
    std::size_t position = 0;
    for (const Example* example : batch) {
      for (std::size_t i = 0; i < example->input.length(); ++i, ++position) {
        const auto rows = example->input.word(i);
        add_scaled(by_position[position], 1, by_word[batch_words_.number_of(rows.front().row)]);
        for (const WeightedRow ngram : rows.subspan(1))
          add_scaled(by_position[position], ngram.weight,
                     by_character[batch_characters_.number_of(character_row(ngram))]);
      }
    }
    for (std::size_t i = 0; i < by_character.rows(); ++i)
      characters_.learn(batch_characters_.rows()[i], by_character[i]);
    return by_word;
  }

  void learn_vectors(const Matrix& by_widened) {
    const std::vector<std::uint32_t>& rows = batch_words_.rows();
    std::vector<std::uint32_t> learning;
    for (std::uint32_t i = 0; i < rows.size(); ++i) {
      if (words_.rates[rows[i]] > 0) learning.push_back(i);
    }
    if (learning.empty()) return;
    Matrix gradients = widen_.propagate(rows_of(by_widened, learning));
    multiply_each(rows_of(vectors_.factors, learning), gradients);
    for (std::size_t i = 0; i < learning.size(); ++i) words_.learn(rows[learning[i]], gradients[i]);
  }

  void train_batch(Examples batch) override {
    Matrix gradients = gradients_of(forward(batch, LayerWeights::latest), batch);
    gradients = back_through(output_, hidden_units_, gradients);
    gradients = back_through(hidden_, pooled_, gradients);
    gradients = back_through_positions(batch, back_through_pooling(batch, gradients));
    gradients = back_through(narrow_, widened_, gradients);
    learn_vectors(gradients);
    widen_.learn(vectors_.values, gradients);
  }

  std::size_t width_;
  AdagradTable words_;
  AdagradTable characters_;
  RowNumbers batch_words_;
  RowNumbers batch_characters_;
  TrainableLayer widen_;
  TrainableLayer narrow_;
  TrainableLayer hidden_;
  TrainableLayer output_;

  /// What the last batch left on its way forward.
  Activations vectors_;
  Activations widened_;
  Matrix positions_;
  Activations pooled_;
  Activations hidden_units_;
};

}  // namespace

std::unique_ptr<Learner> make_pooled_learner(const NetworkTask& task) {
  return std::make_unique<PooledLearner>(task);
}

}  // namespace webkind
