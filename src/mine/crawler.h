#pragma once

#include <iosfwd>

#include "classify/pipeline.h"
#include "webkind/crawl.h"

namespace webkind {

/// As `crawl`. `forms` classifies the forms of each page.
CrawlProgress run_crawl(const std::vector<std::string>& seeds, const CrawlOptions& options,
                        const Pipeline& pages, const Pipeline& forms, const OutputOptions& output,
                        std::ostream& out);

}  // namespace webkind
