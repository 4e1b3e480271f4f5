#pragma once

#include "web/forms/forms.h"
#include "web/forms/surroundings.h"

namespace webkind {

/// Gives each field and text of one document to its form, with all that the models read of them.
OrFault<PageForms> assemble_forms(const Outline& html, const ElementTree& tree,
                                  Surroundings& surroundings);

}  // namespace webkind
