#pragma once

#include <string_view>

#include "features/documents.h"
#include "predict/predictor.h"

namespace webkind {

/// Says whether it is form-domain, or a model of forms that was made from the names of subjects.
bool finds_subjects(const ModelInfo& model);

/// Gives such a model's answer for a form of this type, which is empty where no model gives types.
/// A search always has an answer. Another form, such as a booking that asks for a name, has one
/// only where its own words show a subject.
Answer subject_of(const FormDocument& form, std::string_view type, const Predictor& model);

/// Where all models were made from names, adds the default ones that they do not stand in for.
LoadedModels with_form_defaults(LoadedModels models);

}  // namespace webkind
