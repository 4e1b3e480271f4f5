#pragma once

#include <string>

#include "predict/loaded_model.h"
#include "webkind/annotate.h"

namespace webkind {

/// Lists all that a shard's content depends on besides its input, with one setting on each line.
std::string settings_of(const LoadedModels& models, const ClassifierOptions& reading,
                        const AnnotateOptions& options);

}  // namespace webkind
