#pragma once

#include <memory>

#include "predict/predictor.h"
#include "predict/site_lookup.h"

namespace webkind {

/// Says whether `model` is a URL model with an answer of its own. One that helps another of `all`
/// with a page only guesses, since a site's category says little of one page.
bool answers_for_sites(const Predictor& model, const Predictors& all);

/// Puts the tables of known sites before a URL model, and for pages its page model beside it.
std::shared_ptr<const Predictor> with_site_knowledge(
    std::shared_ptr<const Predictor> model, const std::shared_ptr<const SiteKnowledge>& knowledge,
    Kind kind_of_items);

/// Adds the shipped model that answers for this one in other languages, if there is any.
std::shared_ptr<const Predictor> with_foreign_model(std::shared_ptr<const Predictor> model);

}  // namespace webkind
