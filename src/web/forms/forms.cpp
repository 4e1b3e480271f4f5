#include "web/forms/forms.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "base/limits.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "web/forms/field_groups.h"
#include "web/forms/form_outline.h"

namespace webkind {
namespace {

using Names = std::initializer_list<std::string_view>;

/// Longer text before a field is prose, and a longer label is cut.
constexpr std::size_t label_characters = 100;

std::string_view text_before(std::span<const FormPiece> pieces, std::size_t index) {
  if (index == 0 || pieces[index - 1].field) return {};
  return first_characters(pieces[index - 1].texts.front().text, label_characters);
}

/// The texts of label elements: by the id that they name, or else by their own number.
struct LabelTexts {
  std::map<std::string_view, std::string> by_id;
  std::map<std::size_t, std::string> by_number;
};

LabelTexts label_texts(const FormOutline& outline) {
  LabelTexts texts;
  std::optional<std::size_t> last_label;
  std::string* label = nullptr;
  for (const FormPiece& piece : outline.pieces) {
    if (piece.field || !piece.label) continue;
    if (std::exchange(last_label, piece.label) != piece.label || label == nullptr) {
      const std::string& target = outline.label_targets[*piece.label];
      label = target.empty() ? &texts.by_number[*piece.label] : &texts.by_id[target];
    }
    label->append(label->empty() ? "" : " ").append(piece.texts.front().text);
  }
  return texts;
}

/// A field's label is the one that names its id, else the one around it, else its own attribute,
/// else the text beside it: before it, or after a tick box.
void find_labels(FormOutline& outline) {
  std::vector<FormPiece>& pieces = outline.pieces;
  auto [by_id, by_number] = label_texts(outline);
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    FormPiece& piece = pieces[i];
    if (!piece.field || is_button(*piece.field) || piece.field->type == "hidden") continue;
    FormField& field = *piece.field;
    piece.markup.text_before = text_before(pieces, i);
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
  form.field_markup.push_back(std::move(piece.markup));
  if (!piece.style.empty()) form.field_styles.append(piece.style) += ' ';
}

ParsedForm form_of_group(std::span<const FormPiece> group) {
  ParsedForm form;
  for (FormPiece piece : group) {
    if (piece.is_heading && !piece.field && form.heading.empty())
      form.heading = piece.texts.front().text;
    // All texts of the group are among its pieces, so none is to be added for a label.
    piece.open_form = 0;
    add(piece, form);
  }
  // No markup says how a script sends it, but only a search is commonly sent in the address.
  const bool is_private = std::ranges::any_of(form.form.fields, [](const FormField& field) {
    return is_among(field.type, Names{"password", "email", "tel", "textarea"});
  });
  form.form.method = is_private ? "post" : "get";
  return form;
}

/// ASP.NET puts one form element around all of a page.
bool wraps_page(const ParsedForm& form) {
  return std::ranges::any_of(form.form.fields,
                             [](const FormField& field) { return field.name == "__VIEWSTATE"; });
}

/// Leaves the wrapper only the texts near its fields. Where it holds several forms, each is added,
/// with a copy of the action. Returns false where those copies pass their limit.
bool unwrap(std::span<const FormPiece> pieces, std::size_t wrapper, std::vector<ParsedForm>& forms,
            std::size_t& repeated_bytes) {
  const auto groups = group_fields(pieces);
  if (groups.empty()) return true;
  repeated_bytes += groups.size() * forms[wrapper].form.action.size();
  if (repeated_bytes > limits::repeated_form_bytes) return false;
  forms[wrapper].texts.clear();
  for (const auto& group : groups) {
    ParsedForm part = form_of_group(group);
    std::ranges::copy(part.texts, std::back_inserter(forms[wrapper].texts));
    part.form.action = forms[wrapper].form.action;
    part.form.method = forms[wrapper].form.method;
    if (groups.size() > 1) forms.push_back(std::move(part));
  }
  return true;
}

void add_loose_groups(std::span<const FormPiece> pieces, std::vector<ParsedForm>& forms) {
  for (const auto& group : group_fields(pieces)) {
    // A lone search box is a form already.
    const auto inputs = std::ranges::count_if(
        group, [](const FormPiece& piece) { return piece.field && is_input(*piece.field); });
    if (inputs > 1 || std::ranges::none_of(group, is_search_box))
      forms.push_back(form_of_group(group));
  }
}

/// Reads the page again with all of its text, for the forms that have no element to themselves.
/// Returns false where they repeat too much.
bool add_groups(const Outline& page, std::vector<ParsedForm>& forms) {
  FormOutline outline = outline_forms(page, Reach::whole_page);
  if (outline.is_too_large) return true;
  find_labels(outline);
  const auto owners = find_owners(outline);
  std::size_t repeated_bytes = 0;
  std::vector<bool> are_wrappers;
  for (const ParsedForm& form : std::span(forms).first(outline.elements.size()))
    are_wrappers.push_back(wraps_page(form));
  for (std::size_t start = 0, end = 0; start < owners.size(); start = end) {
    const auto owner = owners[start];
    while (end < owners.size() && owners[end] == owner) ++end;
    const auto run = std::span(outline.pieces).subspan(start, end - start);
    if (!owner) {
      add_loose_groups(run, forms);
    } else if (are_wrappers[*owner]) {
      are_wrappers[*owner] = false;
      if (!unwrap(run, *owner, forms, repeated_bytes)) return false;
    }
  }
  return true;
}

Fault too_many_forms() {
  return Fault::error(reason::too_large,
                      "the page has more than 10,000 forms, 50,000 fields, or 200,000 fields, "
                      "options and texts in them");
}

}  // namespace

Fault forms_repeat_too_much() {
  return Fault::error(reason::too_large,
                      "the records of the page's forms would repeat more than 128 MiB of addresses "
                      "and columns");
}

OrFault<PageForms> parse_forms(const Html& html) {
  FormOutline outline = outline_forms(html.outline(), Reach::forms);
  if (outline.is_too_large) return too_many_forms();
  std::vector<FormPiece>& pieces = outline.pieces;
  find_labels(outline);
  const auto owners = find_owners(outline);

  PageForms page{.head = std::move(outline.head)};
  std::size_t loose_inputs = 0;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const auto& field = pieces[i].field;
    if (!owners[i] && field && is_input(*field) && field->type != "checkbox" &&
        field->type != "radio")
      ++loose_inputs;
  }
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
  const std::size_t search_boxes = page.forms.size() - outline.elements.size();
  outline = {};
  if ((loose_inputs > search_boxes || search_boxes > 1 ||
       std::ranges::any_of(page.forms, wraps_page)) &&
      !add_groups(html.outline(), page.forms))
    return forms_repeat_too_much();
  if (page.forms.size() > limits::forms) return too_many_forms();
  return page;
}

}  // namespace webkind
