#pragma once

#include <string>
#include <vector>

#include <span>

#include "predict/loaded_model.h"

namespace webkind {

/// One label of one model.
struct LabelChoice {
  const ModelInfo* model = nullptr;
  std::size_t label = 0;

  bool operator==(const LabelChoice&) const = default;
};

/// Says which models a bare label means where both older and newer shipped ones have it.
enum class Preference : std::uint8_t { older_models, newer_models };

/// Says what "LABEL" or "MODEL:LABEL" means among `models`. Throws UsageError if it means nothing.
std::vector<LabelChoice> choose_label(const std::string& name, const ModelInfos& models,
                                      Preference preference = Preference::older_models);

/// The same for several names. Where a list was cut at its commas, the pieces of a label that has a
/// comma are joined again.
std::vector<LabelChoice> choose_labels(std::span<const std::string> names, const ModelInfos& models,
                                       Preference preference = Preference::older_models);

}  // namespace webkind
