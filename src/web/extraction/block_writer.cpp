#include "web/extraction/block_writer.h"

#include <algorithm>
#include <array>
#include <bit>
#include <initializer_list>
#include <utility>

#include "base/strings.h"
#include "base/utf8.h"
#include "text/byte_block.h"
#include "web/extraction/formulas.h"
#include "web/html/mentions.h"

namespace webkind::extraction {
namespace {

using Texts = std::initializer_list<std::string_view>;

/// Longer superscripts and subscripts are small print.
constexpr std::size_t longest_script = 48;

/// Gives a bit for each byte that may start a character that `is_wide_space` or `is_invisible`.
std::uint64_t blanks_in(ByteBlock block) {
  return block.within(0, '\t' - 1) | block.within('\r' + 1, ' ' - 1) | block.within(0xC2, 0xC2) |
         block.within(0xE2, 0xE2) | block.within(0xEE, 0xEF);
}

/// Gives the size of `text` or more where there is none.
std::size_t find_blank(std::string_view text, std::size_t at) {
  for (; at + ByteBlock::size <= text.size(); at += ByteBlock::size) {
    if (const std::uint64_t found = blanks_in(ByteBlock(text.substr(at))); found != 0)
      return at + static_cast<std::size_t>(std::countr_zero(found));
  }
  if (at == text.size()) return at;
  if (text.size() >= ByteBlock::size) {
    const std::size_t last = text.size() - ByteBlock::size;
    const std::uint64_t found = blanks_in(ByteBlock(text.substr(last))) >> (at - last);
    return at + static_cast<std::size_t>(std::countr_zero(found));
  }
  std::array<char, ByteBlock::size> rest{};
  text.copy(rest.data(), rest.size(), at);
  // The zeros after the text are found too.
  return at + static_cast<std::size_t>(
                  std::countr_zero(blanks_in(ByteBlock({rest.data(), rest.size()}))));
}

bool is_wide_space(std::int32_t c) {
  return c == 0xA0 || (c >= 0x2000 && c <= 0x200A) || c == 0x2028 || c == 0x2029 || c == 0x202F ||
         c == 0x205F;
}

/// Joiners stay, since Persian, Indic scripts and emoji need them. Private characters are icons.
bool is_invisible(std::int32_t c) {
  return c < 0xA0 || c == 0xAD || c == 0x200B || c == 0x200E || c == 0x200F ||
         (c >= 0x202A && c <= 0x202E) || (c >= 0x2060 && c <= 0x2069) ||
         (c >= 0xE000 && c <= 0xF8FF) || c == 0xFEFF;
}

bool is_alphanumeric(char c) { return is_letter(c) || is_digit(c); }

/// Says whether raised letters end an ordinal or an abbreviation, as in 1st, XIXe and Mme.
bool is_ending(std::string_view base, std::string_view raised) {
  if (is_among(raised, Texts{"st", "nd", "rd", "th", "er", "re", "ère", "ème", "me", "lle", "TM",
                             "SM", "ST", "ND", "RD", "TH"}))
    return true;
  return is_among(raised, Texts{"e", "o", "a"}) && !base.empty() &&
         (is_digit(base.back()) || contains("IVXNn", base.substr(base.size() - 1)));
}

bool ends_with_price(std::string_view text) {
  const std::size_t sign = text.find_last_not_of("0123456789,");
  if (sign == npos || sign + 1 == text.size()) return false;
  text = text.substr(0, sign + 1);
  return text.ends_with('$') || text.ends_with("€") || text.ends_with("£");
}

bool ends_with_chemical(std::string_view text) {
  if (text.size() > 1 && is_lower(text.back())) text.remove_suffix(1);
  return !text.empty() && (is_upper(text.back()) || text.back() == ')');
}

}  // namespace

std::string_view BlockWriter::visible(std::string_view text) {
  std::size_t at = find_blank(text, 0);
  if (at >= text.size()) return text;
  scratch_->clear();
  std::size_t copied = 0;
  for (; at < text.size(); at = find_blank(text, at)) {
    const std::size_t start = at;
    const std::int32_t character = take_character(text, at);
    if (!is_wide_space(character) && !is_invisible(character)) continue;
    scratch_->append(text.substr(copied, start - copied));
    if (is_wide_space(character)) *scratch_ += ' ';
    copied = at;
  }
  return copied == 0 ? text : scratch_->append(text.substr(copied));
}

void BlockWriter::add_prose(const HtmlText& text, bool is_link) {
  const std::uint32_t start = offset();
  if (!text.tidy.empty()) {
    append_collapsed_text(layout_->text, text);
  } else if (!std::ranges::all_of(text.all, is_space)) {
    append_collapsed(layout_->text, visible(text));
  } else if (!text.all.empty() && start > 0 && layout_->text.back() != ' ') {
    layout_->text += ' ';
  }
  if (is_link) block_.link_bytes += offset() - start;
}

void BlockWriter::add_code(std::string_view text) { layout_->text += visible(text); }

void BlockWriter::add_formula(std::string_view tex, bool is_displayed) {
  const Mark start = mark();
  add_prose({bare_formula(tex)}, false);
  const std::string_view added = since(start);
  if (added.empty()) return;
  // A page may have one formula in several forms, for different browsers.
  if (!layout_->spans.empty()) {
    const Span& last = layout_->spans.back();
    if (last.begin >= block_.begin && last.type != Span::Type::code &&
        trim(before(start).substr(last.begin - block_.begin)) == added) {
      erase_since(start);
      return;
    }
  }
  layout_->spans.push_back(
      {start.offset, offset(), is_displayed ? Span::Type::displayed_formula : Span::Type::formula});
}

void BlockWriter::part_from(std::string_view next) {
  const std::string_view text = before(mark());
  // A single letter may be an initial, or one of a word that is animated letter by letter.
  if (text.size() < 2 || next.size() < 2 || !is_alphanumeric(text[text.size() - 2])) return;
  const char last = text.back();
  const bool ends_word = is_lower(last) || is_digit(last) || contains(".:,!?%)", {&last, 1});
  const bool starts_word =
      is_upper(next[0]) || next[0] == '$' || (is_digit(next[0]) && is_lower(last));
  if (ends_word && starts_word) layout_->text += ' ';
}

void BlockWriter::part_from_element(std::string_view next) {
  const std::string_view text = before(mark());
  if (text.size() < 2 || next.empty()) return;
  const bool follows_label = text.back() == ':' && is_lower(text[text.size() - 2]);
  const bool joins_script =
      script_end_ == offset() && is_alphanumeric(next[0]) && is_alphanumeric(text.back());
  if (joins_script || (follows_label && is_upper(next[0]))) layout_->text += ' ';
}

void BlockWriter::end_styled(Mark start, std::string_view classes, bool is_in_heading) {
  constexpr std::size_t longest_initial = 8;
  const std::string_view own = since(start);
  if (start.offset != block_.begin || trim(own).empty()) return;
  const bool is_initial = own.size() <= longest_initial && own.ends_with(' ') &&
                          !is_among(own, Texts{"A ", "I "}) &&
                          mentions(classes, {"dropcap", "drop-cap", "first-letter"});
  const bool is_kicker =
      is_in_heading && mentions(classes, {"kicker", "topline", "overline", "dachzeile", "eyebrow"});
  if (!is_initial && !is_kicker) return;
  if (own.ends_with(' ')) layout_->text.pop_back();
  if (!is_kicker) return;
  const bool has_mark = contains(".:!?", {&layout_->text.back(), 1});
  layout_->text += has_mark ? " " : ": ";
  if (!has_mark) colon_end_ = offset();
}

void BlockWriter::start_insertion() {
  const auto [start, end] = std::exchange(deletion_, {});
  if (start.offset < block_.begin || start.offset >= end || end > offset() || offset() > end + 1)
    return;
  if (end < offset() && layout_->text.back() != ' ') return;
  const bool starts_with_space = since(start).starts_with(' ');
  erase_since(start);
  if (starts_with_space) layout_->text += ' ';
}

void BlockWriter::end_line_of_code() {
  if (!is_empty() && layout_->text.back() != '\n') layout_->text += '\n';
}

std::string_view BlockWriter::since(Mark start) const {
  if (start.offset < block_.begin || start.offset > offset()) return {};
  const std::string_view text = std::string_view(layout_->text).substr(start.offset);
  // Where text before the mark was rewritten, the mark may have come to lie within a character.
  return count_characters(text.substr(0, 1)) == 0 ? "" : text;
}

std::string_view BlockWriter::before(Mark start) const {
  return std::string_view(layout_->text).substr(block_.begin, start.offset - block_.begin);
}

void BlockWriter::erase_since(Mark start) {
  layout_->text.resize(start.offset);
  deletion_ = {};
  block_.link_bytes = start.link_bytes;
  while (!layout_->spans.empty() && layout_->spans.back().end > start.offset)
    layout_->spans.pop_back();
}

void BlockWriter::end_code(Mark start) {
  const std::string_view code = trim(since(start));
  if (code.empty()) return;
  const auto begin = static_cast<std::uint32_t>(code.data() - layout_->text.data());
  while (!layout_->spans.empty() && layout_->spans.back().end > begin) layout_->spans.pop_back();
  layout_->spans.push_back({begin, begin + static_cast<std::uint32_t>(code.size())});
}

void BlockWriter::end_link(Mark start) {
  const std::string_view text = trim(since(start));
  if (text.size() <= 8 && is_among(text, Texts{"#", "¶", "§", "🔗", "↩", "↑", "^", "[source]"}))
    erase_since(start);
}

/// Writes what was raised or lowered after `sign`, in brackets unless it is one number or letter.
void BlockWriter::shift(Mark start, char sign) {
  const bool ends_with_space = since(start).ends_with(' ');
  const std::string_view script = *scratch_ = trim(since(start));
  const std::size_t digits = script.find_last_not_of("0123456789.") + 1;
  const bool is_simple = count_characters(script) == 1 || std::ranges::all_of(script, is_letter) ||
                         is_among(script.substr(0, digits), Texts{"", "-", "+", "−", "–"});
  erase_since(start);
  layout_->text.append(1, sign).append(is_simple ? "" : "(").append(script);
  layout_->text.append(is_simple ? "" : ")").append(ends_with_space ? " " : "");
  script_end_ = offset();
}

/// Writes a raised number, a slash and a lowered number as a fraction, apart from its whole part.
bool BlockWriter::end_fraction(Mark start) {
  constexpr std::size_t reach = 12;
  std::string_view base = before(start);
  const std::size_t slash = base.ends_with("⁄") ? 3 : std::size_t{base.ends_with('/')};
  base.remove_suffix(slash);
  const std::string_view near = base.substr(base.size() - std::min(base.size(), reach));
  const std::size_t sign = near.find_last_not_of("0123456789");
  if (slash == 0 || sign == npos || near[sign] != '^' || sign + 1 == near.size()) return false;
  const bool has_whole_part = sign > 0 && is_digit(near[sign - 1]);
  *scratch_ = has_whole_part ? " " : "";
  scratch_->append(near.substr(sign + 1)).append("/").append(since(start));
  start.offset -= static_cast<std::uint32_t>(slash + near.size() - sign);
  erase_since(start);
  layout_->text += *scratch_;
  return true;
}

void BlockWriter::end_superscript(Mark start) {
  const std::string_view raised = trim(since(start));
  if (raised.empty() || raised.size() > longest_script) return;
  const std::string_view base = before(start);
  const bool is_linked = block_.link_bytes > start.link_bytes && link_start_ >= start.offset;
  if (!base.empty() && (raised.starts_with('[') || is_linked)) {
    // It is the mark of a footnote.
    const bool ends_with_space = since(start).ends_with(' ');
    erase_since(start);
    add_prose({ends_with_space ? " " : ""}, false);
  } else if (raised.size() == 2 && is_digit(raised[0]) && ends_with_price(base)) {
    shift(start, '.');
  } else if (!is_ending(base, raised) &&
             !is_among(raised, Texts{"®", "™", "©", "*", "**", "†", "‡", "°", "º", "ª", "$", "€",
                                     "£", "%", "²", "³"})) {
    shift(start, '^');
  }
}

void BlockWriter::end_subscript(Mark start) {
  const std::string_view lowered = trim(since(start));
  if (lowered.empty() || lowered.size() > longest_script) return;
  const std::string_view base = before(start);
  if (base.empty() || base.ends_with(' ')) return;
  if (std::ranges::all_of(lowered, is_digit) && end_fraction(start)) return;
  if (!ends_with_chemical(base) || !std::ranges::all_of(lowered, is_digit)) shift(start, '_');
}

void BlockWriter::add_block(bool is_code) {
  if (offset() == colon_end_ && layout_->text.ends_with(": ")) layout_->text.resize(offset() - 2);
  const std::string_view all = before(mark());
  const std::string_view text = trim_unicode(all);
  if (!text.empty()) {
    auto start = static_cast<std::size_t>(text.data() - all.data());
    block_.end = block_.begin + static_cast<std::uint32_t>(start + text.size());
    // Code keeps the indentation of its first line.
    if (is_code) start = all.substr(0, start).rfind('\n') + 1;
    block_.begin += static_cast<std::uint32_t>(start);
    block_.link_bytes = std::min(block_.link_bytes, block_.size());
    layout_->blocks.push_back(block_);
  }
  // This has `append_collapsed` drop the spaces that the next block starts with.
  layout_->text += ' ';
  block_ = {.begin = offset()};
}

void BlockWriter::break_line() {
  const std::size_t count = layout_->blocks.size();
  end_block(false);
  block_.follows_break = layout_->blocks.size() > count;
}

}  // namespace webkind::extraction
