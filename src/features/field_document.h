#pragma once

#include <string_view>
#include <vector>

#include "features/documents.h"
#include "web/forms.h"

namespace webkind {

/// Gives a document for each of the form's inputs, in their order. `form_type` is the label that
/// the shipped form-type gives the form.
std::vector<FieldDocument> field_documents_of(const ParsedForm& form, std::string_view form_type);

}  // namespace webkind
