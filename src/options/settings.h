#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "webkind/annotate.h"
#include "webkind/options.h"

namespace webkind {

struct ServeOptions {
  std::string host = "127.0.0.1";
  /// Port 0 stands for any free one.
  int port = 8080;
  /// Without a token, a file or WEBKIND_TOKEN, requests need none.
  std::optional<std::string> token;
  std::filesystem::path token_file;
  std::size_t max_body_bytes = 16UL * 1024 * 1024;
  std::size_t max_batch = 1000;
  /// The bodies of all requests that are under way may have this many bytes, or two of the largest.
  std::size_t max_bytes_in_flight = 64UL * 1024 * 1024;
  std::size_t max_connections = 1024;
  /// After SIGTERM, the requests that are under way have this long to finish.
  double grace_seconds = 5;
  /// Web pages from these origins may call a server on loopback that has no token.
  std::vector<std::string> allowed_origins;
  bool allow_fetch = false;
  FetchOptions fetching;
};

/// All that a user can set. Each verb reads its own part.
struct UserSettings {
  std::vector<std::string> models;
  /// Each is a file of categories, or "iab".
  std::vector<std::string> labels;
  ClassifierOptions classifier;
  InputOptions input;
  OutputOptions output;
  DataOptions data;
  TrainingOptions training;
  EvaluationOptions evaluation;
  CrawlOptions crawl;
  ServeOptions serve;
  ReportOptions report;
  AnnotateOptions annotate;

  /// Unset, it follows from where the output goes.
  std::optional<OutputFormat> format;
  std::filesystem::path output_file;
  std::filesystem::path config_file;
  std::filesystem::path card_file;
  std::optional<std::size_t> folds;
  std::string shell;
  bool lists_shards = false;
  bool is_quiet = false;
};

}  // namespace webkind
