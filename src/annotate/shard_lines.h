#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "base/temporary_file.h"
#include "formats/tables/line_batch.h"

namespace webkind {

/// Lines of JSON Lines. One that is too long for an answer still goes back into its shard.
struct ShardLineBatch : LineBatch {
  /// Where the last line is too long for memory, it is here, and its `text` is empty.
  std::shared_ptr<TemporaryFile> spilled;
};

/// The lines of a shard of JSON Lines that are not blank.
class ShardLines {
 public:
  /// Throws Error where the file is one JSON array, or of another format.
  ShardLines(const std::filesystem::path& path, const std::string& encoding);

  /// Gives no lines at the end.
  ShardLineBatch next();
  [[nodiscard]] double fraction_read() const { return lines_.stream().fraction_read().value_or(0); }

 private:
  LineReader lines_;
  bool has_ended_ = false;
};

/// Gives the object that stands for a line in the new shard, in UTF-8, or nothing where the line
/// itself does. A line that is no object is kept as the string "raw" of one.
std::optional<std::string> stand_in_for(std::string_view line);

}  // namespace webkind
