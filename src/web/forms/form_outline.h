#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "web/forms/forms.h"

namespace webkind {

/// A field or some text, before it is known which form it belongs to.
struct FormPiece {
  /// A piece that is only text has no field.
  std::optional<FormField> field;
  /// The texts that a person sees.
  std::vector<FormText> texts;
  /// The innermost form element that was open.
  std::optional<std::size_t> open_form;
  /// For a field: its id and its `form` attribute as `scoped_id` gives them, and its id, class and
  /// role.
  std::string id;
  std::string form_id;
  std::string style;
  /// The index of the label around it.
  std::optional<std::size_t> label;
  FieldMarkup markup;
  /// A counter that grows at each end of a form, a header, a dialog or the like.
  std::size_t landmark = 0;
  bool is_heading = false;
  /// Says whether it is a button with a face, and not only a label for screen readers.
  bool has_face = false;
};

inline bool has_input(const FormPiece& piece) { return piece.field && is_input(*piece.field); }

struct FormElement {
  ParsedForm parsed;
  std::string id;
  bool is_closed = false;
  /// The number of pieces before the next form's start tag.
  std::size_t pieces_before_next = SIZE_MAX;
};

/// A page's form elements, fields and nearby texts, as the tags give them.
struct FormOutline {
  PageHead head;
  std::vector<FormElement> elements;
  std::vector<FormPiece> pieces;
  /// The `for` attribute of each label, as `scoped_id` gives it.
  std::vector<std::string> label_targets;
  /// Says whether reading stopped at the limit of forms, fields or pieces.
  bool is_too_large = false;
};

/// Says whose texts become pieces. Most pages have no field outside a form, and need no more.
enum class Reach : std::uint8_t { forms, whole_page };

FormOutline outline_forms(const Outline& page, const ElementTree& tree, Reach reach);

}  // namespace webkind
