#pragma once

#include "tasks/task.h"

namespace webkind {

const ItemKind& item_kind(Kind kind);

/// Without models, the task gets the kind's defaults.
std::unique_ptr<const Task> make_task(Kind kind, LoadedModels models,
                                      const ClassifierOptions& options);

}  // namespace webkind
