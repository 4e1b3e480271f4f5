#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "features/documents.h"
#include "web/forms/forms.h"

namespace webkind {

/// Hands `use` a document for each of the form's inputs, in their order, and a few hundred at a
/// time. `form_type` is the label that the shipped form-type gives the form.
void describe_fields(const ParsedForm& form, std::string_view form_type,
                     const std::function<void(std::vector<FieldDocument>&)>& use);

}  // namespace webkind
