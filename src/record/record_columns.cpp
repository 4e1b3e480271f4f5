#include "record/record_columns.h"

#include "base/strings.h"
#include "record/record_json.h"

namespace webkind {
namespace {

Cell cell_in(const void* owner, const Slot& slot) {
  if (slot.field->cell != nullptr) return {slot.field->cell(owner)};
  const FieldValue value = slot.get(owner);
  if (std::holds_alternative<std::monostate>(value)) return {};
  if (const auto* text = std::get_if<std::string_view>(&value)) return {std::string(*text)};
  if (const auto* strings = std::get_if<std::span<const std::string>>(&value))
    return {join({strings->begin(), strings->end()}, ", ")};
  Cell cell{.is_json = true};
  append_json_scalar(cell.text, slot.type, value);
  return cell;
}

Cell cell_along(const std::vector<const Slot*>& path, const void* owner) {
  for (const Slot* object : std::span(path).first(path.size() - 1)) {
    const FieldValue inner = object->get(owner);
    if (std::holds_alternative<std::monostate>(inner)) return {};
    owner = std::get<const void*>(inner);
  }
  return cell_in(owner, *path.back());
}

}  // namespace

RecordColumns::RecordColumns(RecordShape shape)
    : shape_(std::move(shape)), layout_(layout_of(shape_)) {
  add_columns({}, layout_);
}

// NOLINTNEXTLINE(misc-no-recursion): the schema nests a few levels deep, whatever the input
void RecordColumns::add_columns(const FlatColumn& parent, const Slot& object) {
  for (const Slot& slot : object.children) {
    const Field& field = *slot.field;
    if (!field.column ||
        (field.column_condition != nullptr && !field.column_condition(shape_, slot.model)))
      continue;
    FlatColumn column = parent;
    // The value of a map has no name in the schema, and goes by its key.
    const std::string_view name = field.name.empty() ? std::string_view(slot.name) : *field.column;
    column.name.append(column.name.empty() ? "" : ".").append(name);
    column.path.push_back(&slot);
    if (slot.type == FieldType::object && field.cell == nullptr) {
      add_columns(column, slot);
    } else {
      columns_.push_back(std::move(column));
    }
  }
}

void RecordColumns::append_names(std::vector<Cell>& cells) const {
  for (const FlatColumn& column : columns_) cells.push_back({column.name});
}

void RecordColumns::append_cells(std::vector<Cell>& cells, const Record& record) const {
  for (const FlatColumn& column : columns_) cells.push_back(cell_along(column.path, &record));
}

}  // namespace webkind
