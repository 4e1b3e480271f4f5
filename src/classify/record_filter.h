#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "webkind/options.h"
#include "webkind/record.h"

namespace webkind {

/// One label of one model.
struct LabelChoice {
  const ModelInfo* model = nullptr;
  std::size_t label = 0;

  bool operator==(const LabelChoice&) const = default;
};

/// What "LABEL" or "MODEL:LABEL" means among `models`. Throws UsageError if it means nothing.
std::vector<LabelChoice> choose_label(const std::string& name,
                                      const std::vector<std::shared_ptr<const ModelInfo>>& models);

/// Which records `--only` and `--min-score` keep.
class RecordFilter {
 public:
  RecordFilter(const OutputOptions& options,
               const std::vector<std::shared_ptr<const ModelInfo>>& models);

  [[nodiscard]] bool keeps(const Record& record) const;

 private:
  [[nodiscard]] bool matches(const Prediction& prediction) const;

  std::vector<LabelChoice> choices_;
  std::optional<float> min_score_;
};

}  // namespace webkind
