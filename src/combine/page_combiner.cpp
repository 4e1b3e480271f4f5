#include "combine/page_combiner.h"

#include <algorithm>
#include <cmath>

#include "base/option_names.h"
#include "combine/scores.h"
#include "model/kind_traits.h"
#include "webkind/error.h"

namespace webkind {
namespace {

/// Where a page is read whole, an image model with the text model's labels has this share of the
/// answer.
constexpr float share_of_images = 0.25F;
/// A model that was calibrated on clean texts is too sure of the mixed text of a page.
constexpr float exponent_of_pages = 0.7F;

void require_sense(const CombinerOptions& options) {
  const bool takes_global_weights =
      options.strategy == Strategy::global || options.strategy == Strategy::softmax;
  if (options.global_weights && !takes_global_weights)
    throw UsageError(with_options("`global_weights` needs `strategy` global or softmax"));
  if (options.outlier_z && options.strategy == Strategy::whole)
    throw UsageError(with_options("`outlier_z` needs `strategy` local, global or softmax"));
  const auto is_within = [](float value, float least) { return value >= least && value <= 1000; };
  const auto [image, text] = options.global_weights.value_or(GlobalWeights());
  if (!is_within(image, 0) || !is_within(text, 0))
    throw UsageError(with_options("`global_weights` must be from 0 to 1000"));
  if (!is_within(options.outlier_z.value_or(1), 0.5F))
    throw UsageError(with_options("`outlier_z` must be from 0.5 to 1000"));
}

void blend_in(const Scores& of_images, Scores& scores) {
  if (scores.empty()) scores = of_images;
  for (std::size_t i = 0; i < of_images.size(); ++i)
    scores[i] = std::lerp(scores[i], of_images[i], share_of_images);
}

}  // namespace

PageCombiner::PageCombiner(const Predictors& models, const CombinerOptions& options,
                           std::shared_ptr<const Weigher> weigher)
    : models_(&models), options_(options), weigher_(std::move(weigher)) {
  require_sense(options);
  for (std::size_t text = 0; text < models.size(); ++text) {
    for (std::size_t url = 0; url < models.size(); ++url) {
      if (UrlHelp::is_possible(*models[text], *models[url]))
        helpers_.push_back({text, url, UrlHelp(*models[text], *models[url])});
    }
  }
}

bool PageCombiner::reads_text(std::size_t model) const {
  return traits_of(kind_of(model)).is_prose;
}

bool PageCombiner::only_helps(std::size_t model) const {
  return std::ranges::find(helpers_, model, &Helper::url_model) != helpers_.end();
}

std::vector<std::size_t> PageCombiner::url_helpers_of(std::size_t model) const {
  std::vector<std::size_t> found;
  for (const Helper& helper : helpers_) {
    if (helper.text_model == model) found.push_back(helper.url_model);
  }
  return found;
}

std::optional<std::size_t> PageCombiner::image_twin_of(std::size_t model) const {
  for (std::size_t other = 0; other < models_->size(); ++other) {
    if (kind_of(other) == Kind::image &&
        (*models_)[other]->info()->labels == (*models_)[model]->info()->labels) {
      return other;
    }
  }
  return std::nullopt;
}

ComponentVotes PageCombiner::votes_for(std::size_t model, ComponentScores& components) const {
  const auto twin = reads_text(model) ? image_twin_of(model) : std::nullopt;
  return components.score(*(*models_)[model], twin ? (*models_)[*twin].get() : nullptr);
}

std::size_t PageCombiner::first_text_model() const {
  for (std::size_t model = 0; model < models_->size(); ++model) {
    if (reads_text(model)) return model;
  }
  throw UsageError("weights are learnt for a text model; name one");
}

ComponentVotes PageCombiner::votes_of(ComponentScores& components) const {
  const std::size_t model = first_text_model();
  if (const auto twin = image_twin_of(model)) components.score(*(*models_)[*twin]);
  return votes_for(model, components);
}

void PageCombiner::combine_text(std::size_t model, const PageDocument& page,
                                ComponentScores& components, std::span<Answer> answers) const {
  const Predictor& predictor = *(*models_)[model];
  if (predictor.reads_style() || predictor.reads_main_text() || answers[model].is_own_label) return;
  Scores& scores = answers[model].scores;
  if (options_.strategy != Strategy::whole && !page.components.empty()) {
    scores = components.count(votes_for(model, components), options_, weigher_.get());
    return;
  }
  if (page.shows_components) components.score(predictor);
  // Softening would hand most of a tree's score to its hundreds of unlikely leaves.
  if (kind_of(model) == Kind::text && !predictor.label_space().is_sharpened)
    soften(scores, exponent_of_pages);
  if (const auto twin = image_twin_of(model)) blend_in(answers[*twin].scores, scores);
}

std::vector<Component> PageCombiner::combine(const PageDocument& page,
                                             std::span<Answer> answers) const {
  ComponentScores components(page);
  for (std::size_t model = 0; model < models_->size(); ++model) {
    if (kind_of(model) == Kind::image)
      answers[model].scores =
          components.count(votes_for(model, components), {.strategy = Strategy::local}, nullptr);
    if (kind_of(model) == Kind::url && !page.placeholder.empty() && !only_helps(model))
      answers[model] = {};
  }
  for (std::size_t model = 0; model < models_->size(); ++model) {
    if (reads_text(model)) combine_text(model, page, components, answers);
  }
  for (const Helper& helper : helpers_) {
    Answer& of_text = answers[helper.text_model];
    const Answer& of_url = answers[helper.url_model];
    if (of_text.is_given() && !of_text.is_own_label && of_url.is_given())
      helper.help.apply(of_url.scores, of_text.scores);
  }
  return components.take();
}

}  // namespace webkind
