#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string_view>

#include "base/module.h"
#include "base/ordered_run.h"
#include "formats/tables/table.h"

struct ArrowArray;
struct ArrowSchema;

namespace webkind {

/// The field or column of a shard that holds each row's record.
inline constexpr const char* record_field = "webkind";
/// The fields of a record to whose entries a later pass adds.
inline constexpr std::array<std::string_view, 2> record_maps{"predictions", "tags"};

/// Some rows of a Parquet file. They never change, so any thread may read them.
class ParquetRows {
 public:
  ParquetRows() = default;
  ParquetRows(const ParquetRows&) = delete;
  ParquetRows& operator=(const ParquetRows&) = delete;
  virtual ~ParquetRows() = default;

  [[nodiscard]] virtual std::size_t size() const = 0;
  [[nodiscard]] virtual std::size_t bytes() const = 0;
  /// Gives a string or bytes as they are, and any other value as JSON.
  [[nodiscard]] virtual Cell cell(std::size_t row, std::size_t column) const = 0;
  /// Gives a field of a struct in that way, or an empty cell where there is none.
  [[nodiscard]] virtual Cell field(std::size_t row, std::size_t column,
                                   const std::string& name) const = 0;
  /// Gives a whole row as a JSON object, with bytes in Base64.
  [[nodiscard]] virtual std::string json(std::size_t row) const = 0;
};

/// Writes rows that have the columns of another file, or else the fields of a JSON object, and
/// last a record. That keeps what only the row's earlier record has.
class ParquetWriter {
 public:
  ParquetWriter() = default;
  ParquetWriter(const ParquetWriter&) = delete;
  ParquetWriter& operator=(const ParquetWriter&) = delete;
  virtual ~ParquetWriter() = default;

  /// Many threads may call it at once, and what it returns writes. It takes `records` over, and
  /// leaves out the rows where they are null. `rows` is null where there is no other file.
  /// The encoding is left to `chores`, unless that is null.
  virtual Delivery prepare(const ParquetRows* rows, const std::vector<std::string>& objects,
                           ArrowArray& records, Chores* chores) = 0;
  virtual void finish() = 0;
};

class ParquetReader {
 public:
  ParquetReader() = default;
  ParquetReader(const ParquetReader&) = delete;
  ParquetReader& operator=(const ParquetReader&) = delete;
  virtual ~ParquetReader() = default;

  [[nodiscard]] virtual std::vector<std::string> columns() const = 0;
  /// Gives the share of the rows that have been read.
  [[nodiscard]] virtual double fraction_read() const = 0;
  /// Gives null at the end. `chores` decode later rows meanwhile, unless that is null.
  virtual std::shared_ptr<const ParquetRows> next(Chores* chores) = 0;
};

/// Every failure throws Error with the file's name.
struct ParquetModule {
  static constexpr ModuleName name{"parquet", "Parquet", "pyarrow==23.0.0"};

  /// The cells of columns that `is_read` does not find in `read_columns` are empty.
  std::unique_ptr<ParquetReader> (*open)(const std::filesystem::path& path,
                                         const std::vector<std::string>& read_columns);
  /// `next_sample` gives JSON objects until it returns false, and the new columns get the types
  /// that hold them all. `other` may be null. It takes `record_type` over.
  std::unique_ptr<ParquetWriter> (*create)(const std::filesystem::path& path,
                                           const ParquetReader* other,
                                           const std::function<bool(std::string&)>& next_sample,
                                           ArrowSchema& record_type);
};

}  // namespace webkind
