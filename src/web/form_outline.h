#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "web/forms.h"

namespace webkind {

/// A field or some text, before it is known which form it belongs to.
struct FormPiece {
  /// A piece that is only text has no field.
  std::optional<FormField> field;
  /// These are the texts that a person sees.
  std::vector<FormText> texts;
  /// The innermost form element that was open.
  std::optional<std::size_t> open_form;
  /// For a field: its id, its `form` attribute, and its id, class and role.
  std::string id;
  std::string form_id;
  std::string style;
  /// For a text in a label: the id that the label is for, or else the number of that label.
  /// A field has the number of the label around it.
  std::string label_for;
  std::optional<std::size_t> label;
};

struct FormElement {
  ParsedForm parsed;
  std::string id;
  bool is_closed = false;
  /// This many pieces came before the next form's start tag.
  std::size_t pieces_before_next = SIZE_MAX;
};

/// A page's form elements, fields and nearby texts, as the tags give them.
struct FormOutline {
  std::string title;
  std::vector<FormElement> elements;
  std::vector<FormPiece> pieces;
  /// Says whether reading stopped at the limit of forms or pieces.
  bool is_too_large = false;
};

FormOutline outline_forms(std::string_view html);

}  // namespace webkind
