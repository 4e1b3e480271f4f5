#pragma once

#include <cstddef>
#include <vector>

#include "predict/predictor.h"

namespace webkind {

/// Lets a URL model's opinion of a page's address weigh in on a text model's opinion of the page.
class UrlHelp {
 public:
  UrlHelp(const Predictor& text_model, const Predictor& url_model);

  /// Gives the address's share of the weight in the joint answer.
  static float url_share();

  /// The models must share two labels, since help only moves probability among those.
  static bool is_possible(const Predictor& text_model, const Predictor& url_model);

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
