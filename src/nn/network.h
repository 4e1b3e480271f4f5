#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "nn/input.h"
#include "nn/matrix.h"
#include "nn/tensor.h"

namespace webkind {

enum class NetworkType : std::uint8_t {
  none,
  /// An image's features, straight into the output layer.
  features,
  /// The weighted sum of the word vectors, at unit length, into the output layer.
  average,
  /// A small network on each word, then the largest and the mean over words, then a hidden layer.
  pooled,
  cnn,
  gru,
  bigru,
  cnn_bigru,
  bilstm_attention,
  bilstm_mean,
  bilstm_max
};

constexpr bool reads_words(NetworkType type) { return type >= NetworkType::average; }
constexpr bool has_lstm(NetworkType type) { return type >= NetworkType::bilstm_attention; }

/// The URL paper's window: a word and its two neighbours.
inline constexpr std::size_t convolution_window = 3;

/// A trained network on our own kernels. Whatever its first layers make of a single word is in
/// "network.table" already, so those layers cost one look-up.
class Network {
 public:
  Network() = default;
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  virtual ~Network() = default;

  /// Nothing is padded: each input costs its own length.
  [[nodiscard]] virtual Matrix logits(std::span<const Input> inputs) const = 0;
  /// A network that sums word vectors gives each input's embedding too, at unit length. Any other
  /// leaves `embeddings` as it is. A row that is filled in already is not found again.
  [[nodiscard]] virtual Matrix logits_and_embeddings(std::span<const Input> inputs,
                                                     Matrix& /*embeddings*/) const {
    return logits(inputs);
  }

  /// Says whether both give the same embeddings, so that they can share them.
  [[nodiscard]] virtual bool has_embeddings_of(const Network& /*other*/) const { return false; }

  /// The weight of each word; empty for a network without attention.
  [[nodiscard]] virtual std::vector<float> attention(const Input& /*input*/) const { return {}; }
};

/// Throws Error where the tensors do not make such a network.
std::unique_ptr<const Network> load_network(NetworkType type, const Tensors& tensors,
                                            std::size_t table_rows, std::size_t classes);

}  // namespace webkind
