#include "record/schema.h"

#include <fmt/format.h>

#include <array>

#include "base/strings.h"
#include "record/record_json.h"
#include "record/unrolled_json.h"

namespace webkind {
namespace schema {
namespace {

using enum FieldType;
using enum Presence;
using getter::cell_of;
using getter::of;
using getter::self;

template <bool RecordShape::* part>
bool with(const RecordShape& shape, const ModelInfo* /*model*/) {
  return shape.*part;
}

bool never(const RecordShape& /*shape*/, const ModelInfo* /*model*/) { return false; }

// Predictions

std::string_view origin_name(const DecidingWord& word) {
  constexpr std::array names{"text", "url", "extension", "markup"};
  return names.at(static_cast<std::size_t>(word.origin));
}

constexpr std::array word_fields{
    Field{"word", string, of<&DecidingWord::word>},
    Field{"weight", score, of<&DecidingWord::weight>},
    Field{"origin", string, of<origin_name>},
};

constexpr std::array known_fields{
    Field{"entry", string, of<&KnownEntry::entry>},
    Field{"sources", strings, of<&KnownEntry::sources>},
};

FieldValue applying_labels(const Prediction& prediction) {
  return prediction.model->is_multi_label ? FieldValue(prediction.labels) : FieldValue();
}

FieldValue shown_scores(const Prediction& prediction) {
  return prediction.shows_scores ? self(&prediction) : FieldValue();
}

std::string known_entry(const Prediction& prediction) {
  return prediction.known ? prediction.known->entry : "";
}

FieldValue evidence_name(const Prediction& prediction) {
  constexpr auto names = std::to_array<std::string_view>({"known", "page", "name"});
  return prediction.from ? FieldValue(names.at(static_cast<std::size_t>(*prediction.from)))
                         : FieldValue();
}

bool is_multi_label(const RecordShape& /*shape*/, const ModelInfo* model) {
  return model->is_multi_label;
}
bool has_ids(const RecordShape& /*shape*/, const ModelInfo* model) { return !model->ids.empty(); }
bool reads_urls(const RecordShape& /*shape*/, const ModelInfo* model) {
  return model->kind == Kind::url;
}
bool categorises_sites(const RecordShape& /*shape*/, const ModelInfo* model) {
  return model->kind == Kind::url && model->is_multi_label;
}

bool is_site_categories(const RecordShape& shape, const ModelInfo* model) {
  return model->is_shipped && categorises_sites(shape, model);
}

constexpr std::array prediction_fields{
    Field{"label", string, of<&Prediction::label>}.as_column(),
    Field{"score", score, of<&Prediction::score>}.as_column(),
    Field{"sure", boolean, of<&Prediction::sure>}.as_column(),
    Field{"labels", strings, of<applying_labels>, optional, is_multi_label}.as_column(),
    Field{"id", string, of<&Prediction::id>, unless_empty, has_ids}.as_column(),
    Field{"known", object, of<&Prediction::known>, optional, reads_urls, known_fields}.as_column(
        "known", cell_of<known_entry>, categorises_sites),
    Field{"from", string, of<evidence_name>, optional, is_site_categories}.as_column(),
    Field{"scores", scores, of<shown_scores>, optional, with<&RecordShape::scores>},
    Field{"words", objects, of<&Prediction::words>, optional, with<&RecordShape::words>,
          word_fields}
        .as_column("words", cell_of<describe_words>),
    Field{"top", strings, of<&Prediction::top>, optional, with<&RecordShape::top>}.as_column(),
    Field{"new_classes", strings, of<&Prediction::new_classes>, optional,
          with<&RecordShape::new_classes>}
        .as_column(),
};

constexpr std::array predictions_by_model{
    Field{"", string, of<&Prediction::model, &ModelInfo::name>},
    Field{"", object, self, required, nullptr, prediction_fields}.as_column(),
};

std::vector<MapKey> model_keys(const RecordShape& shape) {
  std::vector<MapKey> keys;
  keys.reserve(shape.models.size());
  for (const auto& model : shape.models) keys.push_back({model->name, model.get()});
  return keys;
}

// Forms

FieldValue role_score(const FormField& field) {
  return field.role.empty() ? FieldValue() : FieldValue(field.role_score);
}

constexpr std::array form_field_fields{
    Field{"name", string, of<&FormField::name>},
    Field{"type", string, of<&FormField::type>},
    Field{"label", string, of<&FormField::label>, unless_empty},
    Field{"placeholder", string, of<&FormField::placeholder>, unless_empty},
    Field{"options", strings, of<&FormField::options>, unless_empty},
    Field{"role", string, of<&FormField::role>, unless_empty},
    Field{"role_score", score, of<role_score>, optional},
    Field{"id", string, of<&FormField::id>, unless_empty},
    Field{"autocomplete", string, of<&FormField::autocomplete>, unless_empty},
    Field{"required", boolean, of<&FormField::required>, unless_empty},
    Field{"selector", string, of<&FormField::selector>, unless_empty},
    Field{"value", string, of<&FormField::value>, unless_empty},
    Field{"checked", boolean, of<&FormField::checked>, unless_empty},
    Field{"disabled", boolean, of<&FormField::disabled>, unless_empty},
    Field{"hidden", boolean, of<&FormField::hidden>, unless_empty},
    Field{"legend", string, of<&FormField::legend>, unless_empty},
    Field{"option_values", strings, of<&FormField::option_values>, unless_empty},
    Field{"pattern", string, of<&FormField::pattern>, unless_empty},
    Field{"maxlength", integer, of<&FormField::maxlength>, optional},
};

// Tags and decisions

constexpr std::array scores_by_tag{
    Field{"", string, of<&Tag::name>},
    Field{"", score, of<&Tag::score>}.as_column(),
};

bool has_tags(const RecordShape& shape, const ModelInfo* /*model*/) { return !shape.tags.empty(); }

std::vector<MapKey> tag_keys(const RecordShape& shape) {
  std::vector<MapKey> keys;
  keys.reserve(shape.tags.size());
  for (const std::string& tag : shape.tags) keys.push_back({tag});
  return keys;
}

std::string_view decider(const Decision& decision) {
  return decision.list.empty() ? "model" : "list";
}
FieldValue model_score(const Decision& decision) {
  return decision.list.empty() ? FieldValue(decision.score) : FieldValue();
}
FieldValue matching_label(const Decision& decision) {
  return decision.list.empty() && decision.matches ? FieldValue(decision.label) : FieldValue();
}
bool matches_by_guess(const Decision& decision) { return decision.matches && decision.is_guess; }
FieldValue list_line(const Decision& decision) {
  return decision.list.empty() ? FieldValue() : FieldValue(decision.line);
}

constexpr std::array decision_fields{
    Field{"match", boolean, of<&Decision::matches>}.as_column(),
    Field{"by", string, of<decider>}.as_column("decided_by", cell_of<describe_decider>),
    Field{"score", score, of<model_score>, optional},
    Field{"label", string, of<matching_label>, optional},
    Field{"guess", boolean, of<matches_by_guess>, unless_empty},
    Field{"file", string, of<&Decision::list>, unless_empty},
    Field{"line", integer, of<list_line>, optional},
    Field{"policy", string, of<&Decision::policy>, unless_empty},
};

// Components, and where an item came from

std::string_view type_name(const Component& component) { return name_of(component.type); }

constexpr std::array component_fields{
    Field{"type", string, of<type_name>},
    Field{"text", string, of<&Component::text>},
    Field{"src", string, of<&Component::source>, unless_empty},
    Field{"caption", string, of<&Component::caption>, unless_empty},
    Field{"weight", number, of<&Component::weight>},
    Field{"outlier", boolean, of<&Component::is_outlier>, unless_empty},
    Field{"predictions", map, of<&Component::predictions>, unless_empty, nullptr,
          predictions_by_model, model_keys},
};

FieldValue row_number(const Source& source) {
  return source.offset ? FieldValue() : FieldValue(source.row);
}

constexpr std::array source_fields{
    Field{"file", string, of<&Source::file>},
    Field{"row", integer, of<row_number>, optional},
    Field{"offset", integer, of<&Source::offset>, optional},
    Field{"record_id", string, of<&Source::record_id>, unless_empty},
};

constexpr std::array cells_by_column{
    Field{"", string, of<&Column::name>},
    Field{"", cell, self},
};

// The record

std::string_view status_name(const Record& record) { return name_of(record.status); }

constexpr Field::Condition of_forms = with<&RecordShape::forms>;
constexpr Field::Condition of_main_text = with<&RecordShape::main_text>;

constexpr std::array top_fields{
    Field{"input", string, of<&Record::input>, required, with<&RecordShape::input>}.as_column(),
    Field{"status", string, of<status_name>}.as_column(),
    Field{"reason", string, of<&Record::reason>, unless_empty}.as_column(),
    Field{"error", string, of<&Record::error>, unless_empty},
    Field{"language", string, of<&Record::language>, unless_empty},
    Field{"language_score", score, of<&Record::language_score>, optional},
    Field{"words", integer, of<&Record::words>, optional, with<&RecordShape::word_counts>},
    Field{"repetition", score, of<&Record::repetition>, optional, with<&RecordShape::word_counts>},
    Field{"target", string, of<&Record::target>, unless_empty, with<&RecordShape::targets>},
    Field{"decision", object, of<&Record::decision>, optional, with<&RecordShape::decisions>,
          decision_fields}
        .as_column(""),
    Field{"predictions", map, of<&Record::predictions>, unless_empty, nullptr, predictions_by_model,
          model_keys}
        .as_column(""),
    Field{"form_index", integer, of<&Record::form_index>, optional, of_forms}.as_column(),
    Field{"method", string, of<&Record::form, &Form::method>, optional, of_forms}.as_column(),
    Field{"action", string, of<&Record::form, &Form::action>, optional, of_forms}.as_column(),
    Field{"fields", objects, of<&Record::form, &Form::fields>, optional, of_forms,
          form_field_fields}
        .as_column("roles", cell_of<describe_roles>),
    Field{"query_url", string, of<&Record::form, &Form::query_url>, unless_empty, of_forms}
        .as_column(),
    Field{"frame", string, of<&Record::form, &Form::frame>, unless_empty, of_forms}.as_column(),
    Field{"caption", string, of<&Record::caption>, unless_empty, with<&RecordShape::captions>}
        .as_column(),
    Field{"tags", map, of<&Record::tags>, unless_empty, has_tags, scores_by_tag, tag_keys}
        .as_column("tag"),
    Field{"pages", strings, of<&Record::pages>, optional, with<&RecordShape::pages>}.as_column(),
    Field{"components", objects, of<&Record::components>, unless_empty,
          with<&RecordShape::components>, component_fields},
    Field{"source", object, of<&Record::source>, optional, with<&RecordShape::source>,
          source_fields},
    Field{"columns", map, of<&Record::columns>, unless_empty, never, cells_by_column},
    Field{"denied", boolean, of<&Record::was_denied>, unless_empty, never},
    Field{"rendered", boolean, of<&Record::is_rendered>, unless_empty, never},
    Field{"title", string, of<&Record::title>, optional, of_main_text}.as_column(),
    Field{"text", string, of<&Record::text>, optional, of_main_text}.as_column(),
    Field{"warnings", strings, of<&Record::warnings>, unless_empty, with<&RecordShape::warnings>}
        .as_column(),
};

struct WholeRecord {
  static constexpr Field field{"", object, self, required, nullptr, top_fields};
};

}  // namespace
}  // namespace schema

Fields record_fields() { return schema::top_fields; }

// It stands here because the compiler must see the fields.
void append_json(std::string& out, const Record& record) {
  JsonOutput json(out);
  unrolled::write_object<schema::WholeRecord>(json, &record);
}

std::string_view name_of(Status status) {
  if (status == Status::ok) return "ok";
  return status == Status::empty ? "empty" : "error";
}

std::string_view name_of(ComponentType type) {
  constexpr std::array names{"title", "description", "paragraph", "image"};
  return names.at(static_cast<std::size_t>(type));
}

std::string describe_words(const Prediction& prediction) {
  std::vector<std::string> parts;
  if (!prediction.words) return {};
  for (const auto& [word, weight, origin] : *prediction.words) {
    parts.push_back(
        fmt::format("{}{} {:.2f}", origin == WordOrigin::extension ? "+" : "", word, weight));
  }
  return join(parts, ", ");
}

std::string describe_roles(const Record& record) {
  std::vector<std::string> parts;
  if (!record.form) return {};
  for (const FormField& field : record.form->fields) {
    const std::string& name = field.name.empty() ? field.id : field.name;
    std::string part = name.empty() ? field.role : name + '=' + field.role;
    // The buttons of one radio group share their name.
    if (!field.role.empty() && (parts.empty() || parts.back() != part))
      parts.push_back(std::move(part));
  }
  return join(parts, ", ");
}

std::string describe_decider(const Decision& decision) {
  return decision.list.empty() ? "model" : fmt::format("{}:{}", decision.list, decision.line);
}

}  // namespace webkind
