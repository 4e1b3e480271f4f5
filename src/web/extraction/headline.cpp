#include "web/extraction/headline.h"

#include <algorithm>
#include <cstddef>
#include <optional>

#include "base/strings.h"
#include "web/extraction/choice.h"

namespace webkind::extraction {
namespace {

bool is_h1(const Layout& layout, const Block& block) {
  return layout.is_within(block, tags(Tag::h1));
}

/// A site's name is mostly a link, and shorter than half of the title.
bool may_be_headline(const Layout& layout, const Block& block) {
  constexpr std::size_t least_bytes = 18;
  constexpr std::size_t compared_bytes = 12;
  constexpr std::size_t usual_title = 70;
  constexpr std::size_t longest_title = 300;
  if (!layout.is_within(block, tags(Tag::h1, Tag::h2)) || layout.is_within(block, margins) ||
      block.is_hidden || block.size() < least_bytes)
    return false;
  if (is_h1(layout, block) && !block.is_link()) return true;
  const std::string_view title = std::string_view(layout.title).substr(0, longest_title);
  return std::size_t{2} * block.size() > std::min(title.size(), usual_title) &&
         contains(title, layout.text_of(block).substr(0, compared_bytes));
}

}  // namespace

void start_at_headline(const Layout& layout, std::span<const float> scores,
                       std::vector<bool>& is_kept) {
  constexpr std::size_t most_stray_bytes = 300;
  const std::vector<Block>& blocks = layout.blocks;
  const auto kept_bytes_of = [&](std::size_t i) { return is_kept[i] ? blocks[i].size() : 0; };
  std::size_t all = 0;
  for (std::size_t i = 0; i < blocks.size(); ++i) all += kept_bytes_of(i);
  const std::size_t reach = std::clamp(most_stray_bytes, all / 10, all / 3);
  std::optional<std::size_t> headline;
  std::size_t above = 0;
  // The first that is kept anyway wins, and else the last, with an `h1` before any `h2`.
  for (std::size_t i = 0, before = 0; i < blocks.size() && before < reach;
       before += kept_bytes_of(i++)) {
    if (!may_be_headline(layout, blocks[i])) continue;
    if (headline && is_h1(layout, blocks[*headline]) && !is_h1(layout, blocks[i])) continue;
    headline = i;
    above = before;
    if (is_kept[i]) break;
  }
  if (!headline) return;
  is_kept[*headline] = true;
  if (above > most_stray_bytes) return;
  for (std::size_t i = 0; i < *headline; ++i) is_kept[i] = is_kept[i] && scores[i] > sure;
}

}  // namespace webkind::extraction
