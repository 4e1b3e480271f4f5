#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <utility>

#include "formats/json/json_output.h"
#include "record/field.h"

// Writes JSON by a schema that the compiler knows, so that keys are constants and getters are
// inlined. A `Node` is a type whose constant `field` is a row of that schema.

namespace webkind {

/// Writes the scores of a prediction, by label.
void write_json_scores(JsonOutput& out, const Prediction& prediction);

/// Writes a string, boolean, number or list of strings, and null for any other value.
[[gnu::always_inline]] inline void write_json_scalar(JsonOutput& out, FieldType type,
                                                     const FieldValue& value) {
  if (const auto* real = std::get_if<float>(&value)) {
    if (type == FieldType::score) {
      out.score(*real);
    } else {
      out.raw(fmt::format("{:.4g}", *real));
    }
  } else if (const auto* text = std::get_if<std::string_view>(&value)) {
    out.string(*text);
  } else if (const auto* truth = std::get_if<bool>(&value)) {
    out.raw(*truth ? std::string_view("true") : std::string_view("false"));
  } else if (const auto* whole = std::get_if<std::uint64_t>(&value)) {
    out.integer(*whole);
  } else if (const auto* strings = std::get_if<std::span<const std::string>>(&value)) {
    out.raw('[');
    for (const std::string& each : *strings) {
      out.string(each);
      out.raw(',');
    }
    out.close(']');
  } else {
    out.raw("null");
  }
}

namespace unrolled {

template <class Parent, std::size_t index>
struct Child {
  static constexpr const Field& field = Parent::field.fields.begin()[index];
};

template <class Node>
[[gnu::always_inline]] inline FieldValue get(const void* owner) {
  constexpr auto getter = Node::field.get;
  return getter(owner);
}

template <class Node>
void write_object(JsonOutput& out, const void* object);
template <class Node>
void write_elements(JsonOutput& out, Elements elements);

template <class Node>
[[gnu::always_inline]] inline void write_value(JsonOutput& out, const FieldValue& value) {
  constexpr FieldType type = Node::field.type;
  if constexpr (type == FieldType::objects || type == FieldType::map) {
    write_elements<Node>(out, std::get<Elements>(value));
  } else if constexpr (type == FieldType::object) {
    write_object<Node>(out, std::get<const void*>(value));
  } else if constexpr (type == FieldType::scores) {
    write_json_scores(out, *static_cast<const Prediction*>(std::get<const void*>(value)));
  } else if constexpr (type == FieldType::cell) {
    const Column& cell = *static_cast<const Column*>(std::get<const void*>(value));
    cell.is_json ? out.raw(cell.value) : out.string(cell.value);
  } else {
    write_json_scalar(out, type, value);
  }
}

template <class Node>
void write_elements(JsonOutput& out, Elements elements) {
  constexpr bool is_map = Node::field.type == FieldType::map;
  out.raw(is_map ? '{' : '[');
  for (std::size_t i = 0; i < elements.count; ++i) {
    if constexpr (is_map) {
      out.string(std::get<std::string_view>(get<Child<Node, 0>>(elements[i])));
      out.raw(':');
      write_value<Child<Node, 1>>(out, get<Child<Node, 1>>(elements[i]));
    } else {
      write_object<Node>(out, elements[i]);
    }
    out.raw(',');
  }
  out.close(is_map ? '}' : ']');
}

template <class Node>
[[gnu::always_inline]] inline void write_member(JsonOutput& out, const void* owner) {
  const FieldValue value = get<Node>(owner);
  if (Field::is_absent(value, Node::field.presence)) return;
  constexpr std::string_view name = Node::field.name;
  out.plain_key(name);
  write_value<Node>(out, value);
  out.raw(',');
}

template <class Node, std::size_t... indices>
void write_members(JsonOutput& out, const void* object, std::index_sequence<indices...> /*all*/) {
  (write_member<Child<Node, indices>>(out, object), ...);
}

template <class Node>
void write_object(JsonOutput& out, const void* object) {
  constexpr Fields fields = Node::field.fields;
  constexpr auto count = static_cast<std::size_t>(fields.end() - fields.begin());
  out.raw('{');
  write_members<Node>(out, object, std::make_index_sequence<count>());
  out.close('}');
}

}  // namespace unrolled
}  // namespace webkind
