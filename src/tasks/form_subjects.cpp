#include "tasks/form_subjects.h"

#include <algorithm>
#include <array>

#include "base/strings.h"
#include "features/subject_reader.h"
#include "model/catalogue.h"
#include "model/description.h"
#include "tasks/models.h"

namespace webkind {
namespace {

constexpr auto types_without_subject =
    std::to_array<std::string_view>({"login", "password/login recovery"});
/// These often mention what their site sells, but a job alert or a booking may be among them.
constexpr auto types_seldom_with_subject =
    std::to_array<std::string_view>({"join mailing list", "order/add to cart", "payment"});

/// Gives the score that a subject needs in a form that is no search.
float least_score_for(std::string_view type) {
  return is_among(type, types_seldom_with_subject) ? 0.85F : 0.5F;
}

bool is_from_names(const ModelInfo& model) {
  return model.kind == Kind::form && model.architecture == labels_architecture;
}

/// Gives an empty label for Other, and where there is no answer.
Prediction subject_in(const Answer& answer, const Predictor& model) {
  if (!answer.is_given()) return {};
  Prediction prediction = model.predict(answer);
  const ModelInfo& info = *model.info();
  const bool is_other =
      (info.has_other || info.is_shipped) && prediction.label == info.labels.back();
  return is_other ? Prediction() : prediction;
}

}  // namespace

bool finds_subjects(const ModelInfo& model) {
  return is_from_names(model) || (model.is_shipped && !model.form_type.empty());
}

Answer subject_of(const FormDocument& form, std::string_view type, const Predictor& model) {
  if (is_among(type, types_without_subject)) return {};
  if (!type.empty() && type != model.info()->form_type) {
    Answer answer = model.answer_one(without_page(form));
    return subject_in(answer, model).score >= least_score_for(type) ? answer : Answer();
  }
  Answer answer = model.answer_one(form);
  if (!names_no_subject(form)) return answer;
  // A page's subject is often not that of its site, which is what the form searches.
  if (const std::string subject = subject_in(answer, model).label; !subject.empty())
    answer.is_novel = subject != subject_in(model.answer_one(without_page(form)), model).label;
  return answer;
}

LoadedModels with_form_defaults(LoadedModels models) {
  if (!std::ranges::all_of(models, [](const auto& model) { return is_from_names(*model->info()); }))
    return models;
  models.insert(models.begin(), load_model(form_type_name));
  for (auto& model : load_models(default_model_names(Kind::field, Purpose::general)))
    models.push_back(std::move(model));
  return models;
}

}  // namespace webkind
