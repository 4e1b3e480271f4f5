#include "text/runs.h"

#include <array>
#include <bit>
#include <vector>

#include "text/byte_block.h"

namespace webkind {
namespace {

constexpr std::size_t stride = 64;

/// Bit masks, with a bit for each byte of a stride.
struct ByteKinds {
  std::uint64_t letters = 0;
  std::uint64_t digits = 0;
  std::uint64_t marks = 0;
};

/// Spaces follow the end of `text`.
ByteKinds kinds_at_start(std::string_view text, Marks marks) {
  std::array<char, stride> padded;
  if (text.size() < stride) {
    padded.fill(' ');
    text.copy(padded.data(), stride);
    text = {padded.data(), stride};
  }
  ByteKinds kinds;
  std::uint64_t spaces = 0;
  for (std::size_t at = 0; at < stride; at += ByteBlock::size) {
    const ByteBlock block({&text[at], ByteBlock::size});
    kinds.letters |= (block.within('a', 'z') | block.within('A', 'Z') | block.within(128, 255))
                     << at;
    kinds.digits |= block.within('0', '9') << at;
    spaces |= block.within(' ', ' ') << at;
  }
  if (marks == Marks::kept) kinds.marks = ~(kinds.letters | kinds.digits | spaces);
  return kinds;
}

}  // namespace

std::span<Run> find_runs(std::string_view text, Marks marks) {
  thread_local std::vector<Run> buffer;
  if (buffer.size() < text.size()) buffer.resize(text.size());
  Run* started = buffer.data();
  Run* ended = started;
  ByteKinds last;
  for (std::uint32_t at = 0; at <= text.size(); at += stride) {
    const ByteKinds here = kinds_at_start(text.substr(at), marks);
    const auto before = [&](std::uint64_t ByteKinds::* kind) {
      return (here.*kind << 1U) | (last.*kind >> (stride - 1));
    };
    const std::uint64_t letters = before(&ByteKinds::letters);
    const std::uint64_t digits = before(&ByteKinds::digits);
    for (std::uint64_t starts = (here.letters & ~letters) | (here.digits & ~digits) | here.marks;
         starts != 0; starts &= starts - 1)
      started++->start = at + static_cast<std::uint32_t>(std::countr_zero(starts));
    for (std::uint64_t ends =
             (letters & ~here.letters) | (digits & ~here.digits) | before(&ByteKinds::marks);
         ends != 0; ends &= ends - 1)
      ended++->end = at + static_cast<std::uint32_t>(std::countr_zero(ends));
    last = here;
  }
  return {buffer.data(), ended};
}

}  // namespace webkind
