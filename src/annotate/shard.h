#pragma once

#include <atomic>
#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "annotate/file_digest.h"
#include "annotate/output_folder.h"
#include "annotate/shard_writer.h"
#include "base/draft_file.h"

namespace webkind {

/// One input on its way to its shard. Its batches share it, and the last of them ends it.
struct Shard {
  /// The source sets the following fields before the first batch.
  std::size_t index = 0;
  std::filesystem::path input;
  std::string name;
  /// Gives a role to a field of another name.
  std::map<std::string, std::string> columns;
  std::vector<std::string> parquet_columns;
  /// The next two are null where the rows go to standard output.
  std::unique_ptr<FileDigest> digest;
  std::unique_ptr<DraftFile> draft;
  std::unique_ptr<ShardWriter> writer;

  /// Each delivery adds to the following fields.
  InputVersion version;
  AnnotationSummary counts;
  std::set<std::string> roles;
  std::string first_error;
  /// Tells the source to read no further.
  std::atomic<bool> has_failed = false;
};

}  // namespace webkind
