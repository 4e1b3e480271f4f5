#pragma once

#include <cstddef>
#include <vector>

#include "nn/layers.h"

namespace webkind {

/// DINOv2-small, from its tensors as Hugging Face's transformers names them.
class VisionTransformer {
 public:
  static constexpr std::size_t patch_side = 14;
  static constexpr std::size_t patches_a_side = 16;
  static constexpr std::size_t width = 384;

  /// Throws Error where the tensors are those of another network.
  explicit VisionTransformer(const Tensors& tensors);

  /// `patches` has a row for each, of its three planes one after the other.
  /// Gives the class token's output.
  [[nodiscard]] std::vector<float> features(const Matrix& patches) const;

 private:
  class Normalisation {
   public:
    Normalisation(const Tensors& tensors, const std::string& name);
    void apply(const Matrix& input, Matrix& output) const;

   private:
    Matrix gains_;
    Matrix shifts_;
  };

  struct Block {
    Normalisation before_attention;
    /// The queries, the keys and the values, side by side.
    Dense projection;
    Dense after_attention;
    Normalisation before_hidden;
    Dense hidden;
    Dense after_hidden;
  };

  Dense embedding_;
  /// A row is added to each token. The first row is the class token itself.
  Matrix positions_;
  std::vector<Block> blocks_;
  Normalisation last_;
};

}  // namespace webkind
