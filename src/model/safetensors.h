#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "nn/tensor.h"

namespace webkind {

/// Holds the contents of a safetensors file.
struct Archive {
  std::map<std::string, std::string> metadata;
  Tensors tensors;

  /// Throws Error if there is no such entry.
  [[nodiscard]] const std::string& entry(const std::string& key) const;
};

/// The tensors point into `bytes`, which `owner` keeps alive and which must be 8-byte aligned.
/// Throws Error, with the cause alone, for anything malformed.
Archive parse_safetensors(std::string_view bytes, const std::shared_ptr<const void>& owner);

/// Only the metadata, which can be read even where the tensors cannot.
std::map<std::string, std::string> parse_safetensors_metadata(std::string_view bytes);

std::string serialize_safetensors(const Archive& archive);

}  // namespace webkind
