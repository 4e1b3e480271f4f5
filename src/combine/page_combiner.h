#pragma once

#include <memory>
#include <vector>

#include "combine/component_scoring.h"
#include "combine/url_help.h"

namespace webkind {

/// Makes one answer for each model of all that is on a page: its text, its images and its address.
class PageCombiner {
 public:
  /// The models must outlive it, and `weigher` may be null.
  /// Throws UsageError for options that do not fit together.
  PageCombiner(const Predictors& models, const CombinerOptions& options,
               std::shared_ptr<const Weigher> weigher);

  /// Says whether this is a URL model whose opinion goes into a text model's answer.
  [[nodiscard]] bool only_helps(std::size_t model) const;
  [[nodiscard]] std::vector<std::size_t> url_helpers_of(std::size_t model) const;

  /// `answers` comes with what each model says of the page read whole, and leaves with the combined
  /// ones. Returns the components with their predictions.
  [[nodiscard]] std::vector<Component> combine(const PageDocument& page,
                                               std::span<Answer> answers) const;

  /// Gives the number of the first text model. Throws UsageError where there is none.
  [[nodiscard]] std::size_t first_text_model() const;
  /// Gives the votes for that model, from which their weights can be learnt.
  [[nodiscard]] ComponentVotes votes_of(ComponentScores& components) const;

 private:
  struct Helper {
    std::size_t text_model;
    std::size_t url_model;
    UrlHelp help;
  };

  [[nodiscard]] Kind kind_of(std::size_t model) const { return (*models_)[model]->info()->kind; }
  [[nodiscard]] bool reads_text(std::size_t model) const;
  /// Finds the first image model with the same labels.
  [[nodiscard]] std::optional<std::size_t> image_twin_of(std::size_t model) const;
  [[nodiscard]] ComponentVotes votes_for(std::size_t model, ComponentScores& components) const;
  void combine_text(std::size_t model, const PageDocument& page, ComponentScores& components,
                    std::span<Answer> answers) const;

  const Predictors* models_;
  CombinerOptions options_;
  std::shared_ptr<const Weigher> weigher_;
  std::vector<Helper> helpers_;
};

}  // namespace webkind
