#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <string_view>

namespace webkind {

struct GzipMember {
  /// Offsets in the compressed file.
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  /// Unlike a string, it need not be cleared before it is filled.
  std::unique_ptr<char[]> bytes;  // NOLINT(modernize-avoid-c-arrays)
  std::size_t size = 0;
};

struct InflatedAhead {
  std::deque<GzipMember> members;
  /// All members that start before this offset have been tried.
  std::uint64_t tried_until = 0;
};

/// Inflates side by side the small members that lie whole within `block`, which stands at `offset`
/// in its file. A web archive has one for each record. One thread inflates only the first, which
/// is then still in its cache when it is read.
///
/// Gzip does not say where a member ends, so this guesses that one starts at each magic number.
/// A guess holds only if it inflates exactly up to the next and has the right checksum. Any other
/// member is left out, for the caller to read as a stream.
InflatedAhead inflate_ahead(std::string_view block, std::uint64_t offset, std::size_t threads);

}  // namespace webkind
