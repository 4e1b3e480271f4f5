#pragma once

#include <cstddef>
#include <vector>

#include "classify/scorer.h"

namespace webkind {

/// Lets a URL model's opinion of a page's address weigh in on a text model's opinion of the page.
class UrlHelp {
 public:
  UrlHelp(const Scorer& text_model, const Scorer& url_model);

  /// How much of the say the address has.
  static float url_share();

  /// It takes two shared labels to prefer one.
  [[nodiscard]] bool is_possible() const { return shared_.size() >= 2; }

  /// Moves probability among the shared labels only; the others keep theirs.
  void apply(const Scores& of_url, Scores& of_text) const;

 private:
  struct SharedLabel {
    std::size_t in_text = 0;
    std::size_t in_url = 0;
    float url_share = 0;
  };

  std::vector<SharedLabel> shared_;
};

}  // namespace webkind
