#pragma once

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace webkind {

/// Sixteen bytes of a text, which are tested at once. Words and names are short and end too often
/// to be predicted, so a loop over their bytes would spend most of its time on wrong guesses.
/// Every processor has vectors of this size, so nothing is chosen at run time.
class ByteBlock {
 public:
  static constexpr std::size_t size = 16;

  /// Takes the start of `text`, which must be long enough.
  explicit ByteBlock(std::string_view text)
      : bytes_(reinterpret_cast<const std::uint8_t*>(text.data())) {}

  /// Gives a bit for each byte from `first` to `last`. The first byte has the lowest bit.
  [[nodiscard]] std::uint64_t within(std::uint8_t first, std::uint8_t last) const {
    namespace hn = hwy::HWY_NAMESPACE;
    const hn::CappedTag<std::uint8_t, size> tag;
    std::uint64_t bits = 0;
    for (std::size_t at = 0; at < size; at += hn::Lanes(tag)) {
      const auto distances = hn::Sub(hn::LoadU(tag, bytes_ + at), hn::Set(tag, first));
      const auto bounded =
          hn::Min(distances, hn::Set(tag, static_cast<std::uint8_t>(last - first)));
      bits |= hn::BitsFromMask(tag, hn::Eq(distances, bounded)) << at;
    }
    return bits;
  }

 private:
  const std::uint8_t* bytes_;
};

}  // namespace webkind
