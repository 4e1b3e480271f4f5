#include "classify/page_judge.h"

#include <algorithm>
#include <cmath>

#include "base/files.h"
#include "classify/loaded_model.h"
#include "webkind/error.h"

namespace webkind {
namespace {

/// Of a page that is read whole, what an image model with the text model's labels has to say.
constexpr float share_of_images = 0.25F;

void require_sense(const ClassifierOptions& options) {
  const bool takes_global_weights =
      options.strategy == Strategy::global || options.strategy == Strategy::softmax;
  if (options.global_weights && !takes_global_weights)
    throw UsageError("--global-weights needs --strategy global or softmax");
  if (options.outlier_z && options.strategy == Strategy::whole)
    throw UsageError("--drop-outliers needs --strategy local, global or softmax");
  const auto is_within = [](float value, float least) { return value >= least && value <= 1000; };
  const auto [image, text] = options.global_weights.value_or(GlobalWeights());
  if (!is_within(image, 0) || !is_within(text, 0))
    throw UsageError("--global-weights must be from 0 to 1000");
  if (!is_within(options.outlier_z.value_or(1), 0.5F))
    throw UsageError("--drop-outliers must be from 0.5 to 1000");
}

/// A model that was calibrated on clean texts is too sure of the mixed text of a page.
void soften(Scores& scores) {
  constexpr float exponent = 0.7F;
  float total = 0;
  for (float& score : scores) {
    score = std::pow(score, exponent);
    total += score;
  }
  for (float& score : scores) score /= total;
}

void blend_in(const Scores& of_images, Scores& scores) {
  if (scores.empty()) scores = of_images;
  for (std::size_t i = 0; i < of_images.size(); ++i)
    scores[i] = std::lerp(scores[i], of_images[i], share_of_images);
}

}  // namespace

PageJudge::PageJudge(const Scorers& models, const ClassifierOptions& options)
    : models_(&models), options_(&options) {
  require_sense(options);
  if (!options.learned_weights.empty()) {
    weigher_ = load_model(options.learned_weights).weigher;
    if (!weigher_)
      throw UsageError(options.learned_weights.string() + " is not from train --arch weights");
  }
  for (std::size_t text = 0; text < models.size(); ++text) {
    for (std::size_t url = 0; url < models.size(); ++url) {
      if (!reads_text(text) || kind_of(url) != Kind::url) continue;
      UrlHelp help(*models[text], *models[url]);
      if (help.is_possible()) helpers_.push_back({text, url, std::move(help)});
    }
  }
}

bool PageJudge::reads_text(std::size_t model) const {
  return kind_of(model) == Kind::text || kind_of(model) == Kind::page;
}

bool PageJudge::only_helps(std::size_t model) const {
  return std::ranges::find(helpers_, model, &Helper::url_model) != helpers_.end();
}

std::vector<std::size_t> PageJudge::url_helpers_of(std::size_t model) const {
  std::vector<std::size_t> found;
  for (const Helper& helper : helpers_) {
    if (helper.text_model == model) found.push_back(helper.url_model);
  }
  return found;
}

std::optional<std::size_t> PageJudge::image_twin_of(std::size_t model) const {
  for (std::size_t other = 0; other < models_->size(); ++other) {
    if (kind_of(other) == Kind::image &&
        (*models_)[other]->info()->labels == (*models_)[model]->info()->labels) {
      return other;
    }
  }
  return std::nullopt;
}

Ballot PageJudge::ballot_for(std::size_t model, Evidence& page) const {
  const auto twin = reads_text(model) ? image_twin_of(model) : std::nullopt;
  return score_components(*(*models_)[model], twin ? (*models_)[*twin].get() : nullptr, page);
}

Ballot PageJudge::ballot_of(Evidence& page) const {
  std::size_t model = 0;
  while (model < models_->size() && !reads_text(model)) ++model;
  if (model == models_->size()) throw UsageError("weights are learnt for a text model; name one");
  if (const auto twin = image_twin_of(model)) score_components(*(*models_)[*twin], nullptr, page);
  return ballot_for(model, page);
}

void PageJudge::judge_text(std::size_t model, Evidence& page, std::vector<Scores>& scores) const {
  if (options_->strategy != Strategy::whole && !page.components.empty()) {
    scores[model] = count_votes(ballot_for(model, page), *options_, weigher_.get());
    return;
  }
  if (page.shows_components) score_components(*(*models_)[model], nullptr, page);
  if (kind_of(model) == Kind::text) soften(scores[model]);
  if (const auto twin = image_twin_of(model)) blend_in(scores[*twin], scores[model]);
}

void PageJudge::judge(Evidence& page, std::vector<Scores>& scores) const {
  for (std::size_t model = 0; model < models_->size(); ++model) {
    if (kind_of(model) == Kind::image)
      scores[model] = count_votes(ballot_for(model, page), {.strategy = Strategy::local}, nullptr);
    if (kind_of(model) == Kind::url && !page.placeholder.empty() && !only_helps(model))
      scores[model].clear();
  }
  for (std::size_t model = 0; model < models_->size(); ++model) {
    if (reads_text(model)) judge_text(model, page, scores);
  }
  for (const Helper& helper : helpers_) {
    Scores& of_text = scores[helper.text_model];
    const Scores& of_url = scores[helper.url_model];
    if (!of_text.empty() && !of_url.empty()) helper.help.apply(of_url, of_text);
  }
}

}  // namespace webkind
