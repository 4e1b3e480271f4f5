#include "combine/site_from_page.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "combine/scores.h"
#include "model/catalogue.h"
#include "webkind/error.h"

namespace webkind {
namespace {

constexpr float least_settled_score = 0.9F;
/// The rare labels have few pages to be like, so a higher score is sure even of an unusual page.
constexpr float most_doubted_score = 0.93F;
// The exponents are below 1, because a name and its page repeat each other's words, and
// because real pages are harder than the training pages, of which many are copies.
constexpr float page_exponent = 0.72F;
constexpr float name_exponent = 0.45F;
constexpr float entry_exponent = 0.6F;
/// A name multiplies a label's odds by no more than this, so a page that is clear overrules it.
constexpr float most_lift_of_name = 20;

}  // namespace

SiteFromPage::SiteFromPage(std::shared_ptr<const Predictor> of_address,
                           std::shared_ptr<const Predictor> of_page)
    : Delegate(std::move(of_address)), of_page_(std::move(of_page)) {
  if (of_page_->info()->labels != info()->labels)
    throw Error("'" + of_page_->info()->name + "' lacks the labels of '" + info()->name + "'");
}

void SiteFromPage::answer(DocumentBatch& documents, std::span<Answer> answers) const {
  inner().answer(documents, answers);
  // The page's model passes over what has an answer, so the settled ones go through it unread.
  std::vector<Answer> of_pages(answers.size());
  for (std::size_t i = 0; i < answers.size(); ++i) {
    if (is_settled(answers[i])) of_pages[i] = answers[i];
  }
  of_page_->answer(documents, of_pages);
  for (std::size_t i = 0; i < of_pages.size(); ++i) {
    Answer& joint = of_pages[i];
    if (!joint.is_given() || is_settled(answers[i])) continue;
    soften(joint.scores, page_exponent);
    if (answers[i].is_given()) join(answers[i], joint.scores);
    const auto* page = dynamic_cast<const TextDocument*>(documents[i]);
    joint.is_novel = (joint.is_novel && std::ranges::max(joint.scores) < most_doubted_score) ||
                     (page != nullptr && !of_page_->covers(page->language));
    if (role_of(*info()) == ModelRole::site_categories) joint.from = Evidence::page;
    answers[i] = std::move(joint);
  }
}

std::vector<DecidingWord> SiteFromPage::explain(const Document& document, std::size_t label) const {
  std::vector<DecidingWord> words = of_page_->explain(document, label);
  return words.empty() ? inner().explain(document, label) : words;
}

bool SiteFromPage::is_settled(const Answer& of_address) const {
  return of_address.known && std::ranges::max(of_address.scores) >=
                                 std::max(least_settled_score, info()->sure_threshold);
}

void SiteFromPage::join(const Answer& of_address, Scores& scores) const {
  const Scores& said = of_address.scores;
  // An entry leaves the rest of its probability to all labels.
  const float rest = std::max(1 - std::ranges::max(said), 0.0F);
  for (std::size_t label = 0; label < scores.size(); ++label) {
    const float lift = said[label] / prior(label);
    const float bounded = std::clamp(lift, 1 / most_lift_of_name, most_lift_of_name);
    scores[label] *=
        of_address.known ? std::pow(lift + rest, entry_exponent) : std::pow(bounded, name_exponent);
  }
  normalise_scores(scores);
}

}  // namespace webkind
