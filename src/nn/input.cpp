#include "nn/input.h"

#include <algorithm>
#include <bit>

namespace webkind {

void merge_equal_rows(std::vector<WeightedRow>& all, std::size_t start) {
  const std::span rows = std::span(all).subspan(start);
  constexpr std::uint32_t vacant = UINT32_MAX;
  struct Slot {
    std::uint32_t row = vacant;
    std::uint32_t index = 0;
  };
  // At this low load factor a probe mostly ends at its first slot, which the processor can predict.
  const auto bits = static_cast<unsigned>(std::bit_width((3 * rows.size()) + 1));
  thread_local std::vector<Slot> table;
  table.assign(std::size_t{1} << bits, {});
  Slot* const slots = table.data();
  const std::size_t last = table.size() - 1;

  std::uint32_t kept = 0;
  for (const WeightedRow each : rows) {
    std::size_t at = (each.row * std::uint64_t{0x9E3779B97F4A7C15}) >> (64 - bits);
    // Whether a row is new cannot be predicted, so nothing branches on that.
    while (std::min(slots[at].row ^ each.row, slots[at].row ^ vacant) != 0) at = (at + 1) & last;
    const auto is_new = static_cast<std::uint32_t>(slots[at].row == vacant);
    const std::uint32_t index = slots[at].index + (is_new * kept);
    slots[at] = {each.row, index};
    rows[kept] = {each.row, 0};
    rows[index].weight += each.weight;
    kept += is_new;
  }
  all.resize(start + kept);
}

}  // namespace webkind
