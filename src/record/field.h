#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "webkind/record.h"

namespace webkind {

/// Says which optional parts the records of one run have, so that a header or an Arrow schema can
/// be written before any record exists.
struct RecordShape {
  std::vector<std::shared_ptr<const ModelInfo>> models;
  std::vector<std::string> tags;
  bool input = true;
  bool source = false;
  bool warnings = false;
  bool forms = false;
  bool captions = false;
  bool targets = false;
  bool decisions = false;
  bool components = false;
  bool main_text = false;
  bool word_counts = false;
  bool scores = true;
  bool words = false;
  bool top = false;
  bool new_classes = false;
  bool pages = false;
};

enum class FieldType : std::uint8_t {
  string,
  boolean,
  integer,
  /// A number from 0 to 1, rounded to four decimals.
  score,
  /// A number that is rounded to four significant digits.
  number,
  strings,
  /// A kept cell, which may hold any JSON value.
  cell,
  /// The score of each label of a prediction's model, by the label's name.
  scores,
  /// For `object` and `objects`, the Field's `fields` are the members.
  object,
  objects,
  /// A map's two `fields` give each element's key and value.
  map
};

/// The elements of a vector whose type only the getters of a field know.
struct Elements {
  const void* first = nullptr;
  std::size_t count = 0;
  std::size_t stride = 0;

  const void* operator[](std::size_t index) const {
    return static_cast<const std::byte*>(first) + (index * stride);
  }
};

/// A view of a field's value. It is `monostate` where the field is absent, and a pointer for an
/// object, a cell and scores.
using FieldValue = std::variant<std::monostate, std::string_view, bool, std::uint64_t, float,
                                std::span<const std::string>, Elements, const void*>;

enum class Presence : std::uint8_t {
  required,
  optional,
  /// An empty string or list, and false, count as absent too.
  unless_empty
};

/// One key of a map, as far as a shape fixes them.
struct MapKey {
  std::string name;
  /// The model that the value is about, if any.
  const ModelInfo* model = nullptr;
};

struct Field;

/// A span of fields. `std::span` cannot be a member of its own element type.
class Fields {
 public:
  constexpr Fields() = default;
  template <std::size_t count>
  constexpr Fields(const std::array<Field, count>& fields)
      : first_(fields.data()), end_(fields.data() + count) {}

  [[nodiscard]] constexpr const Field* begin() const { return first_; }
  [[nodiscard]] constexpr const Field* end() const { return end_; }

 private:
  const Field* first_ = nullptr;
  const Field* end_ = nullptr;
};

/// One row of the record schema.
struct Field {
  /// `model` is that of the prediction which the field lies in, or else null.
  using Condition = bool (*)(const RecordShape& shape, const ModelInfo* model);

  std::string_view name;
  FieldType type = FieldType::string;
  /// Takes the object that the field belongs to.
  FieldValue (*get)(const void* owner) = nullptr;
  Presence presence = Presence::required;
  /// Says whether records of this shape can have it. By default all can.
  Condition condition = nullptr;
  Fields fields;
  std::vector<MapKey> (*keys)(const RecordShape& shape) = nullptr;

  /// The field's column in CSV and workbooks, if it has one. For an object or a map without `cell`,
  /// this stands before the names of its fields' columns.
  std::optional<std::string_view> column;
  /// Writes that cell, where it is more than the value as text.
  std::string (*cell)(const void* owner) = nullptr;
  /// Narrows `condition`, where the column is rarer than the field.
  Condition column_condition = nullptr;

  [[nodiscard]] constexpr Field as_column() const { return as_column(name); }
  [[nodiscard]] constexpr Field as_column(std::string_view header,
                                          std::string (*write)(const void*) = nullptr,
                                          Condition only = nullptr) const {
    Field field = *this;
    field.column = header;
    field.cell = write;
    field.column_condition = only;
    return field;
  }

  /// Key and value of one element of a map.
  [[nodiscard]] std::string_view key_of(const void* element) const {
    return std::get<std::string_view>(fields.begin()->get(element));
  }
  [[nodiscard]] const Field& mapped() const { return fields.begin()[1]; }

  [[nodiscard]] FieldValue value_in(const void* owner) const {
    const FieldValue value = get(owner);
    return is_absent(value, presence) ? FieldValue() : value;
  }

  [[gnu::always_inline]] static bool is_absent(const FieldValue& value, Presence presence) {
    if (std::holds_alternative<std::monostate>(value)) return true;
    if (presence != Presence::unless_empty) return false;
    if (const auto* text = std::get_if<std::string_view>(&value)) return text->empty();
    if (const auto* elements = std::get_if<Elements>(&value)) return elements->count == 0;
    if (const auto* strings = std::get_if<std::span<const std::string>>(&value))
      return strings->empty();
    return std::holds_alternative<bool>(value) && !std::get<bool>(value);
  }
};

namespace getter {

template <class Owner, class Result>
Owner owner_of(Result Owner::*);
template <class Owner, class Result>
Owner owner_of(Result (*)(const Owner&));

template <class Type>
FieldValue view_of(const Type& value) {
  if constexpr (requires { value.has_value(); }) {
    return value ? view_of(*value) : FieldValue();
  } else if constexpr (std::is_constructible_v<FieldValue, const Type&>) {
    return value;
  } else if constexpr (requires { value.data(); }) {
    return Elements{value.data(), value.size(), sizeof(*value.data())};
  } else {
    return static_cast<const void*>(&value);
  }
}

/// The getter of a member, or of what a function gives for the owner. With `rest`, it goes on
/// within that optional or pointer.
template <auto first, auto... rest>
FieldValue of(const void* owner) {
  const auto& object = *static_cast<const decltype(owner_of(first))*>(owner);
  if constexpr (sizeof...(rest) == 0) {
    return view_of(std::invoke(first, object));
  } else {
    const auto& inner = object.*first;
    return inner ? of<rest...>(&*inner) : FieldValue();
  }
}

/// The getter of the owner itself.
inline FieldValue self(const void* owner) { return owner; }

/// Makes a Field's `cell` of a function that takes the owner.
template <auto describe>
std::string cell_of(const void* owner) {
  return describe(*static_cast<const decltype(owner_of(describe))*>(owner));
}

}  // namespace getter
}  // namespace webkind
