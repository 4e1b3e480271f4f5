#include "web/forms/form_assembly.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "base/limits.h"
#include "base/strings.h"
#include "web/forms/field_groups.h"
#include "web/forms/field_labels.h"
#include "web/forms/form_outline.h"
#include "web/forms/passwords.h"

namespace webkind {
namespace {

using Names = std::initializer_list<std::string_view>;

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

bool has_search_name(const FormField& field) {
  return field.type == "search" ||
         is_among(to_lower(field.name), Names{"q", "s", "query", "keyword", "keywords"});
}

bool is_search_box(const FormPiece& piece) {
  if (!piece.field || !is_text_box(*piece.field)) return false;
  const FormField& field = *piece.field;
  return has_search_name(field) || contains(to_lower(field.name + ' ' + piece.style + ' ' +
                                                     field.placeholder + ' ' + field.label),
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

/// The search boxes outside all forms that are forms so far: by each one's offset, its form's
/// index.
using LoneBoxes = std::map<std::size_t, std::size_t>;

/// A site's search box may stand next to its login or its newsletter, and is no part of that.
std::span<const FormPiece> without_site_search(std::span<const FormPiece> group) {
  const auto is_site_search = [](const FormPiece& piece) {
    return is_search_box(piece) && has_search_name(*piece.field);  // NOLINT(*-optional-access)
  };
  if (std::ranges::none_of(group, [](const FormPiece& piece) {
        return piece.field && is_among(piece.field->type, Names{"password", "email"});
      }))
    return group;
  const auto first = std::ranges::find_if(group, has_input);
  const auto last = std::ranges::find_if(group.rbegin(), group.rend(), has_input).base() - 1;
  if (is_site_search(*last)) return {group.begin(), last};
  if (!is_site_search(*first)) return group;
  const auto& next = first[1].field;
  return {first + (next && is_button(*next) ? 2 : 1), group.end()};
}

/// A group with a search box takes the place of that box's own form, and leaves those of its other
/// search boxes without fields.
void add_loose_groups(std::span<const FormPiece> pieces, const LoneBoxes& boxes,
                      std::vector<ParsedForm>& forms) {
  for (const auto& neighbours : group_fields(pieces)) {
    const auto group = without_site_search(neighbours);
    std::optional<std::size_t> index;
    for (const FormPiece& piece : group) {
      const auto box = has_input(piece) ? boxes.find(piece.markup.offset) : boxes.end();
      if (box != boxes.end() && index) forms[box->second] = {};
      if (box != boxes.end() && !index) index = box->second;
    }
    if (!index) {
      forms.push_back(form_of_group(group));
    } else if (std::ranges::count_if(group, has_input) > 1) {
      forms[*index] = form_of_group(group);
    }
  }
}

/// Adds the forms that have no element to themselves, from an outline with all of the page's text.
/// Returns false where they repeat too much.
bool add_groups(FormOutline outline, const LoneBoxes& boxes, std::vector<ParsedForm>& forms) {
  if (outline.is_too_large) return true;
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
      add_loose_groups(run, boxes, forms);
    } else if (are_wrappers[*owner]) {
      are_wrappers[*owner] = false;
      if (!unwrap(run, *owner, forms, repeated_bytes)) return false;
    }
  }
  std::erase_if(
      forms, [](const ParsedForm& form) { return !form.has_element && form.form.fields.empty(); });
  return true;
}

}  // namespace

OrFault<PageForms> assemble_forms(const Outline& html, const ElementTree& tree,
                                  Surroundings& surroundings) {
  const auto read = [&](Reach reach) {
    FormOutline labelled = outline_forms(html, tree, reach);
    if (labelled.is_too_large) return labelled;
    find_labels(labelled, tree, surroundings);
    mark_passwords(labelled.pieces);
    return labelled;
  };
  FormOutline outline = read(Reach::forms);
  if (outline.is_too_large) return too_many_forms();
  std::vector<FormPiece>& pieces = outline.pieces;
  const auto owners = find_owners(outline);

  PageForms page{.head = std::move(outline.head)};
  std::size_t loose_inputs = 0;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const auto& field = pieces[i].field;
    if (!owners[i] && field && is_input(*field) && field->type != "checkbox" &&
        field->type != "radio")
      ++loose_inputs;
  }
  LoneBoxes boxes;
  for (FormElement& element : outline.elements) page.forms.push_back(std::move(element.parsed));
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (const auto owner = owners[i]) {
      add(pieces[i], page.forms[*owner]);
    } else if (is_search_box(pieces[i])) {
      boxes.emplace(pieces[i].markup.offset, page.forms.size());
      add(pieces[i], page.forms.emplace_back(ParsedForm{.form = {.method = "get"}}));
      if (i + 1 == pieces.size() || owners[i + 1]) continue;
      FormPiece& next = pieces[i + 1];
      if (next.field && is_button(*next.field)) add(next, page.forms.back());
    }
  }
  outline = {};
  if ((loose_inputs > boxes.size() || boxes.size() > 1 ||
       std::ranges::any_of(page.forms, wraps_page)) &&
      !add_groups(read(Reach::whole_page), boxes, page.forms))
    return forms_repeat_too_much();
  return page;
}

}  // namespace webkind
