#pragma once

#include <memory>
#include <string>

#include "classify/captioner.h"
#include "classify/scorer.h"
#include "classify/weigher.h"

namespace webkind {

/// What a model file holds: one of the three.
struct LoadedModel {
  std::shared_ptr<const ModelInfo> info;
  std::shared_ptr<const Scorer> scorer;
  std::shared_ptr<const Captioner> captioner;
  std::shared_ptr<const Weigher> weigher;
};

/// Throws Error, with the cause alone, where the archive is no whole model.
LoadedModel model_of(Archive archive);

/// As Model::load.
LoadedModel load_model(const std::string& name_or_path);

}  // namespace webkind
