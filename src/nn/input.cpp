#include "nn/input.h"

#include <algorithm>

namespace webkind {

void merge_equal_rows(std::vector<WeightedRow>& rows) {
  std::ranges::stable_sort(rows, {}, &WeightedRow::row);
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
