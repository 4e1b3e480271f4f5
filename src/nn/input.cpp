#include "nn/input.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace webkind {
namespace {

/// This is a stable radix sort. A page has a thousand rows, whose order a comparison could never
/// predict.
void sort_by_row(std::vector<WeightedRow>& rows) {
  if (rows.size() < 64) {
    // By insertion, since stable_sort would allocate.
    for (std::size_t i = 1; i < rows.size(); ++i) {
      const WeightedRow next = rows[i];
      std::size_t place = i;
      for (; place > 0 && rows[place - 1].row > next.row; --place) rows[place] = rows[place - 1];
      rows[place] = next;
    }
    return;
  }
  constexpr unsigned digit_bits = 9;
  const std::uint64_t largest = std::ranges::max(rows, {}, &WeightedRow::row).row;
  std::vector<WeightedRow> sorted(rows.size());
  for (unsigned shift = 0; largest >> shift != 0; shift += digit_bits) {
    std::array<std::uint32_t, 1U << digit_bits> places{};
    for (const WeightedRow each : rows) ++places[(each.row >> shift) % places.size()];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
    for (const WeightedRow each : rows)
      sorted[places[(each.row >> shift) % places.size()]++] = each;
    rows.swap(sorted);
  }
}

}  // namespace

void merge_equal_rows(std::vector<WeightedRow>& rows) {
  sort_by_row(rows);
  std::size_t kept = 0;
  for (const WeightedRow row : rows) {
    if (kept > 0 && rows[kept - 1].row == row.row) {
      rows[kept - 1].weight += row.weight;
    } else {
      rows[kept++] = row;
    }
  }
  rows.resize(kept);
}

}  // namespace webkind
