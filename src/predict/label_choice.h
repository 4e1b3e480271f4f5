#pragma once

#include <span>
#include <string>
#include <vector>

#include "predict/loaded_model.h"

namespace webkind {

/// One label of one model.
struct LabelChoice {
  const ModelInfo* model = nullptr;
  std::size_t label = 0;

  bool operator==(const LabelChoice&) const = default;
};

/// Finds "LABEL" or "MODEL:LABEL" in one model. In a tree, the last name of a path finds every
/// label that ends in it.
std::vector<LabelChoice> labels_named(const std::string& name, const ModelInfo& model);

/// Finds a label in the first of `models` that has it. Throws UsageError if none does.
std::vector<LabelChoice> choose_label(const std::string& name, const ModelInfos& models);

/// Does the same for several names. Where a list was cut at its commas, the pieces of a label that
/// has a comma are joined again.
std::vector<LabelChoice> choose_labels(std::span<const std::string> names,
                                       const ModelInfos& models);

/// Gives the order in which a filter looks for a label: site-categories, and then the others.
ModelInfos in_filter_order(ModelInfos models);

}  // namespace webkind
