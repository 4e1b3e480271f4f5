#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/fault.h"

namespace webkind {

/// Says what part of a page some text stands in.
enum class Region : std::uint8_t {
  content,
  /// Menus, headers, footers, side bars, controls and hidden parts.
  furniture,
  /// Cookie and consent banners.
  notice,
  /// Scripts, styles and the like. It never becomes a paragraph.
  unseen
};

/// The text between two block boundaries, with white space collapsed.
struct Paragraph {
  std::string text;
  Region region = Region::content;
  bool is_heading = false;
  /// This many bytes of `text` stand in links.
  std::size_t link_bytes = 0;
  /// And how many are bold or italic, large, or in a colour of their own.
  std::size_t emphasised_bytes = 0;
  std::size_t large_bytes = 0;
  std::size_t coloured_bytes = 0;
};

struct PageImage {
  /// As the page has it; empty where the tag gives none.
  std::string address;
  std::string alt;
  Region region = Region::content;
  /// This many paragraphs stand before the image.
  std::size_t place = 0;
};

struct Page {
  std::string title;
  std::string description;
  std::string keywords;
  /// The publisher's own section, such as "Sport".
  std::string section;
  std::string canonical_url;
  /// This is the address in the page's base element.
  std::string base;
  std::vector<Paragraph> paragraphs;
  /// The topic is taken from this many paragraphs.
  std::size_t topic_paragraphs = 0;
  /// The `alt` texts of images.
  std::vector<std::string> image_texts;
  /// Without icons and tracking pixels, as far as their tags tell.
  std::vector<PageImage> images;
  bool has_scripts = false;
  bool has_frames = false;
  /// Says whether a meta refresh sends the reader on within seconds.
  bool has_refresh = false;
  /// For a short page these are the ids and addresses of its scripts, frames and forms, in lower
  /// case.
  std::string markup;
  /// These are the tags of its content, each after "<", and their classes and types, between
  /// spaces.
  std::string structure;
};

/// A page's bytes as UTF-8, from `encoding` or, if that is empty, from the charset that it
/// declares. They are put in `buffer` if they have to be converted.
OrFault<std::string_view> html_of(std::string_view bytes, std::string_view encoding,
                                  std::string& buffer, Warnings* warnings = nullptr);

/// For its topic alone, a page is read without the look of its text, and only until it has said
/// enough.
enum class PageDetail : std::uint8_t { topic, all };

OrFault<Page> parse_page(std::string_view bytes, std::string_view encoding = {},
                         PageDetail detail = PageDetail::all, bool with_structure = false,
                         Warnings* warnings = nullptr);

}  // namespace webkind
