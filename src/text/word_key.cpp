#include "text/word_key.h"

#include <algorithm>

namespace webkind {
namespace {

/// Reads up to eight bytes with two loads that may overlap, and nothing beyond them.
std::uint64_t packed_bytes(std::string_view bytes) {
  const std::size_t size = bytes.size();
  const auto load = [&](auto number, std::size_t offset) {
    std::memcpy(&number, bytes.data() + offset, sizeof number);
    return std::uint64_t{number} << (8 * offset);
  };
  if (size >= 4) return load(std::uint32_t{}, 0) | load(std::uint32_t{}, size - 4);
  if (size == 0) return 0;
  return load(std::uint8_t{}, 0) | load(std::uint8_t{}, size / 2) | load(std::uint8_t{}, size - 1);
}

}  // namespace

WordKey word_key(std::string_view word) {
  WordKey key = 0;
  while (!word.empty()) {
    const std::size_t size = std::min(word.size(), PackedWord::most_bytes);
    const std::size_t half = std::min<std::size_t>(size, 8);
    key = PackedWord{packed_bytes(word.substr(0, half)),
                     packed_bytes(word.substr(half, size - half)) ^ key}
              .key();
    word.remove_prefix(size);
  }
  return key;
}

}  // namespace webkind
