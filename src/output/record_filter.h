#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "predict/label_choice.h"
#include "webkind/options.h"
#include "webkind/record.h"

namespace webkind {

/// Decides which records OutputOptions::only and min_score keep.
class RecordFilter {
 public:
  RecordFilter(const OutputOptions& options,
               const std::vector<std::shared_ptr<const ModelInfo>>& models);

  [[nodiscard]] bool keeps(const Record& record) const;

 private:
  [[nodiscard]] bool matches(const Prediction& prediction) const;

  std::vector<LabelChoice> choices_;
  std::optional<float> min_score_;
  bool has_older_model_;
};

}  // namespace webkind
