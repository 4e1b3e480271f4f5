#include "base/base64.h"

#include <simdutf.h>

namespace webkind {

std::optional<std::string> decode_base64(std::string_view text) {
  std::string bytes(text.size(), '\0');
  const simdutf::result result = simdutf::base64_to_binary(text.data(), text.size(), bytes.data());
  if (result.error != simdutf::SUCCESS) return std::nullopt;
  bytes.resize(result.count);
  return bytes;
}

std::string encode_base64(std::string_view bytes) {
  std::string text(simdutf::base64_length_from_binary(bytes.size()), '\0');
  simdutf::binary_to_base64(bytes.data(), bytes.size(), text.data());
  return text;
}

}  // namespace webkind
