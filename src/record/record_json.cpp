#include "record/record_json.h"

#include <fmt/format.h>

#include <utility>
#include <vector>

#include "base/strings.h"
#include "formats/json/json.h"
#include "record/schema.h"
#include "record/unrolled_json.h"

// The schema nests a few levels deep, whatever the input.
// NOLINTBEGIN(misc-no-recursion)

namespace webkind {
namespace {

/// A run has few models and many records, so each thread keeps the keys of the last few models.
const ScoreKeys& score_keys(const std::shared_ptr<const ModelInfo>& model) {
  constexpr std::size_t most_models = 16;
  thread_local std::vector<std::pair<std::shared_ptr<const ModelInfo>, ScoreKeys>> known;
  for (const auto& [owner, keys] : known) {
    if (owner == model) return keys;
  }
  if (known.size() == most_models) known.clear();
  return known.emplace_back(model, ScoreKeys(model->labels)).second;
}

/// Says whether the slot's children are just the scores of this prediction.
bool holds_scores_of(const Slot& slot, const void* object) {
  if (slot.field == nullptr || slot.field->type != FieldType::scores) return false;
  const auto& prediction = *static_cast<const Prediction*>(object);
  return prediction.model.get() == slot.model && prediction.scores.size() == slot.children.size();
}

void write_slot(JsonOutput& out, const Slot& slot, const FieldValue& value) {
  const void* const* object = std::get_if<const void*>(&value);
  if (const auto* elements = std::get_if<Elements>(&value)) {
    out.raw('[');
    for (std::size_t i = 0; i < elements->count; ++i) {
      write_slot(out, slot, (*elements)[i]);
      out.raw(',');
    }
    out.close(']');
  } else if (object == nullptr) {
    write_json_scalar(out, slot.type, value);
  } else if (holds_scores_of(slot, *object)) {
    const auto& prediction = *static_cast<const Prediction*>(*object);
    out.scores(score_keys(prediction.model), prediction.scores, -1);
  } else {
    out.raw('{');
    for (const Slot& child : slot.children) {
      out.raw(child.json_key);
      write_slot(out, child, child.get(*object));
      out.raw(',');
    }
    out.close('}');
  }
}

void write_blank(JsonOutput& out, const Slot& slot) {
  using enum FieldType;
  const bool is_list = slot.type == strings || slot.type == objects;
  if (is_list) out.raw('[');
  if (slot.type == object || slot.type == objects) {
    out.raw('{');
    for (const Slot& child : slot.children) {
      out.raw(child.json_key);
      write_blank(out, child);
      out.raw(',');
    }
    out.close('}');
  } else if (slot.type == string || slot.type == strings) {
    out.string("");
  } else if (slot.type == boolean) {
    out.raw("false");
  } else {
    out.raw(slot.type == integer ? "0" : "0.0");
  }
  if (is_list) out.raw(']');
}

std::string schema_of(const Field& field);

std::string schema_of(Fields fields) {
  std::vector<std::string> required;
  std::vector<std::string> properties;
  for (const Field& field : fields) {
    if (field.presence == Presence::required) required.emplace_back(field.name);
    properties.push_back(json_string(field.name) + ':' + schema_of(field));
  }
  return fmt::format(R"({{"type":"object","required":{},"properties":{{{}}}}})",
                     json_array(required), join(properties, ","));
}

std::string schema_of(const Field& field) {
  const auto map_of = [](const std::string& values) {
    return R"({"type":"object","additionalProperties":)" + values + '}';
  };
  const auto array_of = [](const std::string& items) {
    return R"({"type":"array","items":)" + items + '}';
  };
  switch (field.type) {
    case FieldType::string:
      return R"({"type":"string"})";
    case FieldType::boolean:
      return R"({"type":"boolean"})";
    case FieldType::integer:
      return R"({"type":"integer"})";
    case FieldType::score:
    case FieldType::number:
      return R"({"type":"number"})";
    case FieldType::strings:
      return array_of(R"({"type":"string"})");
    case FieldType::scores:
      return map_of(R"({"type":"number"})");
    case FieldType::object:
      return schema_of(field.fields);
    case FieldType::objects:
      return array_of(schema_of(field.fields));
    case FieldType::map:
      return map_of(schema_of(field.mapped()));
    case FieldType::cell:
      break;
  }
  return "{}";
}

}  // namespace

void write_json_scores(JsonOutput& out, const Prediction& prediction) {
  // A taxonomy has hundreds of labels, and nearly all of them score nothing.
  out.scores(score_keys(prediction.model), prediction.scores,
             prediction.model->is_tree ? 0.001F : 0);
}

void append_json_scalar(std::string& out, FieldType type, const FieldValue& value) {
  JsonOutput json(out);
  write_json_scalar(json, type, value);
}

void append_json(std::string& out, const Record& record, const Slot& layout) {
  JsonOutput json(out);
  write_slot(json, layout, layout.get(&record));
}

void append_blank_json(std::string& out, const Slot& layout) {
  JsonOutput json(out);
  write_blank(json, layout);
}

std::string record_json_schema() { return schema_of(record_fields()); }

}  // namespace webkind

// NOLINTEND(misc-no-recursion)
