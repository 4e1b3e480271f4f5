#include "output/record_json.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "formats/json.h"

namespace webkind {
namespace {

void append_key(std::string& out, std::string_view key) {
  if (out.back() != '{') out += ',';
  append_json_string(out, key);
  out += ':';
}

void append_field(std::string& out, std::string_view key, std::string_view value) {
  append_key(out, key);
  append_json_string(out, value);
}

template <class Element, class AppendFields>
void append_array(std::string& out, std::string_view key, const std::vector<Element>& objects,
                  AppendFields append_fields) {
  append_key(out, key);
  out += '[';
  for (const Element& object : objects) {
    out += out.back() == '[' ? "{" : ",{";
    append_fields(out, object);
    out += '}';
  }
  out += ']';
}

void append_word(std::string& out, const DecidingWord& word) {
  constexpr std::array origins{"text", "url", "extension", "markup"};
  append_field(out, "word", word.word);
  append_key(out, "weight");
  append_score(out, word.weight);
  append_field(out, "origin", origins.at(static_cast<std::size_t>(word.origin)));
}

/// Gives the JSON key that stands before each score. A run has few models and many records, so each
/// thread keeps the keys of the last few models.
const std::vector<std::string>& score_keys(const std::shared_ptr<const ModelInfo>& model) {
  thread_local std::map<std::shared_ptr<const ModelInfo>, std::vector<std::string>> known;
  if (const auto found = known.find(model); found != known.end()) return found->second;
  if (known.size() == 8) known.clear();
  std::vector<std::string>& keys = known[model];
  for (const std::string& label : model->labels) keys.push_back(json_string(label) + ':');
  return keys;
}

void append_known(std::string& out, const std::optional<KnownEntry>& known) {
  if (!known) return;
  out += R"(,"known":{"entry":)";
  append_json_string(out, known->entry);
  out.append(",\"sources\":").append(json_array(known->sources)) += '}';
}

void append_scores(std::string& out, const Prediction& prediction) {
  const float least = prediction.model->is_newer || prediction.model->is_tree ? 0.001F : 0;
  const std::vector<std::string>& keys = score_keys(prediction.model);
  out += R"(,"scores":{)";
  const std::size_t start = out.size();
  std::size_t room = 0;
  for (const std::string& key : keys) room += key.size() + score_bytes + 1;
  out.resize(start + room);
  char* end = &out[start];
  for (std::size_t i = 0; i < prediction.scores.size(); ++i) {
    if (prediction.scores[i] < least) continue;
    end = write_score(std::ranges::copy(keys[i], end).out, prediction.scores[i]);
    *end++ = ',';
  }
  out.resize(std::max(start, static_cast<std::size_t>(end - out.data()) - 1));
  out += '}';
}

void append_prediction(std::string& out, const Prediction& prediction) {
  append_key(out, prediction.model->name);
  out += "{\"label\":";
  append_json_string(out, prediction.label);
  out += ",\"score\":";
  append_score(out, prediction.score);
  out += prediction.sure ? R"(,"sure":true)" : R"(,"sure":false)";
  if (!prediction.id.empty()) append_field(out, "id", prediction.id);
  if (prediction.model->is_multi_label)
    out.append(",\"labels\":").append(json_array(prediction.labels));
  if (prediction.model->is_newer) append_known(out, prediction.known);
  append_scores(out, prediction);
  if (prediction.words) append_array(out, "words", *prediction.words, append_word);
  if (prediction.top) out += ",\"top\":" + json_array(*prediction.top);
  if (prediction.new_classes) out += ",\"new_classes\":" + json_array(*prediction.new_classes);
  if (!prediction.model->is_newer) append_known(out, prediction.known);
  out += '}';
}

void append_form_field(std::string& out, const FormField& field) {
  append_field(out, "name", field.name);
  append_field(out, "type", field.type);
  if (!field.label.empty()) append_field(out, "label", field.label);
  if (!field.placeholder.empty()) append_field(out, "placeholder", field.placeholder);
  if (!field.options.empty()) out += ",\"options\":" + json_array(field.options);
  if (!field.role.empty()) {
    append_field(out, "role", field.role);
    append_key(out, "role_score");
    append_score(out, field.role_score);
  }
  if (!field.id.empty()) append_field(out, "id", field.id);
  if (!field.autocomplete.empty()) append_field(out, "autocomplete", field.autocomplete);
  if (field.required) out += ",\"required\":true";
}

void append_predictions(std::string& out, const std::vector<Prediction>& predictions) {
  if (predictions.empty()) return;
  out += ",\"predictions\":{";
  for (const auto& prediction : predictions) append_prediction(out, prediction);
  out += '}';
}

void append_tags(std::string& out, const std::vector<Tag>& tags) {
  if (tags.empty()) return;
  out += ",\"tags\":{";
  for (const Tag& tag : tags) {
    append_key(out, tag.name);
    append_score(out, tag.score);
  }
  out += '}';
}

void append_decision(std::string& out, const Decision& decision) {
  out += fmt::format(R"(,"decision":{{"match":{},"by":"{}")", decision.matches,
                     decision.list.empty() ? "model" : "list");
  if (decision.list.empty()) {
    append_key(out, "score");
    append_score(out, decision.score);
    if (decision.matches) append_field(out, "label", decision.label);
  } else {
    append_field(out, "file", decision.list);
    out += ",\"line\":" + std::to_string(decision.line);
  }
  out += '}';
}

void append_component(std::string& out, const Component& component) {
  append_field(out, "type", name_of(component.type));
  append_field(out, "text", component.text);
  if (!component.source.empty()) append_field(out, "src", component.source);
  if (!component.caption.empty()) append_field(out, "caption", component.caption);
  out += fmt::format(",\"weight\":{:.4g}", component.weight);
  if (component.is_outlier) out += ",\"outlier\":true";
  append_predictions(out, component.predictions);
}

}  // namespace

std::string_view name_of(Status status) {
  if (status == Status::ok) return "ok";
  return status == Status::empty ? "empty" : "error";
}

std::string_view name_of(ComponentType type) {
  constexpr std::array names{"title", "description", "paragraph", "image"};
  return names.at(static_cast<std::size_t>(type));
}

void append_json(std::string& out, const Record& record, bool with_input) {
  out += '{';
  if (with_input) append_field(out, "input", record.input);
  append_field(out, "status", name_of(record.status));
  if (!record.reason.empty()) append_field(out, "reason", record.reason);
  if (!record.error.empty()) append_field(out, "error", record.error);
  if (!record.warnings.empty()) out += ",\"warnings\":" + json_array(record.warnings);
  if (record.form_index) out += ",\"form_index\":" + std::to_string(*record.form_index);
  if (record.form) {
    append_field(out, "action", record.form->action);
    append_field(out, "method", record.form->method);
    append_array(out, "fields", record.form->fields, append_form_field);
  }
  if (!record.language.empty()) append_field(out, "language", record.language);
  if (!record.caption.empty()) append_field(out, "caption", record.caption);
  append_predictions(out, record.predictions);
  append_tags(out, record.tags);
  if (record.decision) append_decision(out, *record.decision);
  if (!record.components.empty())
    append_array(out, "components", record.components, append_component);
  if (record.source) {
    out += ",\"source\":{";
    append_field(out, "file", record.source->file);
    const Source& source = *record.source;
    out += source.offset ? ",\"offset\":" : ",\"row\":";
    out += std::to_string(source.offset.value_or(source.row));
    if (!source.record_id.empty()) append_field(out, "record_id", source.record_id);
    out += '}';
  }
  if (!record.columns.empty()) {
    out += ",\"columns\":{";
    for (const auto& column : record.columns) {
      append_key(out, column.name);
      out += column.is_json ? column.value : json_string(column.value);
    }
    out += '}';
  }
  if (record.was_denied) out += ",\"denied\":true";
  if (record.title) append_field(out, "title", *record.title);
  if (record.text) append_field(out, "text", *record.text);
  if (record.form && !record.form->query_url.empty())
    append_field(out, "query_url", record.form->query_url);
  out += '}';
}

}  // namespace webkind
