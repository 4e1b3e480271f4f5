#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/fault.h"
#include "web/html/html.h"
#include "webkind/record.h"

namespace webkind {

/// A longer drop-down lists countries or years, which say nothing of a form (the forms paper).
inline constexpr std::size_t most_options = 30;

inline bool is_button(const FormField& field) {
  return field.type == "submit" || field.type == "button" || field.type == "image" ||
         field.type == "reset";
}

inline bool is_text_box(const FormField& field) {
  return field.type == "text" || field.type == "search" || field.type == "email";
}

/// Says whether a person types or chooses something in it.
inline bool is_input(const FormField& field) { return field.type != "hidden" && !is_button(field); }

/// One of the texts that a person sees in a form.
struct FormText {
  enum class Role : std::uint8_t { plain, hint, option, button, link };
  std::string text;
  Role role = Role::plain;
};

/// What the markup says of a field beyond what its record shows.
struct FieldMarkup {
  /// The byte offset of its tag in the page.
  std::size_t offset = 0;
  /// What a browser sends for a field that is left alone, or for a button that is pressed.
  std::optional<std::string> default_value;
  /// The field's class, and the names that frameworks and tests give it.
  std::string style;
  /// The `title` and `aria-label` attributes.
  std::string hint;
  /// Limits on the input, such as "maxlength 5".
  std::vector<std::string> constraints;
  /// The number of a drop-down's options and the first few, however long it is.
  std::size_t option_count = 0;
  std::vector<std::string> first_options;
  /// The text between the field and the one before it.
  std::string text_before;
};

/// A form with all that may tell its kind.
struct ParsedForm {
  Form form;
  /// In the order of the page.
  std::vector<FormText> texts;
  /// The id, name, class and role of the form element, and those of its fields but the name.
  std::string own_names;
  std::string field_styles;
  /// One for each field.
  std::vector<FieldMarkup> field_markup;
  /// The heading that it stands under or begins with.
  std::string heading;
  /// A form without an element has no action, since a script sends it.
  bool has_element = false;
};

/// What a page's head says of it.
struct PageHead {
  std::string title;
  std::string description;
  std::string base;
  std::string canonical_url;
};

struct PageForms {
  PageHead head;
  /// One for each form start tag. The search boxes that have none follow, and then the
  /// other groups of fields.
  std::vector<ParsedForm> forms;
};

/// The fault of a page that is past `limits::repeated_form_bytes`.
Fault forms_repeat_too_much();

OrFault<PageForms> parse_forms(const Html& html);

}  // namespace webkind
