#include "formats/streams/gzip_members.h"

#include <libdeflate.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <span>

#include "base/limits.h"
#include "base/threads.h"
#include "formats/streams/decompressors.h"

namespace webkind {
namespace {

/// A header and a trailer take this much.
constexpr std::size_t smallest_member = 18;
constexpr std::size_t largest_member = 4 * limits::mebibyte;
/// No member inflates to more than this many times its size.
constexpr std::size_t deflate_ratio = 1032;
/// Pages shrink to about a fifth, so this seldom stops a block short.
constexpr std::size_t largest_ratio = 12;

bool inflate(std::string_view packed, std::span<char> bytes) {
  thread_local const std::unique_ptr<libdeflate_decompressor,
                                     decltype(&libdeflate_free_decompressor)>
      inflater(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);

  std::size_t used = 0;
  return inflater &&
         libdeflate_gzip_decompress_ex(inflater.get(), packed.data(), packed.size(), bytes.data(),
                                       bytes.size(), &used, nullptr) == LIBDEFLATE_SUCCESS &&
         used == packed.size();
}

/// A member ends with the size of what it holds.
std::size_t stated_size(std::string_view packed) {
  std::uint32_t size = 0;
  std::memcpy(&size, packed.data() + packed.size() - sizeof size, sizeof size);
  return size;
}

}  // namespace

InflatedAhead inflate_ahead(std::string_view block, std::uint64_t offset, std::size_t threads) {
  InflatedAhead ahead;
  auto& members = ahead.members;
  std::size_t start = 0;
  for (std::size_t total = 0; total < (threads == 1 ? 1 : largest_ratio * block.size());) {
    const std::size_t end = block.find(magic_of(Compression::gzip), start + smallest_member);
    if (end == std::string_view::npos) break;
    if (const std::size_t size = stated_size(block.substr(0, end));
        size <= std::min(largest_member, deflate_ratio * (end - start))) {
      members.push_back({offset + start, offset + end});
      total += size;
    }
    start = end;
  }
  ahead.tried_until = offset + start;
  for_each_slice(members.size(), 1, threads, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      GzipMember& member = members[i];
      const std::string_view packed =
          block.substr(member.start - offset, member.end - member.start);
      member.size = stated_size(packed);
      // NOLINTNEXTLINE(modernize-avoid-c-arrays)
      member.bytes = std::make_unique_for_overwrite<char[]>(member.size);
      if (!inflate(packed, {member.bytes.get(), member.size})) member.size = 0;
    }
  });
  std::erase_if(members, [](const GzipMember& member) { return member.size == 0; });
  return ahead;
}

}  // namespace webkind
