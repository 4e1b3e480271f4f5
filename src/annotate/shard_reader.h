#pragma once

#include "annotate/shard_files.h"
#include "formats/parquet_module.h"
#include "tasks/item.h"

namespace webkind {

/// Some rows of a shard, ready to be classified.
struct ShardRows {
  std::vector<Item> items;
  /// A shard of JSON Lines gives each row's object as it was written.
  std::vector<std::string> objects;
  std::shared_ptr<const ParquetRows> parquet;
};

/// Reads one input. Only what must be done in order is done at once, and the rest is left to any
/// thread.
class ShardReader {
 public:
  /// `columns` gives roles to fields of other names. Throws Error where the file cannot be read, or
  /// has no field for a text, for HTML or for a role in `columns`.
  static std::unique_ptr<ShardReader> open(const std::filesystem::path& path,
                                           const std::map<std::string, std::string>& columns,
                                           std::size_t threads);

  ShardReader() = default;
  ShardReader(const ShardReader&) = delete;
  ShardReader& operator=(const ShardReader&) = delete;
  virtual ~ShardReader() = default;

  /// Gives the work that makes the next rows, or none at the end.
  virtual std::function<ShardRows()> next() = 0;
  [[nodiscard]] virtual double fraction_read() const = 0;
  [[nodiscard]] virtual const ParquetReader* parquet() const { return nullptr; }
};

/// Gives a line of JSON Lines in UTF-8. One that is no object is kept as the string "raw" of one.
std::string object_of_line(std::string line);

/// Gives a row's object with one more member, in place of any that it has under that key.
std::string with_member(std::string object, std::string_view key, std::string_view json);

}  // namespace webkind
