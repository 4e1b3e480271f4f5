#pragma once

#include <memory>
#include <span>
#include <vector>

#include "predict/predictor.h"
#include "web/content/links.h"

namespace webkind {

/// Says how likely a link is to lead to the crawl's focus, before anything is downloaded.
class LinkRanker {
 public:
  /// `focus` is a label of one of the models or, with `finds_forms`, empty for any search form.
  /// With `finds_forms`, the labels of forms come first. Throws UsageError for an unknown label.
  LinkRanker(const std::string& focus, bool finds_forms, const Predictors& page_models,
             const Predictors& form_models);

  /// Whether the crawl looks for forms and, below, whether a record is one that it looks for.
  [[nodiscard]] bool seeks_forms() const { return seeks_forms_; }
  [[nodiscard]] bool is_found(const Record& record) const;

  /// A score from 0 to 1 for each link of the page that has these records.
  [[nodiscard]] std::vector<double> promise(std::span<const Link> links,
                                            std::span<const Record> records) const;

 private:
  struct LabelledModel {
    std::shared_ptr<const Predictor> model;
    std::size_t label = 0;
  };

  [[nodiscard]] float score_of(const Record& record) const;

  std::string label_;
  bool seeks_forms_ = false;
  /// The models that have the label.
  std::vector<LabelledModel> models_;
};

}  // namespace webkind
