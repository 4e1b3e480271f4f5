#include "output/record_format.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/option_names.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "formats/cells.h"
#include "formats/json.h"
#include "formats/workbook_writer.h"
#include "output/record_json.h"
#include "webkind/error.h"
#include "webkind/formatting.h"

namespace webkind {
namespace {

constexpr std::string_view unsure = "unsure";
constexpr std::size_t table_cell_characters = 100;
/// The longest path of a tree is seldom the answer, and would make a table too wide.
constexpr std::size_t usual_path_characters = 45;

/// Lists words as in "hotel 0.41, +room 0.20", where the plus marks a word that extension added.
std::string describe_words(const Prediction& prediction) {
  std::vector<std::string> parts;
  if (!prediction.words) return {};
  for (const auto& [word, weight, origin] : *prediction.words) {
    parts.push_back(
        fmt::format("{}{} {:.2f}", origin == WordOrigin::extension ? "+" : "", word, weight));
  }
  return join(parts, ", ");
}

std::string listed(const std::optional<std::vector<std::string>>& labels) {
  return labels ? join(*labels, ", ") : "";
}

std::vector<std::string> decision_cells(const Record& record) {
  if (!record.decision) return {"", ""};
  const Decision& decision = *record.decision;
  return {decision.matches ? "true" : "false",
          decision.list.empty() ? "model" : fmt::format("{}:{}", decision.list, decision.line)};
}

void add_answer_names(const ModelInfo& model, std::vector<std::string>& cells) {
  for (const char* part : {".label", ".score", ".sure"}) cells.push_back(model.name + part);
  if (model.is_multi_label) cells.push_back(model.name + ".labels");
  if (!model.ids.empty()) cells.push_back(model.name + ".id");
}

void add_answer(const ModelInfo& model, const Prediction* prediction,
                std::vector<std::string>& cells) {
  if (prediction == nullptr) {
    cells.resize(cells.size() + 3 + (model.is_multi_label ? 1 : 0) + (model.ids.empty() ? 0 : 1));
    return;
  }
  cells.push_back(prediction->label);
  append_score(cells.emplace_back(), prediction->score);
  cells.emplace_back(prediction->sure ? "true" : "false");
  if (model.is_multi_label) cells.push_back(join(prediction->labels, ", "));
  if (!model.ids.empty()) cells.push_back(prediction->id);
}

/// Lists a form's inputs as in "user=username, pw=current-password".
std::string describe_roles(const Form& form) {
  std::vector<std::string> parts;
  for (const FormField& field : form.fields) {
    const std::string& name = field.name.empty() ? field.id : field.name;
    std::string part = name.empty() ? field.role : name + '=' + field.role;
    // The buttons of one radio group share their name.
    if (!field.role.empty() && (parts.empty() || parts.back() != part))
      parts.push_back(std::move(part));
  }
  return join(parts, ", ");
}

/// These give the lines that stand under a row of a table.
std::vector<std::string> details_of(const Prediction& prediction) {
  std::vector<std::string> lines;
  if (prediction.words && prediction.known) {
    lines.push_back(fmt::format("{}: {} is known from {}", prediction.label,
                                prediction.known->entry, join(prediction.known->sources, ", ")));
  } else if (prediction.words) {
    lines.push_back(prediction.label + ": " + describe_words(prediction));
  }
  if (prediction.labels.size() > 1 && !prediction.model->is_shipped)
    lines.push_back("labels: " + join(prediction.labels, ", "));
  if (prediction.top) lines.push_back("top: " + listed(prediction.top));
  if (prediction.new_classes) lines.push_back("new: " + listed(prediction.new_classes));
  return lines;
}

std::vector<std::string> details_of(const Form& form) {
  std::vector<std::string> lines;
  if (const std::string roles = describe_roles(form); !roles.empty())
    lines.push_back("fields: " + roles);
  if (!form.query_url.empty()) lines.push_back("query: " + form.query_url);
  return lines;
}

void append_details(std::string& out, const Record& record) {
  const auto add = [&](const std::string& line) { out += "  " + printable(line) + '\n'; };
  for (const Prediction& prediction : record.predictions)
    std::ranges::for_each(details_of(prediction), add);
  if (record.form) std::ranges::for_each(details_of(*record.form), add);
  if (record.title) add("title: " + *record.title);
  for (const std::string_view line : split(record.text ? std::string_view(*record.text) : "", "\n"))
    add(std::string(line));
  if (record.decision) add("match: " + join(decision_cells(record), ", by "));
  for (const Tag& tag : record.tags) add(fmt::format("tag {}: {:.2f}", tag.name, tag.score));
  for (const Component& component : record.components) {
    std::string line = fmt::format("{:<11} {:5.2f}  ", name_of(component.type), component.weight);
    for (const Prediction& prediction : component.predictions)
      line += fmt::format("{} {:.2f}  ", prediction.label, prediction.score);
    if (component.is_outlier) line += "(outlier)  ";
    if (!component.source.empty()) line += component.source + "  ";
    if (!component.caption.empty()) line += '"' + component.caption + "\"  ";
    add(line.append(first_characters(component.text, table_cell_characters)));
  }
}

/// Adds to the JSON object at the end of `out` the columns that training reads.
void append_columns_as_fields(std::string& out, const Record& record) {
  out.pop_back();
  for (const Column& column : record.columns) {
    if (is_among(column.name, std::array{"label", "url", "text", "file", "html"}) &&
        (column.name != "text" || !record.text))
      out += fmt::format(R"(,"{}":{})", column.name, json_string(column.value));
  }
  out += '}';
}

std::vector<std::string> form_cells(const Record& record) {
  if (!record.form || !record.form_index) return {"", "", ""};
  return {std::to_string(*record.form_index), record.form->method, record.form->action};
}

std::vector<std::string> kept_cells(const Record& record, const std::vector<std::string>& columns) {
  std::vector<std::string> cells(columns.size());
  for (std::size_t i = 0; i < record.columns.size(); ++i) {
    const Column& column = record.columns[i];
    const auto place =
        i < columns.size() && columns[i] == column.name
            ? i
            : static_cast<std::size_t>(std::ranges::find(columns, column.name) - columns.begin());
    if (place == columns.size()) {
      throw Error(fmt::format("{}: the column '{}' is not in the first row, so the header lacks "
                              "it; ",
                              record.source.value_or(Source()).file, column.name) +
                  with_options("name the columns with `keep`, or use `format` jsonl"));
    }
    if (!column.is_json || column.value != "null") cells[place] = column.value;
  }
  return cells;
}

}  // namespace

RecordFormat::RecordFormat(OutputFormat format,
                           std::vector<std::shared_ptr<const ModelInfo>> models,
                           RecordExtras extras)
    : format_(format), models_(std::move(models)), extras_(std::move(extras)) {
  for (const auto& model : models_) {
    std::size_t width = 0;
    for (const auto& label : model->labels) width = std::max(width, count_characters(label));
    label_widths_.push_back(model->is_tree ? std::min(width, usual_path_characters) : width);
    (model->is_newer ? newer_models_ : older_models_).push_back(model.get());
  }
  for (const std::string& name : delimited_header({})) {
    is_value_.push_back(name.ends_with(".score") || name.ends_with(".sure") ||
                        name.starts_with("tag.") || name == "form_index" || name == "match");
  }
}

std::string RecordFormat::header(const std::vector<std::string>& columns) const {
  std::string out;
  if (format_ == OutputFormat::table) {
    std::vector<std::string> cells;
    cells.reserve(models_.size());
    for (const auto& model : models_) cells.push_back(model->name);
    cells.emplace_back("input");
    if (extras_.forms) cells.emplace_back("form");
    if (extras_.captions) cells.emplace_back("caption");
    cells.insert(cells.end(), columns.begin(), columns.end());
    append_aligned(out, cells);
  } else if (format_ == OutputFormat::xlsx) {
    std::vector<Cell> cells;
    for (std::string& name : delimited_header(columns)) cells.push_back({std::move(name)});
    append_sheet_row(out, cells, true);
  } else if (format_ != OutputFormat::jsonl) {
    append_cells(out, delimited_header(columns), format_);
  }
  return out;
}

std::vector<std::string> RecordFormat::delimited_header(std::vector<std::string> cells) const {
  cells.insert(cells.end(), {"input", "status", "reason"});
  for (const ModelInfo* model : older_models_) add_answer_names(*model, cells);
  if (extras_.forms) cells.insert(cells.end(), {"form_index", "method", "action"});
  for (const ModelInfo* model : older_models_) add_detail_names(*model, cells);
  if (extras_.captions) cells.emplace_back("caption");
  for (const std::string& tag : extras_.tags) cells.push_back("tag." + tag);
  if (extras_.decisions) cells.insert(cells.end(), {"match", "decided_by"});
  for (const ModelInfo* model : newer_models_) {
    add_answer_names(*model, cells);
    if (model->kind == Kind::url) cells.push_back(model->name + ".known");
    add_detail_names(*model, cells);
  }
  if (extras_.main_text) cells.insert(cells.end(), {"title", "text"});
  if (extras_.forms) cells.insert(cells.end(), {"roles", "query_url"});
  return cells;
}

void RecordFormat::add_detail_names(const ModelInfo& model, std::vector<std::string>& cells) const {
  if (extras_.words) cells.push_back(model.name + ".words");
  if (extras_.top) cells.push_back(model.name + ".top");
  if (extras_.new_classes) cells.push_back(model.name + ".new_classes");
}

void RecordFormat::add_details(const Prediction* found, std::vector<std::string>& cells) const {
  static const Prediction none;
  const Prediction& prediction = found == nullptr ? none : *found;
  if (extras_.words) cells.push_back(describe_words(prediction));
  if (extras_.top) cells.push_back(listed(prediction.top));
  if (extras_.new_classes) cells.push_back(listed(prediction.new_classes));
}

void RecordFormat::append(std::string& out, const Record& record,
                          const std::vector<std::string>& columns) const {
  if (format_ == OutputFormat::jsonl) {
    append_json(out, record);
    if (extras_.is_for_labelling) append_columns_as_fields(out, record);
    out += '\n';
  } else if (format_ == OutputFormat::table) {
    append_table_row(out, record, kept_cells(record, columns));
  } else if (format_ == OutputFormat::xlsx) {
    append_to_sheet(out, record, columns);
  } else {
    append_cells(out, delimited_cells(record, kept_cells(record, columns)), format_);
  }
}

void RecordFormat::append_to_sheet(std::string& out, const Record& record,
                                   const std::vector<std::string>& columns) const {
  std::set<std::string_view> values;
  for (const Column& column : record.columns) {
    if (column.is_json) values.insert(column.name);
  }
  std::vector<Cell> cells;
  for (std::string& text : delimited_cells(record, kept_cells(record, columns))) {
    const std::size_t place = cells.size();
    cells.push_back({std::move(text), place < columns.size() ? values.contains(columns[place])
                                                             : is_value_[place - columns.size()]});
  }
  append_sheet_row(out, cells);
}

std::vector<std::string> RecordFormat::delimited_cells(const Record& record,
                                                       std::vector<std::string> cells) const {
  cells.insert(cells.end(), {record.input, std::string(name_of(record.status)), record.reason});
  for (const ModelInfo* model : older_models_)
    add_answer(*model, record.prediction_of(model->name), cells);
  if (extras_.forms) std::ranges::move(form_cells(record), std::back_inserter(cells));
  for (const ModelInfo* model : older_models_)
    add_details(record.prediction_of(model->name), cells);
  if (extras_.captions) cells.push_back(record.caption);
  for (const Tag& tag : record.tags) append_score(cells.emplace_back(), tag.score);
  cells.resize(cells.size() + extras_.tags.size() - record.tags.size());
  if (extras_.decisions) std::ranges::move(decision_cells(record), std::back_inserter(cells));
  for (const ModelInfo* model : newer_models_) {
    const Prediction* prediction = record.prediction_of(model->name);
    add_answer(*model, prediction, cells);
    if (model->kind == Kind::url)
      cells.push_back(prediction != nullptr && prediction->known ? prediction->known->entry : "");
    add_details(prediction, cells);
  }
  if (extras_.main_text)
    cells.insert(cells.end(), {record.title.value_or(""), record.text.value_or("")});
  if (extras_.forms) {
    cells.push_back(record.form ? describe_roles(*record.form) : "");
    cells.push_back(record.form ? record.form->query_url : "");
  }
  return cells;
}

// The answers come first because their widths are known before any input is, so a table streams.
void RecordFormat::append_aligned(std::string& out, const std::vector<std::string>& cells) const {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::string text = printable(first_characters(cells[i], 4 * table_cell_characters));
    std::size_t width = 0;
    if (i < models_.size()) {
      width = std::max(label_widths_[i] + std::string_view(" 0.00 ").size() + unsure.size(),
                       count_characters(models_[i]->name));
    }
    out += i + 1 < cells.size() ? fmt::format("{:<{}}  ", text, width) : text + '\n';
  }
}

void RecordFormat::append_table_row(std::string& out, const Record& record,
                                    const std::vector<std::string>& kept) const {
  std::vector<std::string> cells;
  for (std::size_t i = 0; i < models_.size(); ++i) {
    if (const Prediction* prediction = record.prediction_of(models_[i]->name)) {
      cells.push_back(fmt::format("{:<{}} {:.2f} {}", prediction->label, label_widths_[i],
                                  prediction->score, prediction->sure ? "" : unsure));
    } else {
      cells.emplace_back(record.status == Status::ok || i > 0 ? "-" : name_of(record.status));
    }
  }
  cells.emplace_back(first_characters(record.input, table_cell_characters));
  if (extras_.forms) {
    cells.emplace_back(
        first_characters(trim(join(form_cells(record), " ")), table_cell_characters));
  }
  if (extras_.captions) cells.push_back(record.caption);
  cells.insert(cells.end(), kept.begin(), kept.end());
  if (record.status != Status::ok) {
    cells.push_back("(" + (record.error.empty() ? record.reason : record.error) + ")");
  }
  append_aligned(out, cells);
  append_details(out, record);
}

}  // namespace webkind
