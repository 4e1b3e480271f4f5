#pragma once

#include <memory>

#include "tasks/task.h"

namespace webkind {

/// Makes the task for the rows of shards. It answers a text as the task for texts does, and HTML as
/// the task for pages does. A page from an archive also gets its title and main text.
std::unique_ptr<const Task> make_row_task(const LoadedModels& models,
                                          const ClassifierOptions& options);

}  // namespace webkind
