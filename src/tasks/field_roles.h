#pragma once

#include <string_view>
#include <vector>

#include "predict/predictor.h"
#include "web/forms/forms.h"

namespace webkind {

/// What the whole form says of one input's role, which a model of single fields cannot see. It
/// binds only the shipped model, since a user's has labels of its own.
struct RoleRule {
  /// The role that the form leaves no doubt of, as for the boxes of a code. It is mostly empty.
  std::string_view settled_role;
  /// A guess with a lower score gives way to `other`.
  float least_score = 0;
  /// In a search, an input has a person's role only if it is among `asked_roles`.
  bool is_in_search = false;
  std::vector<std::string_view> asked_roles;

  /// Moves the scores of the roles that it rules out to the one that takes their place.
  void apply(const ModelInfo& model, Answer& answer) const;
};

/// Gives one rule for each of the form's inputs, in their order. `type` is form-type's answer.
std::vector<RoleRule> role_rules_of(const Form& form, const Prediction& type);

/// Gives the form's inputs their roles, and drops the value of one that is taken for a password.
void assign_roles(const Predictor& model, ParsedForm& form, const Prediction& type);

}  // namespace webkind
