#include "web/content/seen_texts.h"

#include <xxhash.h>

#include <bit>

namespace webkind {

SeenTexts::SeenTexts(std::size_t count) { slots_->resize(std::bit_ceil((2 * count) + 1)); }

bool SeenTexts::add(std::string_view text) {
  std::vector<std::uint64_t>& slots = *slots_;
  // A vacant slot holds 0.
  const std::uint64_t hash = XXH3_64bits(text.data(), text.size()) | (std::uint64_t{1} << 63U);
  for (std::size_t index = hash;; ++index) {
    std::uint64_t& slot = slots[index & (slots.size() - 1)];
    if (slot == hash) return false;
    if (slot != 0) continue;
    slot = hash;
    return true;
  }
}

}  // namespace webkind
