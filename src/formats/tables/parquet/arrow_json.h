#pragma once

#include <arrow/api.h>
#include <fmt/format.h>

#include <optional>
#include <string>
#include <string_view>

#include "base/base64.h"
#include "formats/json/json.h"
#include "formats/tables/parquet/arrow_status.h"

// The values of Arrow's arrays as JSON. Types nest, and `check_footer` limits the depth.
// NOLINTBEGIN(misc-no-recursion)

namespace webkind::parquet_module {

/// Gives nothing for a value that is neither a string nor bytes of any length.
inline std::optional<std::string_view> bytes_at(const arrow::Array& array, std::int64_t row) {
  if (const auto* usual = dynamic_cast<const arrow::BinaryArray*>(&array))
    return usual->GetView(row);
  if (const auto* large = dynamic_cast<const arrow::LargeBinaryArray*>(&array))
    return large->GetView(row);
  if (const auto* view = dynamic_cast<const arrow::BinaryViewArray*>(&array))
    return view->GetView(row);
  if (const auto* extended = dynamic_cast<const arrow::ExtensionArray*>(&array))
    return bytes_at(*extended->storage(), row);
  const auto* coded = dynamic_cast<const arrow::DictionaryArray*>(&array);
  return coded == nullptr ? std::nullopt
                          : bytes_at(*coded->dictionary(), coded->GetValueIndex(row));
}

inline bool is_text(const arrow::DataType& type) {
  return arrow::is_string(type.id()) || type.id() == arrow::Type::STRING_VIEW;
}

inline std::string uuid_text(std::string_view bytes) {
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    text += fmt::format("{:02x}", static_cast<unsigned char>(bytes[i]));
  }
  return text;
}

inline void append_json_scalar(std::string& out, const arrow::Scalar& scalar) {
  const arrow::Type::type type = scalar.type->id();
  const std::string text = scalar.ToString();
  if (text.starts_with("<value out of range")) throw Error("a time is outside the calendar");
  if (!arrow::is_numeric(type) && type != arrow::Type::BOOL) {
    append_json_string(out, text);
  } else if (text.ends_with("nan") || text.ends_with("inf")) {
    out += "null";
  } else {
    out += text;
    if (arrow::is_floating(type) && text.find_first_of(".e") == std::string::npos) out += ".0";
  }
}

inline void append_json_value(std::string& out, const arrow::Array& array, std::int64_t row);

inline void append_json_struct(std::string& out, const arrow::StructArray& array,
                               std::int64_t row) {
  out += '{';
  for (int i = 0; i < array.num_fields(); ++i) {
    out.append(i == 0 ? "" : ",").append(json_string(array.type()->field(i)->name())) += ':';
    append_json_value(out, *array.field(i), row);
  }
  out += '}';
}

/// The keys must be strings.
inline void append_json_map(std::string& out, const arrow::MapArray& array, std::int64_t row) {
  out += '{';
  for (std::int64_t i = array.value_offset(row); i < array.value_offset(row + 1); ++i) {
    append_json_value(out.append(out.back() == '{' ? "" : ","), *array.keys(), i);
    append_json_value(out += ':', *array.items(), i);
  }
  out += '}';
}

inline void append_json_extension(std::string& out, const arrow::ExtensionArray& array,
                                  std::int64_t row) {
  if (array.extension_type()->extension_name() == "arrow.uuid") {
    const auto& bytes = dynamic_cast<const arrow::FixedSizeBinaryArray&>(*array.storage());
    append_json_string(out, uuid_text(bytes.GetView(row)));
  } else {
    append_json_value(out, *array.storage(), row);
  }
}

inline void append_json_list(std::string& out, const arrow::Array& elements) {
  out += '[';
  for (std::int64_t i = 0; i < elements.length(); ++i)
    append_json_value(out.append(i == 0 ? "" : ","), elements, i);
  out += ']';
}

/// Throws Error, with the cause alone, for a value that JSON cannot hold.
inline void append_json_value(std::string& out, const arrow::Array& array, std::int64_t row) {
  const auto* map = dynamic_cast<const arrow::MapArray*>(&array);
  if (array.IsNull(row)) {
    out += "null";
  } else if (const auto* coded = dynamic_cast<const arrow::DictionaryArray*>(&array)) {
    append_json_value(out, *coded->dictionary(), coded->GetValueIndex(row));
  } else if (const auto* extended = dynamic_cast<const arrow::ExtensionArray*>(&array)) {
    append_json_extension(out, *extended, row);
  } else if (const auto bytes = bytes_at(array, row)) {
    append_json_string(out,
                       is_text(*array.type()) ? *bytes : std::string_view(encode_base64(*bytes)));
  } else if (array.type_id() == arrow::Type::FIXED_SIZE_BINARY) {
    const auto& fixed = dynamic_cast<const arrow::FixedSizeBinaryArray&>(array);
    append_json_string(out, encode_base64(fixed.GetView(row)));
  } else if (const auto* object = dynamic_cast<const arrow::StructArray*>(&array)) {
    append_json_struct(out, *object, row);
  } else if (map != nullptr && is_text(*map->keys()->type())) {
    append_json_map(out, *map, row);
  } else if (const auto scalar = take(array.GetScalar(row));
             const auto* list = dynamic_cast<const arrow::BaseListScalar*>(scalar.get())) {
    append_json_list(out, *list->value);
  } else {
    append_json_scalar(out, *scalar);
  }
}

}  // namespace webkind::parquet_module

// NOLINTEND(misc-no-recursion)
