#include "record/record_arrow.h"

#include <arrow/c/abi.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "base/utf8.h"
#include "formats/json/json.h"
#include "record/record_json.h"
#include "webkind/error.h"

// The schema nests a few levels deep, whatever the input.
// NOLINTBEGIN(misc-no-recursion)

namespace webkind {
namespace {

/// Owns the children of an ArrowSchema or ArrowArray. A receiver may move any of them out, which
/// clears its `release`.
template <class Node>
class Children {
 public:
  explicit Children(std::size_t count) : nodes_(count) {
    for (Node& node : nodes_) pointers_.push_back(&node);
  }
  Children(const Children&) = delete;
  Children& operator=(const Children&) = delete;
  ~Children() {
    for (Node& node : nodes_) {
      if (node.release != nullptr) node.release(&node);
    }
  }

  Node& operator[](std::size_t index) { return nodes_[index]; }

  void attach_to(Node& parent) {
    parent.n_children = std::ssize(pointers_);
    parent.children = pointers_.data();
  }

 private:
  std::vector<Node> nodes_;
  std::vector<Node*> pointers_;
};

template <class Node, class Owner>
void hand_over(std::unique_ptr<Owner> owner, Node& node) {
  owner->children.attach_to(node);
  node.private_data = owner.release();
  node.release = [](Node* released) {
    delete static_cast<Owner*>(released->private_data);
    released->release = nullptr;
  };
}

bool is_list(FieldType type) { return type == FieldType::strings || type == FieldType::objects; }

FieldType element_of(FieldType list) {
  return list == FieldType::strings ? FieldType::string : FieldType::object;
}

const char* format_string(FieldType type) {
  if (is_list(type)) return "+l";
  if (type == FieldType::object) return "+s";
  if (type == FieldType::string) return "u";
  if (type == FieldType::boolean) return "b";
  return type == FieldType::integer ? "l" : "g";
}

struct SchemaData {
  SchemaData(std::string own_name, std::size_t count)
      : name(std::move(own_name)), children(count) {}

  std::string name;
  Children<ArrowSchema> children;
};

void export_type(const Slot& slot, FieldType type, const std::string& name, ArrowSchema& schema) {
  auto data = std::make_unique<SchemaData>(name, is_list(type) ? 1 : slot.children.size());
  if (is_list(type)) {
    export_type(slot, element_of(type), "item", data->children[0]);
  } else {
    for (std::size_t i = 0; const Slot& child : slot.children)
      export_type(child, child.type, child.name, data->children[i++]);
  }
  schema = {
      .format = format_string(type), .name = data->name.c_str(), .flags = ARROW_FLAG_NULLABLE};
  hand_over(std::move(data), schema);
}

struct ArrayData {
  explicit ArrayData(std::size_t count) : children(count) {}

  std::vector<std::uint8_t> validity;
  std::vector<std::int32_t> offsets{0};
  std::string values;
  std::vector<const void*> buffers;
  Children<ArrowArray> children;

  void end_element_at(std::size_t offset) {
    if (offset > std::numeric_limits<std::int32_t>::max())
      throw Error("the records are too large for one Arrow array; ask for fewer at once");
    offsets.push_back(static_cast<std::int32_t>(offset));
  }

  template <class Number>
  void append(Number number) {
    values.append(reinterpret_cast<const char*>(&number), sizeof number);
  }
};

/// Rounds as JSON does, so that both formats hold the same numbers.
double rounded(FieldType type, const FieldValue& value) {
  const auto* real = std::get_if<float>(&value);
  if (real == nullptr) return 0;
  if (type == FieldType::score) return rounded_score(*real);
  std::string text;
  append_json_scalar(text, type, value);
  double number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

template <class Test>
std::vector<std::uint8_t> bitmap_of(std::span<const FieldValue> values, Test test) {
  std::vector<std::uint8_t> bits((values.size() / 8) + 1);
  for (std::size_t i = 0; i < values.size(); ++i)
    bits[i / 8] |= static_cast<std::uint8_t>((test(values[i]) ? 1U : 0U) << (i % 8));
  return bits;
}

bool is_given(const FieldValue& value) { return !std::holds_alternative<std::monostate>(value); }

void fill_scalars(FieldType type, std::span<const FieldValue> values, ArrayData& data) {
  if (type == FieldType::boolean) {
    const auto bits = bitmap_of(
        values, [](const FieldValue& each) { return is_given(each) && std::get<bool>(each); });
    data.values.assign(bits.begin(), bits.end());
    return;
  }
  // Strings of this capacity lie on the heap, where they are aligned for numbers.
  data.values.reserve(32 + (values.size() * sizeof(double)));
  for (const FieldValue& value : values) {
    if (type == FieldType::string) {
      const auto text = is_given(value) ? std::get<std::string_view>(value) : std::string_view();
      data.values += is_utf8(text) ? text : std::string_view(to_utf8(text));
      data.end_element_at(data.values.size());
    } else if (type == FieldType::integer) {
      data.append(is_given(value) ? std::get<std::uint64_t>(value) : 0);
    } else {
      data.append(rounded(type, value));
    }
  }
}

std::vector<FieldValue> flattened(std::span<const FieldValue> lists, ArrayData& data) {
  std::vector<FieldValue> all;
  for (const FieldValue& list : lists) {
    if (const auto* strings = std::get_if<std::span<const std::string>>(&list)) {
      for (const std::string& each : *strings) all.emplace_back(std::string_view(each));
    } else if (const auto* elements = std::get_if<Elements>(&list)) {
      for (std::size_t i = 0; i < elements->count; ++i) all.emplace_back((*elements)[i]);
    }
    data.end_element_at(all.size());
  }
  return all;
}

void export_values(const Slot& slot, FieldType type, std::span<const FieldValue> values,
                   ArrowArray& array) {
  auto data = std::make_unique<ArrayData>(is_list(type) ? 1 : slot.children.size());
  data->validity = bitmap_of(values, is_given);
  if (is_list(type)) {
    export_values(slot, element_of(type), flattened(values, *data), data->children[0]);
  } else if (type == FieldType::object) {
    std::vector<FieldValue> column(values.size());
    for (std::size_t i = 0; const Slot& child : slot.children) {
      std::ranges::transform(values, column.begin(), [&](const FieldValue& object) {
        return is_given(object) ? child.get(std::get<const void*>(object)) : FieldValue();
      });
      export_values(child, child.type, column, data->children[i++]);
    }
  } else {
    fill_scalars(type, values, *data);
  }
  data->buffers = {data->validity.data()};
  if (is_list(type) || type == FieldType::string) data->buffers.push_back(data->offsets.data());
  if (!is_list(type) && type != FieldType::object) data->buffers.push_back(data->values.data());
  array = {.length = std::ssize(values),
           .null_count = std::ssize(values) - std::ranges::count_if(values, is_given),
           .n_buffers = std::ssize(data->buffers),
           .buffers = data->buffers.data()};
  hand_over(std::move(data), array);
}

}  // namespace

void export_arrow_schema(const Slot& layout, ArrowSchema& schema) {
  export_type(layout, layout.type, layout.name, schema);
}

void export_arrow_array(std::span<const Record* const> records, const Slot& layout,
                        ArrowArray& array) {
  std::vector<FieldValue> rows;
  rows.reserve(records.size());
  for (const Record* record : records)
    rows.push_back(record == nullptr ? FieldValue() : layout.get(record));
  export_values(layout, layout.type, rows, array);
}

}  // namespace webkind

// NOLINTEND(misc-no-recursion)
