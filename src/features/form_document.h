#pragma once

#include <string>
#include <string_view>

#include "features/documents.h"
#include "web/forms/forms.h"

namespace webkind {

/// Gives the form's words, weighted by where they stand, and the marks of its markup.
FormDocument document_of(const ParsedForm& form, const PageHead& head,
                         const std::optional<Url>& page_url);

/// Gives "departureDate" as "departure Date".
std::string spaced_name(std::string_view name);

}  // namespace webkind
