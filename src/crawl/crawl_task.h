#pragma once

#include <memory>

#include "tasks/task.h"

namespace webkind {

/// Makes the task that gives each page its record by `pages`, and puts the records of its forms by
/// `forms` among its parts. Both must outlive it.
std::unique_ptr<const Task> make_crawl_task(const Task& pages, const Task& forms);

}  // namespace webkind
