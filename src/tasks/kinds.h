#pragma once

#include "tasks/task.h"

namespace webkind {

const ItemKind& item_kind(Kind kind);

/// Names the shipped models that classify this kind unless the user names others.
std::vector<std::string> default_model_names(Kind kind, const ClassifierOptions& options = {});

/// Without models, the task gets the kind's defaults.
std::unique_ptr<const Task> make_task(Kind kind, LoadedModels models,
                                      const ClassifierOptions& options);

}  // namespace webkind
