#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "load_models.h"
#include "serve/service.h"
#include "webkind/annotate.h"
#include "webkind/options.h"

namespace webkind::command {

/// Holds what a command line asks for. Each verb reads its own part.
struct Arguments {
  std::string verb;
  ModelSources models;
  InputOptions input;
  OutputOptions output;
  /// Its `reading` serves all verbs.
  DataOptions data;
  TrainingOptions training;
  EvaluationOptions evaluation;
  CrawlOptions crawl;
  ServeOptions serve;
  ReportOptions report;
  AnnotateOptions annotate;
  bool lists_shards = false;
  std::filesystem::path output_file;
  std::optional<std::size_t> folds;
  bool is_quiet = false;
};

/// Returns nothing where it has printed help or the version instead. Throws UsageError for a wrong
/// call.
std::optional<Arguments> parse_arguments(std::span<char*> words);

}  // namespace webkind::command
