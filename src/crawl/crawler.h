#pragma once

#include <iosfwd>

#include "tasks/task.h"
#include "webkind/crawl.h"

namespace webkind {

/// Does the work of `crawl`. `forms` classifies the forms of each page.
CrawlProgress run_crawl(const std::vector<std::string>& seeds, const CrawlOptions& options,
                        const Task& pages, const Task& forms, const OutputOptions& output,
                        std::ostream& out);

}  // namespace webkind
