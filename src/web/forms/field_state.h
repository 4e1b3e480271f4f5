#pragma once

#include <string>

#include "web/forms/controls.h"
#include "web/forms/forms.h"
#include "web/forms/selectors.h"
#include "web/forms/surroundings.h"

namespace webkind {

/// Adds to the forms of one document what a program needs to act on them. No model reads any of it.
class FormStates {
 public:
  /// `charset` is the document's.
  FormStates(const ElementTree& tree, Surroundings& surroundings, std::string charset);

  /// Fills in a field's selector, value, state, legend and options.
  void describe(FormField& field, const FieldMarkup& markup);
  /// Fills in the form's submission, unless a script has to add some of its fields.
  void add_submission(ParsedForm& form);
  std::string selector_of(NodeIndex element) { return selectors_.of(element); }

 private:
  const ElementTree* tree_;
  Surroundings* surroundings_;
  std::string charset_;
  Controls controls_;
  Selectors selectors_;
};

}  // namespace webkind
