#pragma once

#include "predict/loaded_model.h"
#include "webkind/annotate.h"

namespace webkind {

/// Does what `annotate` says. All shards share the threads, so that all cores are busy however
/// large or small the shards are.
AnnotationSummary run_annotation(const std::vector<std::filesystem::path>& inputs,
                                 const AnnotateOptions& options, LoadedModels models,
                                 ClassifierOptions reading);

}  // namespace webkind
