#pragma once

#include <string>

#include "classify/evidence.h"
#include "web/forms.h"

namespace webkind {

/// A form's texts, weighted by how much they say of its domain, and the marks of its markup.
Evidence evidence_of(const ParsedForm& form, const std::string& page_title);

}  // namespace webkind
