#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/fault.h"
#include "base/reused.h"
#include "base/text_arena.h"
#include "web/html/html.h"

namespace webkind {

/// Says what part of a page some text stands in.
enum class Region : std::uint8_t {
  content,
  /// Menus, headers, footers, side bars, controls and hidden parts.
  boilerplate,
  /// Cookie and consent banners.
  notice,
  /// Scripts, styles and the like. It never becomes a paragraph.
  unseen
};

/// The text between two block boundaries, with white space collapsed.
struct Paragraph {
  std::string_view text;
  Region region = Region::content;
  bool is_heading = false;
  /// The bytes of `text` that stand in links.
  std::size_t link_bytes = 0;
  /// The bytes that are bold or italic, large, or in a colour of their own.
  std::size_t emphasised_bytes = 0;
  std::size_t large_bytes = 0;
  std::size_t coloured_bytes = 0;
};

struct PageImage {
  /// As the page has it; empty where the tag gives none.
  std::string_view address;
  std::string_view alt;
  Region region = Region::content;
  std::size_t paragraphs_before = 0;
};

struct Page {
  std::string title;
  std::string description;
  std::string keywords;
  /// The publisher's own section, such as "Sport".
  std::string section;
  std::string canonical_url;
  /// The address in the page's base element.
  std::string base;
  std::vector<Paragraph> paragraphs;
  /// The number of leading paragraphs that the topic is taken from.
  std::size_t topic_paragraphs = 0;
  /// The `alt` texts of images.
  std::vector<std::string_view> image_texts;
  /// Without icons and tracking pixels, as far as their tags tell.
  std::vector<PageImage> images;
  bool has_scripts = false;
  bool has_frames = false;
  /// Says whether it shows so little that its JSON-LD and the like were read too.
  bool has_text_from_elsewhere = false;
  /// Says whether a meta refresh sends the reader on within seconds.
  bool has_refresh = false;
  /// The ids and addresses of a short page's scripts, frames and forms, in lower case.
  std::string markup;
  /// The tags of its content, each after "<", and their classes and types, between spaces.
  std::string structure;
  /// Holds the texts of the paragraphs and images.
  TextArena arena;

  void clear();
  [[nodiscard]] std::size_t capacity() const;
};

/// For its topic alone, a page is read without the look of its text, and only until it has said
/// enough; its images are listed only while it has next to no text. For its `head`, reading also
/// stops at the first paragraph by which it has a title and a description.
enum class PageDetail : std::uint8_t { head, topic, all };

OrFault<Reused<Page>> parse_page(const Html& html, PageDetail detail = PageDetail::all,
                                 bool with_structure = false);

}  // namespace webkind
