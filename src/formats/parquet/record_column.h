#pragma once

#include <arrow/api.h>

#include <string>
#include <vector>

#include "formats/parquet/json_type.h"
#include "formats/parquet_module.h"

namespace webkind::parquet_module {

/// The column of a shard that holds each row's record.
class RecordColumn {
 public:
  /// `sample` is the JSON of a record that has every field.
  explicit RecordColumn(const std::string& sample) {
    type_.widen(sample);
    type_.settle();
  }

  [[nodiscard]] std::shared_ptr<arrow::Field> field() const {
    return arrow::field(record_field, arrow::struct_(type_.fields()));
  }

  /// An empty string stands for a row that is left out.
  [[nodiscard]] std::shared_ptr<arrow::Array> array_of(
      const std::vector<std::string>& records) const {
    return type_.array_of(records);
  }

 private:
  JsonType type_;
};

}  // namespace webkind::parquet_module
