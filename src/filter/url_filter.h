#pragma once

#include <span>

#include "filter/site_lists.h"
#include "predict/label_choice.h"
#include "tasks/batch.h"

namespace webkind {

/// Decides which URLs a web filter is after: by the user's lists, and else by the models.
class UrlFilter {
 public:
  /// Throws UsageError for an unknown label, and Error for a list that cannot be read.
  UrlFilter(const ClassifierOptions& options,
            const std::vector<std::shared_ptr<const ModelInfo>>& models);

  /// Gives a decision to the record of each item that is a URL.
  void decide(Batch& batch) const;

 private:
  [[nodiscard]] Decision by_models(const Record& record) const;

  float threshold_;
  std::vector<LabelChoice> labels_;
  SiteLists lists_;
};

}  // namespace webkind
