#pragma once

#include <arrow/result.h>

#include "webkind/error.h"

namespace webkind::parquet_module {

inline void check(const arrow::Status& status) {
  if (!status.ok()) throw Error(status.message());
}

template <class Value>
Value take(arrow::Result<Value> result) {
  check(result.status());
  return std::move(result).ValueUnsafe();
}

}  // namespace webkind::parquet_module
