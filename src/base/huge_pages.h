#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <vector>

namespace webkind {

inline constexpr std::size_t huge_page_bytes = 2UL * 1024 * 1024;

/// Gives a table of zeros for reading at random, which is quicker on huge pages.
inline std::vector<float> zeros_on_huge_pages(std::size_t count) {
  std::vector<float> zeros;
  zeros.reserve(count);
  void* start = zeros.data();
  std::size_t bytes = count * sizeof(float);
  if (std::align(huge_page_bytes, huge_page_bytes, start, bytes) != nullptr)
    ::madvise(start, bytes / huge_page_bytes * huge_page_bytes, MADV_HUGEPAGE);
  zeros.resize(count);
  return zeros;
}

}  // namespace webkind
