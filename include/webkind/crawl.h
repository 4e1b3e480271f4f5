#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "webkind/export.h"
#include "webkind/model.h"
#include "webkind/options.h"

namespace webkind {

/// Crawls from `seeds` into `options.store`, or goes on where a crawl in that store has stopped.
/// Each page's record goes to `out` once it is committed. The models that are missing, of pages or
/// of forms, are the defaults.
WEBKIND_API CrawlProgress crawl(const std::vector<std::string>& seeds, const CrawlOptions& options,
                                std::ostream& out, const std::vector<Model>& models = {},
                                const ClassifierOptions& reading = {},
                                const OutputOptions& output = {});

/// Writes one self-contained HTML file, atomically. Each of `results` is a store, or JSON Lines of
/// records or of evaluations.
WEBKIND_API void write_report(const std::vector<std::filesystem::path>& results,
                              const std::filesystem::path& output,
                              const ReportOptions& options = {});

}  // namespace webkind
