#pragma once

#include <arrow/api.h>
#include <simdutf.h>

#include <cmath>

#include "formats/json/json.h"
#include "formats/tables/parquet/arrow_status.h"

// The values of Arrow's arrays as JSON. Types nest, and `check_footer` limits the depth.
// NOLINTBEGIN(misc-no-recursion)

namespace webkind::parquet_module {

/// Gives nothing for a value that is neither a string nor bytes.
inline std::optional<std::string_view> bytes_at(const arrow::Array& array, std::int64_t row) {
  if (const auto* usual = dynamic_cast<const arrow::BinaryArray*>(&array))
    return usual->GetView(row);
  if (const auto* large = dynamic_cast<const arrow::LargeBinaryArray*>(&array))
    return large->GetView(row);
  if (const auto* view = dynamic_cast<const arrow::BinaryViewArray*>(&array))
    return view->GetView(row);
  const auto* coded = dynamic_cast<const arrow::DictionaryArray*>(&array);
  return coded == nullptr ? std::nullopt
                          : bytes_at(*coded->dictionary(), coded->GetValueIndex(row));
}

inline void append_json_scalar(std::string& out, const arrow::Scalar& scalar) {
  const arrow::Type::type type = scalar.type->id();
  const std::string text = scalar.ToString();
  if (!arrow::is_numeric(type) && type != arrow::Type::BOOL) {
    append_json_string(out, text);
  } else if (text.ends_with("nan") || text.ends_with("inf")) {
    out += "null";
  } else {
    out += text;
    if (arrow::is_floating(type) && text.find_first_of(".e") == std::string::npos) out += ".0";
  }
}

inline void append_json_value(std::string& out, const arrow::Array& array, std::int64_t row) {
  const arrow::Type::type type = array.type_id();
  if (array.IsNull(row)) {
    out += "null";
  } else if (const auto bytes = bytes_at(array, row)) {
    const bool is_binary = type == arrow::Type::BINARY || type == arrow::Type::LARGE_BINARY ||
                           type == arrow::Type::BINARY_VIEW;
    std::string base64(is_binary ? simdutf::base64_length_from_binary(bytes->size()) : 0, '\0');
    if (is_binary)
      std::ignore = simdutf::binary_to_base64(bytes->data(), bytes->size(), base64.data());
    append_json_string(out, is_binary ? base64 : *bytes);
  } else if (const auto* object = dynamic_cast<const arrow::StructArray*>(&array)) {
    out += '{';
    for (int i = 0; i < object->num_fields(); ++i) {
      out.append(i == 0 ? "" : ",").append(json_string(array.type()->field(i)->name())) += ':';
      append_json_value(out, *object->field(i), row);
    }
    out += '}';
  } else if (const auto scalar = take(array.GetScalar(row));
             const auto* list = dynamic_cast<const arrow::BaseListScalar*>(scalar.get())) {
    out += '[';
    for (std::int64_t i = 0; i < list->value->length(); ++i)
      append_json_value(out.append(i == 0 ? "" : ","), *list->value, i);
    out += ']';
  } else {
    append_json_scalar(out, *scalar);
  }
}

}  // namespace webkind::parquet_module

// NOLINTEND(misc-no-recursion)
