#include "text/kernels.h"

#include <algorithm>
#include <array>
#include <bit>

#ifndef HWY_TARGET_INCLUDE
namespace webkind {
namespace {

/// A mask has a bit for each of this many bytes.
constexpr std::size_t stride = 64;

/// For each byte, the indices of its bits that are set.
constexpr auto set_bits = [] {
  std::array<std::array<std::uint8_t, 8>, UINT8_MAX + 1> table{};
  for (unsigned byte = 0; byte < table.size(); ++byte) {
    for (unsigned rest = byte, count = 0; rest != 0; rest &= rest - 1)
      table[byte][count++] = static_cast<std::uint8_t>(std::countr_zero(rest));
  }
  return table;
}();

/// Gives the bytes of a stride and the two after it, with spaces for those past the end.
class Strides {
 public:
  explicit Strides(std::string_view text)
      : bytes_(reinterpret_cast<const std::uint8_t*>(text.data())),
        tail_start_((std::max<std::size_t>(text.size(), 2) - 2) / stride * stride) {
    tail_.fill(' ');
    std::copy(bytes_ + tail_start_, bytes_ + text.size(), tail_.begin());
  }

  [[nodiscard]] const std::uint8_t* at(std::size_t offset) const {
    return offset < tail_start_ ? bytes_ + offset : &tail_[offset - tail_start_];
  }

 private:
  const std::uint8_t* bytes_;
  std::size_t tail_start_;
  std::array<std::uint8_t, (2 * stride) + 2> tail_;
};

/// Collects offsets in the thread's buffer.
class Offsets {
 public:
  /// Gives room for two offsets of each byte of a stride, and one more.
  std::uint32_t* room() {
    if (count + (2 * stride) >= capacity_) [[unlikely]] {
      thread_local std::vector<Run> buffer;
      if (2 * buffer.size() <= count + (2 * stride)) buffer.resize(count + (2 * stride));
      first = &buffer.front().start;
      capacity_ = 2 * buffer.size();
    }
    return first + count;
  }

  std::uint32_t* first = nullptr;
  std::size_t count = 0;

 private:
  std::size_t capacity_ = 0;
};

}  // namespace
}  // namespace webkind
#endif

// A mask of 64 bytes needs vectors of a known width.
#define HWY_DISABLED_TARGETS (HWY_ALL_SVE | HWY_RVV)
#define HWY_COMPILE_ALL_ATTAINABLE
#define HWY_TARGET_INCLUDE "text/kernels.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace webkind::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<std::uint8_t, stride> byte_lanes;

/// Gives a bit for each byte of a stride that is from `first` to `last`, once `set` is set in it.
template <std::uint8_t first, std::uint8_t last, std::uint8_t set = 0>
HWY_INLINE std::uint64_t within(const std::uint8_t* bytes) {
  const hn::RebindToSigned<decltype(byte_lanes)> lanes;
  const auto all = [&](int value)
                       HWY_ATTR { return hn::Set(lanes, static_cast<std::int8_t>(value)); };
  std::uint64_t bits = 0;
  HWY_UNROLL(4)
  for (std::size_t at = 0; at < stride; at += hn::Lanes(lanes)) {
    auto values = hn::BitCast(lanes, hn::LoadU(byte_lanes, bytes + at));
    if (set != 0) values = hn::Or(values, all(set));
    // Processors compare signed bytes, so the range is moved to the lowest of those.
    const auto moved = hn::BitCast(
        lanes, hn::Sub(hn::BitCast(byte_lanes, values), hn::Set(byte_lanes, first ^ 0x80U)));
    const auto mask = first == last ? hn::Eq(values, all(first))
                                    : hn::Lt(moved, all(INT8_MIN + last - first + 1));
    bits |= hn::BitsFromMask(lanes, mask) << at;
  }
  return bits;
}

/// Writes `offset` plus the index of each bit, and gives their number. It may write a whole stride
/// of numbers, since a loop over the bits would end where the processor cannot predict it.
HWY_INLINE std::size_t write_offsets(std::uint64_t bits, std::size_t offset, std::uint32_t* out) {
  const hn::CappedTag<std::uint32_t, 8> numbers;
  const hn::Rebind<std::uint8_t, decltype(numbers)> indices;
  auto base = hn::Set(numbers, static_cast<std::uint32_t>(offset));
  std::size_t count = 0;
  HWY_UNROLL(8)
  for (std::size_t shift = 0; shift < stride; shift += 8) {
    const std::uint64_t byte = (bits >> shift) & UINT8_MAX;
    for (std::size_t i = 0; i < 8; i += hn::Lanes(numbers)) {
      hn::StoreU(hn::Add(base, hn::PromoteTo(numbers, hn::LoadU(indices, &set_bits[byte][i]))),
                 numbers, out + count + i);
    }
    count += hwy::PopCount(byte);
    base = hn::Add(base, hn::Set(numbers, 8));
  }
  return count;
}

/// Bit masks of the bytes of a stride.
struct ByteKinds {
  std::uint64_t letters = 0;
  std::uint64_t digits = 0;
  /// The first bytes of the characters from U+2000 to U+203F.
  std::uint64_t punctuation = 0;
};

/// Moves each bit on to the next byte.
HWY_INLINE std::uint64_t following(std::uint64_t here, std::uint64_t last) {
  return (here << 1U) | (last >> (stride - 1));
}

template <RunsOf kind>
HWY_INLINE ByteKinds kinds_of(const std::uint8_t* bytes, const ByteKinds& last) {
  if (kind == RunsOf::non_blanks) return {.letters = ~within<0, ' '>(bytes)};
  const std::uint64_t wide = within<0x80, 0xFF>(bytes);
  ByteKinds here{.letters = within<'a', 'z', 'a' - 'A'>(bytes) | wide,
                 .digits = within<'0', '9'>(bytes)};
  if (kind == RunsOf::words && wide != 0) {
    here.punctuation =
        within<0xE2, 0xE2>(bytes) & within<0x80, 0x80>(bytes + 1) & within<0x80, 0xBF>(bytes + 2);
    here.letters &= ~(here.punctuation | following(here.punctuation, last.punctuation) |
                      (here.punctuation << 2U) | (last.punctuation >> (stride - 2)));
  }
  return here;
}

template <RunsOf kind>
std::span<const Run> find_runs_of(std::string_view text) {
  const Strides strides(text);
  Offsets edges;
  ByteKinds last;
  for (std::size_t at = 0; at <= text.size(); at += stride) {
    const ByteKinds here = kinds_of<kind>(strides.at(at), last);
    const std::uint64_t of_letters = here.letters ^ following(here.letters, last.letters);
    const std::uint64_t of_digits = here.digits ^ following(here.digits, last.digits);
    last = here;
    std::uint32_t* out = edges.room();
    // Between a letter and a digit, one run ends and the next starts.
    const std::uint64_t twice = of_letters & of_digits;
    if (twice == 0) [[likely]] {
      edges.count += write_offsets(of_letters | of_digits, at, out);
      continue;
    }
    for (std::uint64_t rest = of_letters | of_digits; rest != 0; rest &= rest - 1) {
      const auto bit = static_cast<unsigned>(std::countr_zero(rest));
      std::fill_n(edges.first + edges.count, 2, static_cast<std::uint32_t>(at + bit));
      edges.count += 1 + ((twice >> bit) & 1U);
    }
  }
  return {reinterpret_cast<const Run*>(edges.first), edges.count / 2};
}

std::span<const Run> find_runs(std::string_view text, RunsOf kind) {
  if (kind == RunsOf::words) return find_runs_of<RunsOf::words>(text);
  if (kind == RunsOf::non_blanks) return find_runs_of<RunsOf::non_blanks>(text);
  return find_runs_of<RunsOf::letters_or_digits>(text);
}

std::span<const std::uint32_t> find_token_starts(std::string_view text) {
  const Strides strides(text);
  Offsets starts;
  ByteKinds last;
  for (std::size_t at = 0; at < text.size(); at += stride) {
    const ByteKinds here = kinds_of<RunsOf::letters_or_digits>(strides.at(at), last);
    const std::uint64_t others = within<' ', ' '>(strides.at(at)) |
                                 (here.letters & following(here.letters, last.letters)) |
                                 (here.digits & following(here.digits, last.digits));
    last = here;
    std::uint32_t* out = starts.room();
    starts.count += write_offsets(~others, at, out);
  }
  *starts.room() = static_cast<std::uint32_t>(text.size());
  return {starts.first, starts.count + 1};
}

std::vector<std::uint32_t> starts_of_lines(std::string_view lines) {
  const Strides strides(lines);
  std::size_t count = 1;
  for (std::size_t at = 0; at < lines.size(); at += stride)
    count += hwy::PopCount(within<'\n', '\n'>(strides.at(at)));
  std::vector<std::uint32_t> starts(count + stride);
  count = 1;
  for (std::size_t at = 0; at < lines.size(); at += stride)
    count += write_offsets(within<'\n', '\n'>(strides.at(at)), at + 1, &starts[count]);
  starts.resize(count);
  return starts;
}

}  // namespace
}  // namespace webkind::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace webkind {

HWY_EXPORT(find_runs);
HWY_EXPORT(find_token_starts);
HWY_EXPORT(starts_of_lines);

std::span<const Run> find_runs(std::string_view text, RunsOf kind) {
  return HWY_DYNAMIC_DISPATCH(find_runs)(text, kind);
}

std::span<const std::uint32_t> find_token_starts(std::string_view text) {
  return HWY_DYNAMIC_DISPATCH(find_token_starts)(text);
}

std::vector<std::uint32_t> starts_of_lines(std::string_view lines) {
  return HWY_DYNAMIC_DISPATCH(starts_of_lines)(lines);
}

}  // namespace webkind
#endif
