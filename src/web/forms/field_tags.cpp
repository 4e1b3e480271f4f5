#include "web/forms/field_tags.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/strings.h"
#include "web/html/mentions.h"

namespace webkind {
namespace {

using Role = FormText::Role;
using Names = std::initializer_list<std::string_view>;

std::string type_of(std::string_view tag, std::string_view control, const Attributes& attributes) {
  if (control == "input" && widget_of(tag, attributes) == control)
    return attributes["role"] == "radio" ? "radio" : "checkbox";
  std::string type = control_type(control, trim(attributes["type"]));
  if (type != "text") return type;
  // A custom element may have its type in its name, as <ui-checkbox> does.
  for (const char* named : {"checkbox", "radio", "password"}) {
    if (contains(tag, named)) return named;
  }
  return "text";
}

/// A drop-down gets its value from its options.
std::optional<std::string> default_value_of(const FormField& field, const Attributes& attributes) {
  if (attributes.find("disabled") ||
      is_among(field.type, Names{"select", "file", "reset", "button", "image"}))
    return std::nullopt;
  if (field.type != "checkbox" && field.type != "radio") return std::string(attributes["value"]);
  if (!attributes.find("checked")) return std::nullopt;
  return std::string(attributes.find("value").value_or("on"));
}

void read_markup(const Attributes& attributes, FieldMarkup& markup) {
  markup.style = joined_values(attributes, {"class", "formcontrolname", "ng-model", "data-testid",
                                            "data-test", "data-qa", "data-name", "data-field"});
  markup.holds_password = mentions(attributes["style"], {"text-security"});
  markup.hint = joined_values(attributes, {"aria-label", "title"});
  for (const std::string_view name : {"maxlength", "inputmode", "role", "tabindex", "readonly"}) {
    if (const auto value = attributes.find(name))
      markup.constraints.push_back(std::string(name) + ' ' + to_lower(value->substr(0, 12)));
  }
}

}  // namespace

std::string joined_values(const Attributes& attributes, Names names) {
  std::string text;
  for (const std::string_view name : names) text.append(attributes[name]) += ' ';
  return collapsed(text);
}

std::string_view control_of(std::string_view tag, const Attributes& attributes) {
  static constexpr std::array<std::string_view, 4> controls{"input", "select", "textarea",
                                                            "button"};
  if (const auto* native = std::ranges::find(controls, tag); native != controls.end())
    return *native;
  const std::size_t dash = tag.rfind('-');
  if (dash == std::string_view::npos) return {};
  const std::string_view noun = tag.substr(dash + 1);
  if (noun == "button" && !contains(tag, "radio")) return "button";
  // Without any of these it only wraps a control, as <mat-form-field> does.
  const auto has = [&](std::string_view name) { return attributes.find(name).has_value(); };
  if (std::ranges::none_of(Names{"name", "type", "label", "placeholder", "formcontrolname"}, has))
    return {};
  if (noun == "select" || noun == "dropdown") return "select";
  if (noun == "textarea") return "textarea";
  const Names inputs{"input",    "field", "textfield", "textbox",   "password",
                     "checkbox", "radio", "combobox",  "datepicker"};
  return is_among(noun, inputs) ? "input" : "";
}

std::string_view widget_of(std::string_view tag, const Attributes& attributes) {
  if (tag != "div" && tag != "span" && tag != "button") return {};
  const std::string_view role = attributes["role"];
  if (role == "textbox" || role == "searchbox")
    return attributes.find("contenteditable").value_or("false") == "false" ? "" : "textarea";
  if (role == "combobox") return "select";
  return is_among(role, Names{"checkbox", "switch", "radio"}) ? "input" : "";
}

bool is_custom_option(std::string_view tag) { return tag.ends_with("-option"); }

std::string control_type(std::string_view control, std::string_view type) {
  std::string lower = to_lower(type);
  if (control == "button") return lower == "reset" || lower == "button" ? lower : "submit";
  if (control != "input") return std::string(control);
  const Names known{"button", "checkbox", "color",  "date",   "datetime-local", "email", "file",
                    "hidden", "image",    "month",  "number", "password",       "radio", "range",
                    "reset",  "search",   "submit", "tel",    "time",           "url",   "week"};
  return is_among(lower, known) ? lower : "text";
}

std::optional<std::size_t> leading_integer(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  std::int32_t number = 0;
  const auto error = std::from_chars(text.data(), text.data() + text.size(), number).ec;
  if (error != std::errc() || number < 0) return std::nullopt;
  return static_cast<std::size_t>(number);
}

std::string scoped_id(const ElementTree& tree, NodeIndex element, std::string_view id) {
  std::string key(id);
  if (!id.empty() && element != no_node && tree[tree[element].root].is_shadow_root())
    key += '\0' + std::to_string(tree[element].root);
  return key;
}

void read_field_tag(std::string_view tag, std::string_view control, const Attributes& attributes,
                    FormPiece& piece) {
  FormField& field = piece.field.emplace(
      FormField{.name = std::string(attributes["name"]),
                .type = type_of(tag, control, attributes),
                .id = std::string(attributes["id"]),
                .autocomplete = collapsed(attributes["autocomplete"]),
                .required = attributes.find("required") || attributes["aria-required"] == "true"});
  piece.markup.default_value = default_value_of(field, attributes);
  if (field.type == "hidden") return;
  if (is_input(field)) read_markup(attributes, piece.markup);

  piece.style = joined_values(attributes, {"id", "class", "role"});
  field.placeholder = collapsed(attributes["placeholder"]);
  field.label = collapsed(attributes.find("aria-label").value_or(attributes["title"]));
  if (const auto own = attributes.find("label"); own && tag != control)
    field.label = collapsed(*own);
  if (tag == "input" && is_button(field)) {
    const std::string face = collapsed(attributes.find("alt").value_or(attributes["value"]));
    if (!face.empty()) field.label = face;
    piece.has_face = true;
  }
  const auto show = [&](std::string text, Role role) {
    if (!text.empty()) piece.texts.push_back({std::move(text), role});
  };
  show(field.label, is_button(field) ? Role::button : Role::hint);
  if (field.placeholder != field.label) show(field.placeholder, Role::hint);
  // Before there were placeholders, a box's first value was its hint.
  if (is_text_box(field)) show(collapsed(attributes["value"]), Role::hint);
}

}  // namespace webkind
