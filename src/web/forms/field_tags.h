#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "web/forms/form_outline.h"
#include "web/html/tag.h"

namespace webkind {

/// Gives the values of these attributes, between spaces.
std::string joined_values(const Attributes& attributes,
                          std::initializer_list<std::string_view> names);

/// Gives the control that a tag is or, as a custom element, stands for: "input", "select",
/// "textarea" or "button". It is empty for any other tag.
std::string_view control_of(std::string_view tag, const Attributes& attributes);

/// Gives the control that a plain element or a button stands for by its ARIA role, or nothing.
std::string_view widget_of(std::string_view tag, const Attributes& attributes);

/// Says whether a tag is an option of a custom element, as <ui-option> is.
bool is_custom_option(std::string_view tag);

/// Gives the type of an `input`, `button`, `select` or `textarea` with this `type` attribute.
std::string control_type(std::string_view control, std::string_view type);

/// Reads a non-negative integer as HTML does, which ignores what follows the digits.
std::optional<std::size_t> leading_integer(std::string_view text);

/// Gives an id as a key that holds only within the element's own shadow root.
std::string scoped_id(const ElementTree& tree, NodeIndex element, std::string_view id);

/// Fills in all that the start tag of a control says.
void read_field_tag(std::string_view tag, std::string_view control, const Attributes& attributes,
                    FormPiece& piece);

}  // namespace webkind
