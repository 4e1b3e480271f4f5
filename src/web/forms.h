#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/fault.h"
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

/// This is one of the texts that a person sees in a form.
struct FormText {
  enum class Role : std::uint8_t { plain, hint, option, button, link };
  std::string text;
  Role role = Role::plain;
};

/// A form with all that may tell its kind.
struct ParsedForm {
  Form form;
  /// They are in the order of the page.
  std::vector<FormText> texts;
  /// The id, name, class and role of the form element, and those of its fields but the name.
  std::string own_names;
  std::string field_styles;
};

struct PageForms {
  std::string title;
  /// One for each form start tag, and then the search boxes that have none.
  std::vector<ParsedForm> forms;
};

OrFault<PageForms> parse_forms(std::string_view bytes, std::string_view encoding = {});

}  // namespace webkind
