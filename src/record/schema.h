#pragma once

#include "record/field.h"

namespace webkind {

/// The fields of a Record, in the order in which every format writes them.
Fields record_fields();

std::string_view name_of(Status status);
std::string_view name_of(ComponentType type);

/// Lists words as in "hotel 0.41, +room 0.20", where the plus marks a word that extension added.
std::string describe_words(const Prediction& prediction);
/// Lists a form's inputs as in "user=username, pw=current-password".
std::string describe_roles(const Record& record);
/// Gives "model", or the file and line of a list.
std::string describe_decider(const Decision& decision);

}  // namespace webkind
