#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/fault.h"
#include "web/html.h"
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

/// This is one of the texts that a person sees in a form.
struct FormText {
  enum class Role : std::uint8_t { plain, hint, option, button, link };
  std::string text;
  Role role = Role::plain;
};

/// Holds what the markup says of a field beyond what its record shows.
struct FieldMarkup {
  /// This many bytes of the page stand before its tag.
  std::size_t offset = 0;
  /// A browser sends this for the field if it is left alone. For a button, it does so on a press.
  std::optional<std::string> default_value;
  /// These are its class, and the names that frameworks and tests give it.
  std::string style;
  /// These are its `title` and `aria-label`.
  std::string hint;
  /// Each says how the input is limited, as in "maxlength 5".
  std::vector<std::string> constraints;
  /// A drop-down has these however long it is.
  std::size_t option_count = 0;
  std::vector<std::string> first_options;
  /// This text stands between the field and the one before it.
  std::string text_before;
};

/// A form with all that may tell its kind.
struct ParsedForm {
  Form form;
  /// They are in the order of the page.
  std::vector<FormText> texts;
  /// The id, name, class and role of the form element, and those of its fields but the name.
  std::string own_names;
  std::string field_styles;
  /// There is one for each field.
  std::vector<FieldMarkup> field_markup;
  /// This is the heading that it stands under or begins with.
  std::string heading;
  /// A form without an element has no action, since a script sends it.
  bool has_element = false;
};

/// Holds what a page's head says of it.
struct PageHead {
  std::string title;
  std::string description;
  std::string base;
  std::string canonical_url;
};

struct PageForms {
  PageHead head;
  /// There is one for each form start tag. The search boxes that have none follow, and then the
  /// other groups of fields.
  std::vector<ParsedForm> forms;
};

/// The fault of a page that is past `limits::repeated_form_bytes`.
Fault forms_repeat_too_much();

OrFault<PageForms> parse_forms(const Html& html);

}  // namespace webkind
