#pragma once

#include <span>

#include "classify/evidence.h"
#include "classify/record_filter.h"
#include "classify/site_lists.h"

namespace webkind {

/// Decides which URLs a web filter is after: by the user's lists, and else by the models.
class UrlFilter {
 public:
  /// Throws UsageError for an unknown label, and Error for a list that cannot be read.
  UrlFilter(const ClassifierOptions& options,
            const std::vector<std::shared_ptr<const ModelInfo>>& models);

  /// Gives a decision to each record whose evidence has a URL.
  void decide(std::span<const Evidence> evidence, std::span<Record> records) const;

 private:
  [[nodiscard]] Decision by_models(const Record& record) const;

  float threshold_;
  std::vector<LabelChoice> labels_;
  SiteLists lists_;
};

}  // namespace webkind
