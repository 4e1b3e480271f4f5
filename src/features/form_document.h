#pragma once

#include <string>

#include "features/documents.h"
#include "web/forms.h"

namespace webkind {

/// Weighs a form's texts by how much they say of its domain, and marks its markup.
FormDocument document_of(const ParsedForm& form, const std::string& page_title);

}  // namespace webkind
