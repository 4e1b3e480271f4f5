#pragma once

#include <span>
#include <string_view>

#include "web/forms/form_outline.h"

namespace webkind {

/// Says whether a field's name or caption has a word for a password, in any of thirty languages.
bool names_password(std::string_view text);

/// Sets `holds_password` on the fields that do, whatever their type, since a box that shows its
/// password has the type text. Such a value is also kept from the models, which could quote it.
void mark_passwords(std::span<FormPiece> pieces);

/// Marks a field as holding a password, and drops its value.
void withhold_password(FormField& field, FieldMarkup& markup);

}  // namespace webkind
