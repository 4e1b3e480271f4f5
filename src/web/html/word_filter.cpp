#include "web/html/word_filter.h"

#include <array>

#include "web/html/vector_targets.h"

#define HWY_TARGET_INCLUDE "web/html/word_filter.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace webkind::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<std::uint8_t, 32> bytes;
constexpr std::size_t lanes = hn::MaxLanes(bytes);
/// A pass reads this many bytes, for the words that start in the first `lanes` of them.
constexpr std::size_t reach = lanes + WordFilter::depth - 1;

HWY_INLINE auto groups_at(const WordFilter::Tables& tables, const char* text) {
  auto groups = hn::Set(bytes, 0xFF);
  for (std::size_t at = 0; at < WordFilter::depth; ++at) {
    const auto next = hn::LoadU(bytes, reinterpret_cast<const std::uint8_t*>(text + at));
    const auto low = hn::TableLookupBytes(hn::LoadDup128(bytes, tables[at].low.data()),
                                          hn::And(next, hn::Set(bytes, 0x0F)));
    const auto high = hn::TableLookupBytes(hn::LoadDup128(bytes, tables[at].high.data()),
                                           hn::ShiftRight<4>(next));
    groups = hn::And(groups, hn::And(low, high));
  }
  return groups;
}

unsigned find_groups(const WordFilter::Tables& tables, std::string_view text) {
  auto groups = hn::Zero(bytes);
  for (; text.size() >= 2 * lanes; text.remove_prefix(lanes))
    groups = hn::Or(groups, groups_at(tables, &text.front()));
  std::array<char, lanes + reach> rest{};
  text.copy(rest.data(), text.size());
  groups = hn::Or3(groups, groups_at(tables, rest.data()), groups_at(tables, rest.data() + lanes));
  std::array<std::uint64_t, lanes / 8> words{};
  hn::StoreU(groups, bytes, reinterpret_cast<std::uint8_t*>(words.data()));
  std::uint64_t all = 0;
  for (const std::uint64_t word : words) all |= word;
  for (const unsigned shift : {32U, 16U, 8U}) all |= all >> shift;
  return all & 0xFFU;
}

}  // namespace
}  // namespace webkind::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace webkind {

HWY_EXPORT(find_groups);

unsigned WordFilter::groups_in(std::string_view text) const {
  return HWY_DYNAMIC_DISPATCH(find_groups)(tables_, text);
}

}  // namespace webkind
#endif
