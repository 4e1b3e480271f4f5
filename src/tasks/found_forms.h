#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "features/documents.h"
#include "predict/predictor.h"
#include "tasks/item.h"
#include "tasks/task_options.h"
#include "web/forms/forms.h"
#include "webkind/options.h"

namespace webkind {

struct FoundForm {
  /// Among the page's forms, from 0.
  std::size_t index = 0;
  ParsedForm parsed;
  FormDocument document;
};

struct FoundForms {
  /// The page's address after any redirects.
  std::string url;
  PageHead head;
  /// Never empty.
  std::vector<FoundForm> forms;
};

/// Gives all forms of the item's page, or the one that is its `part`. `gaps` gets the codes that
/// say why the page may have more.
OrFault<FoundForms> find_forms(const Item& item, const ReadingOptions& options,
                               Warnings* warnings = nullptr,
                               std::vector<std::string_view>* gaps = nullptr);

/// Gives the shipped form-type, whose label every model of fields reads.
const Predictor& form_type_model();

/// Gives its answer. The label is empty for a form without anything to go on.
Prediction type_of(const FoundForm& form);

}  // namespace webkind
