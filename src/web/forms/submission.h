#pragma once

#include <optional>

#include "web/forms/controls.h"
#include "web/forms/forms.h"

namespace webkind {

/// Gives what a browser sends for a form element that is left as it is, when Enter or its default
/// button is pressed (HTML, sections 4.10.22.2 to 4.10.22.4). Returns nothing unless that is a GET
/// which the markup alone settles. `charset` is the document's.
std::optional<Submission> submission_of(NodeIndex form, const ElementTree& tree,
                                        const Controls& controls, Surroundings& surroundings,
                                        const std::string& charset);

}  // namespace webkind
