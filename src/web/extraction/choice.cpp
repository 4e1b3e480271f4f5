#include "web/extraction/choice.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "base/reused.h"
#include "base/strings.h"
#include "web/content/regions.h"
#include "web/content/seen_texts.h"
#include "web/extraction/headline.h"
#include "web/extraction/markers.h"

namespace webkind::extraction {
namespace {

/// An author writes with these. Other boxes come from a site's templates.
constexpr Tags written_tags =
    headings | lists | tags(Tag::p, Tag::pre, Tag::li, Tag::dt, Tag::dd, Tag::blockquote);

/// A page with less prose in one place has no story of its own.
constexpr std::uint32_t least_story_bytes = 300;
/// Many blocks may share one list of classes, so no more of it is searched for each.
constexpr std::size_t longest_classes = 500;

/// Says whether a story's first sentence repeats its summary, be it with other quotation marks.
bool echoes(std::string_view summary, std::string_view text) {
  constexpr std::size_t least_bytes = 80;
  const auto skip_marks = [](std::string_view& rest) {
    while (rest.starts_with('\'') || rest.starts_with('"') || rest.starts_with("\xE2\x80"))
      rest.remove_prefix(is_ascii(rest[0]) ? 1 : std::min<std::size_t>(rest.size(), 3));
  };
  if (text.size() < least_bytes) return false;
  for (;; summary.remove_prefix(1), text.remove_prefix(1)) {
    skip_marks(summary);
    skip_marks(text);
    if (summary.empty() || text.empty() || summary[0] != text[0])
      return summary.empty() && text.empty();
  }
}

class Chooser {
 public:
  Chooser(const Layout& layout, std::span<const float> scores)
      : layout_(&layout), blocks_(layout.blocks), scores_(scores), is_kept_(scores.size()) {}

  std::vector<bool> choose() && {
    follow_scores();
    add_up_bodies();
    keep_running_text();
    drop_teasers_beside_article();
    drop_announced_teasers();
    drop_boilerplate();
    settle_grids();
    keep_headings();
    drop_bare_headings();
    start_at_headline(*layout_, scores_, is_kept_);
    return std::move(is_kept_);
  }

 private:
  /// The bytes of some blocks, and how many of them are kept.
  struct Tally {
    std::uint32_t bytes = 0;
    std::uint32_t kept = 0;
  };

  void count(std::size_t block, Tally& tally) const {
    tally.bytes += blocks_[block].size();
    tally.kept += is_kept_[block] ? blocks_[block].size() : 0;
  }

  [[nodiscard]] Tally tally_of(const Box& box) const {
    Tally tally;
    for (std::size_t i = box.first; i < box.end; ++i) count(i, tally);
    return tally;
  }

  /// The best F1 is to be expected where the threshold is half of that F1 (Lipton et al., 2014).
  /// So a page on which little is certain gives more.
  void follow_scores() {
    double expected = 0;
    for (std::size_t i = 0; i < scores_.size(); ++i)
      expected += scores_[i] * static_cast<float>(blocks_[i].size());
    double threshold = 0;
    for (int round = 0; round < 3; ++round) {
      double right = 0;
      double kept = 0;
      for (std::size_t i = 0; i < scores_.size(); ++i) {
        const float bytes = scores_[i] > threshold ? static_cast<float>(blocks_[i].size()) : 0;
        right += scores_[i] * bytes;
        kept += bytes;
      }
      threshold = right / (kept + expected + 1);
    }
    for (std::size_t i = 0; i < scores_.size(); ++i) is_kept_[i] = scores_[i] > threshold;
  }

  /// Gives the box in which an author wrote a block, above its paragraphs, lists and quotations,
  /// and above the frame of a piece of code.
  [[nodiscard]] std::uint32_t body_of(const Block& block) const {
    const bool is_code = layout_->is_within(block, tags(Tag::pre));
    std::uint32_t index = block.box;
    for (; index > 0; index = layout_->boxes[index].parent) {
      const Box& box = layout_->boxes[index];
      const bool is_wrapper =
          box.tag == Tag::div && box.end - box.first == 1 && (is_code || box.classes == 0);
      if (!is_in(box.tag, written_tags) && !is_wrapper) break;
    }
    return index;
  }

  void add_up_bodies() {
    bodies_->resize(layout_->boxes.size());
    bodies_by_class_->resize(layout_->names.size());
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      if (!blocks_[i].is_link() && !blocks_[i].is_hidden) {
        const std::uint32_t body = body_of(blocks_[i]);
        count(i, (*bodies_)[body]);
        count(i, (*bodies_by_class_)[layout_->boxes[body].classes]);
      }
      if (!is_kept_[i]) continue;
      kept_bytes_ += blocks_[i].size();
      kept_link_bytes_ += blocks_[i].is_link() ? blocks_[i].size() : 0;
    }
  }

  /// Bodies of one class count as one, since adverts cut a text into several.
  [[nodiscard]] bool is_kept_body(std::uint32_t box) const {
    const auto is_kept = [&](const Tally& body) {
      return 2 * body.kept > std::min(body.bytes, kept_bytes_);
    };
    const std::uint32_t classes = layout_->boxes[box].classes;
    return is_kept((*bodies_)[box]) || (classes != 0 && is_kept((*bodies_by_class_)[classes]));
  }

  [[nodiscard]] bool is_value_of_kept_term(std::size_t block) const {
    return block > 0 && is_kept_[block - 1] && layout_->is_within(blocks_[block], tags(Tag::dd)) &&
           layout_->boxes[blocks_[block - 1].box].tag == Tag::dt && !blocks_[block - 1].is_link();
  }

  /// Where most of what an author wrote in a box is kept, so are its short lines: the answers of a
  /// dialogue, the items of a list, the lines of a verse.
  void keep_running_text() {
    constexpr std::uint32_t short_line = 60;
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      const Block& block = blocks_[i];
      if (is_kept_[i] || block.is_hidden) continue;
      if (block.is_link()) {
        is_kept_[i] = is_value_of_kept_term(i);
        continue;
      }
      const Box& box = layout_->boxes[block.box];
      // A class that stands once marks a byline or the like, and one that repeats marks speakers.
      const bool is_written =
          box.classes == 0 || (box.tag == Tag::p && layout_->names[box.classes].uses > 1);
      const bool is_line = is_written && (block.size() < short_line || scores_[i] > doubtful);
      is_kept_[i] = (is_line || box.tag == Tag::pre) && is_kept_body(body_of(block));
    }
  }

  /// A shorter link may be the name of a post's author.
  [[nodiscard]] static bool names_story(const Block& block) {
    constexpr std::uint32_t least_bytes = 18;
    return block.is_link() && !block.links_to_fragment && block.size() >= least_bytes;
  }

  [[nodiscard]] bool is_own_article(const Box& box) const {
    if (box.tag != Tag::article || tally_of(box).kept < least_story_bytes) return false;
    const auto is_linked_title = [&](const Block& block) {
      return names_story(block) && layout_->is_within(block, headings);
    };
    return is_in(Tag::h1, box.holds) ||
           std::ranges::none_of(blocks_.subspan(box.first, box.end - box.first), is_linked_title);
  }

  void drop(const Box& box) {
    for (std::size_t i = box.first; i < box.end; ++i) is_kept_[i] = false;
  }

  /// Beside the page's own article, each box that starts with a link to a story is the opening of
  /// that one. Where more articles are like the first, they are a forum's posts.
  void drop_teasers_beside_article() {
    const auto story =
        std::ranges::find_if(layout_->boxes, [&](const Box& box) { return is_own_article(box); });
    if (story == layout_->boxes.end()) return;
    if (story->classes != 0 && layout_->names[story->classes].uses > 1) return;
    constexpr std::uint32_t most_blocks_of_card = 5;
    const bool is_sure = is_in(Tag::h1, story->holds);
    std::uint32_t done = 0;
    for (const Box& box : layout_->boxes) {
      const bool is_beside = box.first >= story->end || (is_sure && box.end <= story->first);
      if (!is_beside || box.first < done || box.end - box.first < 2 || is_in(Tag::h1, box.holds))
        continue;
      const Block& first = blocks_[box.first];
      const bool is_card = (is_sure && box.end - box.first <= most_blocks_of_card) ||
                           layout_->is_within(first, headings);
      if (!is_card || !names_story(first)) continue;
      drop(box);
      done = box.end;
    }
  }

  /// On a page with a story of its own, "Most read" and a link start a box of other stories.
  void drop_announced_teasers() {
    // These enclose all bodies that are long enough for a story.
    std::uint32_t first = UINT32_MAX;
    std::uint32_t end = 0;
    for (std::size_t i = 0; i < bodies_->size(); ++i) {
      if ((*bodies_)[i].kept < least_story_bytes) continue;
      first = std::min(first, layout_->boxes[i].first);
      end = std::max(end, layout_->boxes[i].end);
    }
    std::uint32_t done = 0;
    for (const Box& box : layout_->boxes) {
      const bool has_story_outside = first < box.first || end > box.end;
      if (box.first < done || !has_story_outside || !announces_teasers(box)) continue;
      drop(box);
      done = box.end;
    }
  }

  [[nodiscard]] bool announces_teasers(const Box& box) const {
    constexpr std::size_t longest_teaser = 700;
    const auto own = blocks_.subspan(box.first, box.end - box.first);
    if (own.size() < 2 || own[0].is_link() || is_in(Tag::h1, box.holds)) return false;
    if (!own[1].is_link() && (own.size() == 2 || !own[2].is_link())) return false;
    if (marker_at(box.first) != Marker::other_stories) return false;
    const auto links = static_cast<std::size_t>(std::ranges::count_if(own, &Block::is_link));
    return own.back().end - own.front().begin < links * longest_teaser;
  }

  [[nodiscard]] Marker marker_at(std::size_t block) const {
    return marker_of(layout_->text_of(blocks_[block]));
  }

  /// "Recommended" may as well head an author's own text, so it goes only with what follows it.
  [[nodiscard]] bool is_idle_marker(std::size_t block) const {
    const Marker marker = marker_at(block);
    return marker == Marker::advert ||
           (marker == Marker::other_stories &&
            (block + 1 == blocks_.size() || !is_kept_[block + 1] || blocks_[block + 1].is_link()));
  }

  /// Says whether a block interrupts a page of prose, as a caption or a link to another story does.
  [[nodiscard]] bool interrupts(const Block& block) const {
    if (kept_link_bytes_ > kept_bytes_ / 7) return false;
    if (block.is_link())
      return !block.links_to_fragment && !layout_->is_within(block, tags(Tag::h1, Tag::dd));
    const std::string_view classes = layout_->names[layout_->boxes[block.box].classes].text;
    return layout_->is_within(block, tags(Tag::figcaption)) ||
           contains(classes.substr(0, longest_classes), "caption");
  }

  /// A page has some paragraphs once for each size of screen, each time in a box of its own. What
  /// repeats within the one body of a text is its author's wish.
  [[nodiscard]] bool is_copy(const Block& block, SeenTexts& seen) const {
    constexpr std::uint32_t least_bytes = 80;
    return block.size() >= least_bytes && !seen.add(layout_->text_of(block)) &&
           (*bodies_)[body_of(block)].kept < kept_bytes_ / 5 * 3;
  }

  [[nodiscard]] bool is_drawn_line(const Block& block) const {
    return layout_->is_within(block, headings) &&
           layout_->text_of(block).find_first_not_of("_-=*~. ") == npos;
  }

  void drop_boilerplate() {
    SeenTexts seen(blocks_.size());
    std::string_view last_kept;
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      const Block& block = blocks_[i];
      if (!is_kept_[i] || layout_->is_within(block, cells | tags(Tag::pre))) continue;
      const std::string_view text = layout_->text_of(block);
      const bool is_aside = scores_[i] < sure && (interrupts(block) || is_cookie_notice(text));
      is_kept_[i] = !is_aside && !is_drawn_line(block) && !is_idle_marker(i) &&
                    !is_copy(block, seen) && !is_affiliate_notice(text) && !echoes(last_kept, text);
      if (is_kept_[i]) last_kept = text;
    }
  }

  [[nodiscard]] bool stands_in_running_text(const Box& grid) const {
    std::size_t plain = 0;
    for (std::size_t i = grid.first; i < grid.end; ++i) plain += blocks_[i].is_link() ? 0 : 1;
    std::uint32_t around = grid.parent;
    while (around > 0 && layout_->boxes[around].first == grid.first &&
           layout_->boxes[around].end == grid.end)
      around = layout_->boxes[around].parent;
    return 2 * plain > grid.end - grid.first && is_kept_body(around);
  }

  void settle_grids() {
    for (const Box& box : layout_->boxes) {
      if (!box.is_grid) continue;
      const Tally tally = tally_of(box);
      const bool stays = 3 * tally.kept > tally.bytes || stands_in_running_text(box);
      for (std::size_t i = box.first; i < box.end; ++i)
        is_kept_[i] = stays && !blocks_[i].is_hidden;
    }
  }

  /// A heading stays with the text that follows it, and the page's headline with its first text.
  void keep_headings() {
    constexpr std::size_t reach_of_headline = 12;
    std::size_t next_kept = SIZE_MAX;
    for (std::size_t i = blocks_.size(); i-- > 0;) {
      const Block& block = blocks_[i];
      const bool may_stay = !is_kept_[i] && scores_[i] > 0 && !block.is_link() &&
                            layout_->is_within(block, headings) &&
                            !layout_->is_within(block, margins);
      if (may_stay && marker_at(i) == Marker::none && !is_drawn_line(block)) {
        const bool is_near = layout_->is_within(block, tags(Tag::h1))
                                 ? next_kept - i <= reach_of_headline
                                 : next_kept == i + 1;
        is_kept_[i] = is_near && scores_[i] > unlikely;
      }
      if (is_kept_[i]) next_kept = i;
    }
  }

  /// A doubtful heading goes where all under it went, as "Related stories" does.
  void drop_bare_headings() {
    for (std::size_t i = 1; i + 1 < blocks_.size(); ++i) {
      const Block& block = blocks_[i];
      if (!is_kept_[i] || is_kept_[i + 1] || block.is_link() ||
          !layout_->is_within(block, headings & ~tags(Tag::h1)))
        continue;
      const bool has_text = i + 2 < blocks_.size() && is_kept_[i + 2];
      is_kept_[i] = blocks_[i + 1].is_link() ? has_text && scores_[i] > sure
                                             : has_text || scores_[i] > likely;
    }
  }

  const Layout* layout_;
  std::span<const Block> blocks_;
  std::span<const float> scores_;
  std::vector<bool> is_kept_;
  /// These four count what the scores alone would keep.
  Reused<std::vector<Tally>> bodies_;
  Reused<std::vector<Tally>> bodies_by_class_;
  std::uint32_t kept_bytes_ = 0;
  std::uint32_t kept_link_bytes_ = 0;
};

}  // namespace

std::vector<bool> choose_blocks(const Layout& layout, std::span<const float> scores) {
  return Chooser(layout, scores).choose();
}

}  // namespace webkind::extraction
