#pragma once

#include "predict/predictor.h"
#include "web/forms/forms.h"

namespace webkind {

/// Says whether the form's buttons say that it searches, and it has no field for private data.
bool has_search_buttons(const Form& form);

/// Says whether the form only takes or refuses a consent, as a banner about cookies does.
bool asks_only_for_consent(const Form& form);

/// Settles between `search` and `other` by the form's buttons. The shipped form-type has learnt
/// from few forms without a box to type in, and from none whose fields are buttons.
void correct_type(const Form& form, const ModelInfo& model, Answer& answer);

}  // namespace webkind
