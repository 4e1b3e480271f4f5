#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/fault.h"
#include "web/forms/element_tree.h"
#include "web/html/html.h"
#include "webkind/record.h"

namespace webkind {

/// A longer drop-down lists countries or years, which say nothing of a form (the forms paper).
inline constexpr std::size_t most_options = 30;
/// Longer text before a field is prose, and a longer label or legend is cut.
inline constexpr std::size_t label_characters = 100;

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
  /// It is `no_node` where a browser ignores the field's tag.
  NodeIndex element = no_node;
  bool holds_password = false;
  /// The value that its own tag and options state. Stored models rely on just this reading of it.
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

struct FormEntry {
  std::string name;
  std::string value;
  /// The control whose value it is.
  NodeIndex control = no_node;
};

struct FrameBase {
  /// The frame's address. Only one that a browser drew has any, as an absolute `src`.
  std::string address;
  /// The `href` of the frame's own `base` element.
  std::string href;
};

/// What a browser sends by GET.
struct Submission {
  /// As the form or its default button has it.
  std::string action;
  /// ICU's name of the charset that the entries are sent in.
  std::string charset;
  std::vector<FormEntry> entries;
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
  /// It is `no_node` too where a browser ignores the form's tag, as it does within another form.
  NodeIndex element = no_node;
  std::optional<Submission> submission;
  /// The frames around the form, from the outermost.
  std::vector<FrameBase> frames;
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
  /// One for each form start tag. The search boxes that have none follow, then the other groups
  /// of fields, and then the forms of each frame.
  std::vector<ParsedForm> forms;
};

/// The fault of a page that is past `limits::forms`, `form_fields` or `form_pieces`.
Fault too_many_forms();

/// The fault of a page that is past `limits::repeated_form_bytes`.
Fault forms_repeat_too_much();

/// `was_decoded` says that the caller had the page as text, so that the charset in which a browser
/// sends its forms is the one that it declares, and not the one that it was read in.
OrFault<PageForms> parse_forms(const Html& html, bool was_decoded = false);

}  // namespace webkind
