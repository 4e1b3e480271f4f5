#include "web/forms/field_groups.h"

#include <algorithm>
#include <array>

#include "base/strings.h"

namespace webkind {
namespace {

using Pieces = std::span<const FormPiece>;

/// Two inputs with more text or links between them belong to different forms. Terms of use and
/// rules for passwords stand within forms, so the limits are generous.
constexpr std::size_t widest_gap_bytes = 900;
constexpr std::size_t most_links_in_gap = 7;
/// A longer text beside a group is the page's prose.
constexpr std::size_t longest_caption = 160;
constexpr std::size_t most_captions = 4;

bool has_button(const FormPiece& piece) { return piece.field && is_button(*piece.field); }

bool has_type(const FormPiece& piece, std::initializer_list<std::string_view> types) {
  return piece.field && is_among(piece.field->type, types);
}

/// Other buttons serve one field: they show a password, clear a box or send a code.
bool may_submit(const FormPiece& piece) {
  if (!piece.field || !has_button(piece) || !piece.has_face || piece.field->label.size() < 2)
    return false;
  const std::string names = to_lower(piece.field->label + ' ' + piece.style);
  constexpr std::array helpers{"show", "hide", "toggle", "reveal", "visib",  "clear",  "close",
                               "help", "info", "code",   "swap",   "forgot", "picker", "dropdown"};
  return std::ranges::none_of(helpers, [&](const char* word) { return contains(names, word); });
}

bool is_caption(const FormPiece& piece) {
  return !piece.field && piece.texts.front().text.size() <= longest_caption;
}

/// Measures what has come since the last input.
struct Gap {
  void add(const FormPiece& piece) {
    if (may_submit(piece)) {
      is_sent = is_sent || !has_type(piece, {"button"});
      has_any_button = true;
    }
    if (piece.field) return;
    bytes += piece.texts.front().text.size();
    links += piece.texts.front().role == FormText::Role::link ? 1 : 0;
    is_sent = is_sent || (has_any_button && piece.is_heading);
  }

  [[nodiscard]] bool is_wide() const {
    return bytes > widest_gap_bytes || links > most_links_in_gap;
  }

  std::size_t bytes = 0;
  std::size_t links = 0;
  bool has_any_button = false;
  /// Says whether a button has ended the form.
  bool is_sent = false;
};

/// Gives the end of the group whose first input is at `first`.
std::size_t end_of_group(Pieces pieces, std::size_t first) {
  std::size_t end = first + 1;
  std::size_t captions = 0;
  Gap gap;
  for (std::size_t i = end; i < pieces.size() && pieces[i].landmark == pieces[first].landmark;
       ++i) {
    const FormPiece& piece = pieces[i];
    // A box to tick may follow the button, as "Remember me" often does.
    const bool may_follow = has_type(piece, {"checkbox"}) && i == end;
    if (has_input(piece) && gap.is_sent && !may_follow) break;
    if (gap.is_sent && piece.is_heading) break;
    if (has_input(piece) && !gap.is_sent) gap = {};
    gap.add(piece);
    if (gap.is_wide()) break;
    const bool is_link = !piece.field && piece.texts.front().role == FormText::Role::link;
    if (has_input(piece) || has_button(piece)) {
      end = i + 1;
      captions = 0;
    } else if (i == end && is_caption(piece) && (is_link || !gap.is_sent) &&
               ++captions <= most_captions) {
      end = i + 1;
    }
  }
  return end;
}

/// Gives the start of the texts that introduce the input at `first`, which is their heading if
/// they have one.
std::size_t start_of_group(Pieces pieces, std::size_t first, std::size_t earliest) {
  std::size_t start = first;
  while (start > earliest && first - start < most_captions && !pieces[start].is_heading) {
    const FormPiece& before = pieces[start - 1];
    if (before.landmark != pieces[first].landmark ||
        !(is_caption(before) || has_type(before, {"hidden"})))
      break;
    --start;
  }
  return start;
}

/// Boxes to tick and drop-downs alone mostly work a menu, and a lone text box could be anything.
bool is_form(Pieces group) {
  const auto count = [&](auto test) { return std::ranges::count_if(group, test); };
  const auto of_types = [&](std::initializer_list<std::string_view> types) {
    return count([&](const FormPiece& piece) { return has_type(piece, types); });
  };
  if (of_types({"password", "email"}) > 0) return true;
  const auto typed = of_types({"text", "search", "tel", "number", "url", "date", "textarea"});
  const auto chosen = of_types({"select"});
  if (count(has_button) > 0) return typed > 0 || chosen > 1;
  return typed > 0 && typed + chosen > 1;
}

}  // namespace

std::vector<Pieces> group_fields(Pieces pieces) {
  std::vector<Pieces> groups;
  std::size_t earliest = 0;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (!has_input(pieces[i])) continue;
    const std::size_t start = start_of_group(pieces, i, earliest);
    earliest = end_of_group(pieces, i);
    if (const Pieces group = pieces.subspan(start, earliest - start); is_form(group))
      groups.push_back(group);
    i = earliest - 1;
  }
  return groups;
}

}  // namespace webkind
