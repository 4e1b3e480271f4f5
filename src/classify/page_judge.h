#pragma once

#include <memory>
#include <vector>

#include "classify/component_scoring.h"
#include "classify/url_help.h"

namespace webkind {

/// Makes one answer for each model of all that is on a page: its text, its images and its address.
class PageJudge {
 public:
  /// Both must outlive it. Throws UsageError for options that do not fit together.
  PageJudge(const Scorers& models, const ClassifierOptions& options);

  /// Whether this is a URL model whose opinion goes into a text model's answer.
  [[nodiscard]] bool only_helps(std::size_t model) const;
  [[nodiscard]] std::vector<std::size_t> url_helpers_of(std::size_t model) const;

  /// `scores` comes with what each model says of the page read whole.
  void judge(Evidence& page, std::vector<Scores>& scores) const;

  /// The votes for the first text model, for those who would learn their weights.
  [[nodiscard]] Ballot ballot_of(Evidence& page) const;

 private:
  struct Helper {
    std::size_t text_model;
    std::size_t url_model;
    UrlHelp help;
  };

  [[nodiscard]] Kind kind_of(std::size_t model) const { return (*models_)[model]->info()->kind; }
  [[nodiscard]] bool reads_text(std::size_t model) const;
  /// The first image model with the same labels.
  [[nodiscard]] std::optional<std::size_t> image_twin_of(std::size_t model) const;
  [[nodiscard]] Ballot ballot_for(std::size_t model, Evidence& page) const;
  void judge_text(std::size_t model, Evidence& page, std::vector<Scores>& scores) const;

  const Scorers* models_;
  const ClassifierOptions* options_;
  std::shared_ptr<const Weigher> weigher_;
  std::vector<Helper> helpers_;
};

}  // namespace webkind
