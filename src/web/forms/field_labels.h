#pragma once

#include "web/forms/element_tree.h"
#include "web/forms/form_outline.h"
#include "web/forms/surroundings.h"

namespace webkind {

/// Gives each field its label: what its `aria-labelledby` names, else the label for its id, the one
/// around it, its own attribute, or the text beside it. The only field of a shadow root also takes
/// the name and the label that it lacks from its host.
void find_labels(FormOutline& outline, const ElementTree& tree, Surroundings& surroundings);

}  // namespace webkind
