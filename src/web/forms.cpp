#include "web/forms.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "base/limits.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "web/form_outline.h"
#include "web/page.h"

namespace webkind {
namespace {

using Names = std::initializer_list<std::string_view>;

/// Longer text before a field is prose, and a longer label is cut.
constexpr std::size_t label_characters = 100;

/// A field's label is the one that names its id, else the one around it, else its own attribute,
/// else the text beside it: before it, or after a tick box.
void find_labels(std::vector<FormPiece>& pieces) {
  std::map<std::string, std::string> by_id;
  std::map<std::size_t, std::string> by_number;
  for (const FormPiece& piece : pieces) {
    if (piece.field || !piece.label) continue;
    std::string& label = piece.label_for.empty() ? by_number[*piece.label] : by_id[piece.label_for];
    label += (label.empty() ? "" : " ") + piece.texts.front().text;
  }
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    FormPiece& piece = pieces[i];
    if (!piece.field || is_button(*piece.field) || piece.field->type == "hidden") continue;
    FormField& field = *piece.field;
    // Before the first piece this wraps around, and is then past the end as well.
    const std::size_t beside = field.type == "checkbox" || field.type == "radio" ? i + 1 : i - 1;
    if (const auto named = by_id.find(piece.id); named != by_id.end()) {
      field.label = first_characters(named->second, label_characters);
    } else if (piece.label && by_number.contains(*piece.label)) {
      field.label = first_characters(by_number[*piece.label], label_characters);
    } else if (field.label.empty() && beside < pieces.size() && !pieces[beside].field &&
               pieces[beside].open_form == piece.open_form) {
      const std::string& text = pieces[beside].texts.front().text;
      if (count_characters(text) <= label_characters) field.label = text;
    }
  }
}

/// The form element of each piece. One that is never closed ends with its last field before the
/// next form, so that it swallows neither that form nor the rest of the page.
std::vector<std::optional<std::size_t>> find_owners(const FormOutline& outline) {
  std::map<std::string_view, std::size_t> by_id;
  for (std::size_t i = 0; i < outline.elements.size(); ++i)
    by_id.emplace(outline.elements[i].id, i);
  std::vector<std::optional<std::size_t>> owners(outline.pieces.size());
  std::vector<bool> has_later_field(outline.elements.size());
  for (std::size_t i = owners.size(); i-- > 0;) {
    const FormPiece& piece = outline.pieces[i];
    if (const auto named = by_id.find(piece.form_id);
        !piece.form_id.empty() && named != by_id.end()) {
      owners[i] = named->second;
    } else if (piece.open_form) {
      const std::size_t form = *piece.open_form;
      const FormElement& element = outline.elements[form];
      if (piece.field && i < element.pieces_before_next) has_later_field[form] = true;
      if (element.is_closed || has_later_field[form]) owners[i] = form;
    }
  }
  return owners;
}

bool is_search_box(const FormPiece& piece) {
  if (!piece.field || !is_text_box(*piece.field)) return false;
  const FormField& field = *piece.field;
  return field.type == "search" ||
         is_among(to_lower(field.name), Names{"q", "s", "query", "keyword", "keywords"}) ||
         contains(
             to_lower(field.name + ' ' + piece.style + ' ' + field.placeholder + ' ' + field.label),
             "search");
}

void add(FormPiece& piece, ParsedForm& form) {
  // A label that stands outside the form element, as its field does, is no piece of the form.
  if (piece.field && !piece.open_form && !piece.field->label.empty() &&
      !is_among(piece.field->label, piece.texts | std::views::transform(&FormText::text))) {
    form.texts.push_back({piece.field->label});
  }
  std::ranges::move(piece.texts, std::back_inserter(form.texts));
  if (!piece.field) return;
  form.form.fields.push_back(std::move(*piece.field));
  if (!piece.style.empty()) form.field_styles.append(piece.style) += ' ';
}

}  // namespace

OrFault<PageForms> parse_forms(std::string_view bytes, std::string_view encoding) {
  std::string buffer;
  auto html = html_of(bytes, encoding, buffer);
  if (auto* fault = std::get_if<Fault>(&html)) return std::move(*fault);
  FormOutline outline = outline_forms(std::get<std::string_view>(html));
  std::vector<FormPiece>& pieces = outline.pieces;
  find_labels(pieces);
  const auto owners = find_owners(outline);

  PageForms page{.title = std::move(outline.title)};
  for (FormElement& element : outline.elements) page.forms.push_back(std::move(element.parsed));
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (const auto owner = owners[i]) {
      add(pieces[i], page.forms[*owner]);
    } else if (is_search_box(pieces[i])) {
      add(pieces[i], page.forms.emplace_back(ParsedForm{.form = {.method = "get"}}));
      if (i + 1 == pieces.size() || owners[i + 1]) continue;
      FormPiece& next = pieces[i + 1];
      if (next.field && is_button(*next.field)) add(next, page.forms.back());
    }
  }
  if (outline.is_too_large || page.forms.size() > limits::forms) {
    return Fault::error(reason::too_large,
                        "the page has more than 10,000 forms, or 200,000 fields and texts in them");
  }
  return page;
}

}  // namespace webkind
