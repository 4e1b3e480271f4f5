#include "tasks/model_stack.h"

#include <algorithm>
#include <string>
#include <utility>

#include "combine/site_from_page.h"
#include "combine/url_help.h"
#include "model/catalogue.h"
#include "predict/by_language.h"
#include "predict/cascade.h"
#include "predict/caution.h"
#include "predict/name_guess.h"
#include "predict/own_categories.h"
#include "tasks/models.h"
#include "webkind/error.h"

namespace webkind {
namespace {

std::shared_ptr<const Predictor> companion_named(const std::string& name) {
  auto predictor = std::dynamic_pointer_cast<const Predictor>(load_helper(name));
  if (!predictor) throw Error("the shipped model '" + name + "' is no classifier");
  return predictor;
}

}  // namespace

bool answers_for_sites(const Predictor& model, const Predictors& all) {
  return model.info()->kind == Kind::url && std::ranges::none_of(all, [&](const auto& other) {
           return UrlHelp::is_possible(*other, model);
         });
}

std::shared_ptr<const Predictor> with_site_knowledge(
    std::shared_ptr<const Predictor> model, const std::shared_ptr<const SiteKnowledge>& knowledge,
    Kind kind_of_items) {
  const bool has_categories = role_of(*model->info()) == ModelRole::site_categories;
  if (has_categories) model = std::make_shared<const NameGuess>(model);
  model = std::make_shared<const Cascade>(
      Predictors{std::make_shared<const SiteLookup>(*model, knowledge), model});
  if (const std::string name = page_model_of(*model->info());
      !name.empty() && kind_of_items == Kind::page)
    model = std::make_shared<const SiteFromPage>(model, companion_named(name));
  if (has_categories && !knowledge->own_labels().empty())
    model = std::make_shared<const OwnCategories>(model, knowledge);
  return model;
}

std::shared_ptr<const Predictor> with_foreign_model(std::shared_ptr<const Predictor> model) {
  const Caution* caution = Caution::of(*model->info());
  if (caution == nullptr || caution->foreign_model.empty()) return model;
  return std::make_shared<const ByLanguage>(std::move(model),
                                            companion_named(std::string(caution->foreign_model)));
}

}  // namespace webkind
