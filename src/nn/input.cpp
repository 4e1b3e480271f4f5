#include "nn/input.h"

#include <bit>
#include <utility>

namespace webkind {

std::size_t merge_to_front(std::span<WeightedRow> rows) {
  struct Slot {
    /// One more than the row, so that 0 is vacant.
    std::uint32_t tag = 0;
    float weight = 0;
  };
  // At this low load factor a probe mostly ends at its first slot, which the processor can predict.
  const std::size_t last = std::bit_ceil((4 * rows.size()) + 1) - 1;
  // All of its slots are vacant between calls.
  thread_local std::vector<Slot> table;
  if (table.size() <= last) table.resize(last + 1);
  Slot* const slots = table.data();
  std::size_t kept = 0;
  for (const WeightedRow& each : rows) {
    const std::uint32_t tag = each.row + 1;
    std::size_t at = tag & last;
    std::uint64_t found = slots[at].tag;
    // Whether a row is new cannot be predicted, so nothing branches on that. The steps are long
    // and odd, since the rows of common words lie side by side.
    while (found * (found ^ tag) != 0) [[unlikely]] {
      at = (at + (((tag * 0x9E3779B1U) >> 12U) | 1U)) & last;
      found = slots[at].tag;
    }
    slots[at].tag = tag;
    slots[at].weight += each.weight;
    rows[kept].row = static_cast<std::uint32_t>(at);
    kept += static_cast<std::size_t>(found == 0);
  }
  for (WeightedRow& each : rows.first(kept)) {
    each = std::bit_cast<WeightedRow>(std::exchange(slots[each.row], {}));
    --each.row;
  }
  return kept;
}

}  // namespace webkind
