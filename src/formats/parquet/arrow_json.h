#pragma once

#include <arrow/api.h>
#include <simdjson.h>
#include <simdutf.h>

#include <cmath>

#include "formats/json.h"
#include "webkind/error.h"

// Arrow's arrays from JSON and back. Arrow's own reader of JSON takes dates for timestamps and
// large ids for floats, so values would not come back as they were.

// Types nest, and the parsers of both formats limit the depth.
// NOLINTBEGIN(misc-no-recursion)

namespace webkind::parquet_module {

inline void check(const arrow::Status& status) {
  if (!status.ok()) throw Error(status.message());
}

template <class Value>
Value take(arrow::Result<Value> result) {
  check(result.status());
  return std::move(result).ValueUnsafe();
}

/// The narrowest type that holds all the JSON values that it has been shown.
class JsonType {
 public:
  void widen(simdjson::dom::element value, std::string_view name = "") {
    using enum simdjson::dom::element_type;
    if (value.is_null()) return;
    if (seen_ && *seen_ != value.type() && !(is_number_ && value.is_number()))
      throw Error("the field '" + std::string(name) +
                  "' has values of several types, which Parquet cannot hold");
    seen_ = value.type();
    is_number_ = value.is_number();
    has_fraction_ = has_fraction_ || seen_ == DOUBLE;
    has_large_ = has_large_ || seen_ == UINT64;
    if (simdjson::dom::array array; value.get(array) == simdjson::SUCCESS) {
      for (const auto each : array) child("item").widen(each, name);
    }
    if (simdjson::dom::object object; value.get(object) == simdjson::SUCCESS) {
      for (const auto [key, each] : object) child(key).widen(each, key);
    }
  }

  [[nodiscard]] arrow::FieldVector fields() const {
    arrow::FieldVector fields;
    for (const JsonType& each : children_) fields.push_back(arrow::field(each.name_, each.type()));
    return fields;
  }

 private:
  [[nodiscard]] std::shared_ptr<arrow::DataType> type() const {
    using enum simdjson::dom::element_type;
    if (has_fraction_) return arrow::float64();
    if (is_number_) return has_large_ ? arrow::uint64() : arrow::int64();
    if (seen_ == BOOL) return arrow::boolean();
    if (seen_ == ARRAY) return arrow::list(children_.empty() ? arrow::utf8() : children_[0].type());
    // Parquet has no struct without fields.
    return children_.empty() ? arrow::utf8() : arrow::struct_(fields());
  }

  JsonType& child(std::string_view name) {
    const auto found = std::ranges::find(children_, name, &JsonType::name_);
    if (found != children_.end()) return *found;
    if (children_.size() == 16384) throw Error("an object has more than 16,384 different keys");
    children_.emplace_back().name_ = name;
    return children_.back();
  }

  std::string name_;
  std::optional<simdjson::dom::element_type> seen_;
  bool is_number_ = false;
  bool has_fraction_ = false;
  bool has_large_ = false;
  std::vector<JsonType> children_;
};

/// The builder must be of a type from JsonType. A value that is missing becomes null.
inline void append_value(arrow::ArrayBuilder& builder,
                         simdjson::simdjson_result<simdjson::dom::element> value) {
  if (value.error() != simdjson::SUCCESS || value.is_null()) {
    check(builder.AppendNull());
  } else if (auto* list = dynamic_cast<arrow::ListBuilder*>(&builder)) {
    check(list->Append());
    for (simdjson::dom::element each : simdjson::dom::array(value.get_array()))
      append_value(*list->value_builder(), each.at_pointer(""));
  } else if (auto* object = dynamic_cast<arrow::StructBuilder*>(&builder)) {
    check(object->Append());
    const auto type = object->type();
    for (int i = 0; i < type->num_fields(); ++i)
      append_value(*object->field_builder(i), value[type->field(i)->name()]);
  } else if (auto* text = dynamic_cast<arrow::StringBuilder*>(&builder)) {
    check(value.is_string() ? text->Append(value.get_string().value())
                            : text->Append(simdjson::minify(value.value())));
  } else if (auto* real = dynamic_cast<arrow::DoubleBuilder*>(&builder)) {
    check(real->Append(value.get_double().value()));
  } else if (auto* whole = dynamic_cast<arrow::Int64Builder*>(&builder)) {
    check(whole->Append(value.get_int64().value()));
  } else if (auto* large = dynamic_cast<arrow::UInt64Builder*>(&builder)) {
    check(large->Append(value.get_uint64().value()));
  } else {
    check(dynamic_cast<arrow::BooleanBuilder&>(builder).Append(value.get_bool().value()));
  }
}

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
