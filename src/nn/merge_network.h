#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "nn/layers.h"

namespace webkind {

/// The merge architecture of Tanti, Gatt and Camilleri: an LSTM reads the words so far, and only
/// its state meets the image, as a product in a hidden layer that tells the next word.
class MergeNetwork {
 public:
  /// Special tokens. The first starts and ends a caption.
  static constexpr std::uint32_t boundary = 0;
  static constexpr std::uint32_t unknown = 1;
  static constexpr std::size_t longest_caption = 30;

  MergeNetwork(const Tensors& tensors, std::size_t rows);

  /// The likeliest caption that a search with this many beams finds. It has no unknown word.
  [[nodiscard]] std::vector<std::uint32_t> search(std::span<const float> features,
                                                  std::size_t beams) const;
  /// Gives the log-probability of this caption, including its end.
  [[nodiscard]] float log_probability(std::span<const float> features,
                                      std::span<const std::uint32_t> words) const;

 private:
  struct Beam {
    std::vector<std::uint32_t> words;
    float log_probability = 0;
    /// The LSTM's state and memory, before it has read the last word.
    Matrix lstm;
  };

  [[nodiscard]] Matrix project(std::span<const float> features) const;
  /// Has each beam read its last word, and gives the probabilities of its next.
  [[nodiscard]] Matrix advance(std::span<Beam> beams, const Matrix& image) const;

  RowTable gates_of_words_;
  std::size_t width_;
  Tensor gate_bias_;
  Dense gates_of_state_;
  Dense from_image_;
  Dense from_state_;
  Dense output_;
};

}  // namespace webkind
