#pragma once

#include <string>

#include "nn/tensor.h"
#include "text/word_index.h"

namespace webkind {

/// The words that a tensor holds as lines. Throws Error where it is missing.
inline WordIndex read_words(const Tensors& tensors, const std::string& name) {
  const Tensor lines = require<std::uint8_t>(tensors, name, {any_size});
  return {lines.bytes, lines.owner};
}

}  // namespace webkind
