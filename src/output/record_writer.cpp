#include "output/record_writer.h"

#include <memory>
#include <ostream>

#include "base/option_names.h"
#include "base/reused.h"
#include "rules/short_forms.h"
#include "web/addresses/url.h"
#include "webkind/error.h"

namespace webkind {

RecordWriter::RecordWriter(const Task& task, const OutputOptions& output, std::ostream& out,
                           WorkbookOutput* workbook)
    : filter_(rule_to_keep(output, task.rule_names())),
      format_(output.format, task.shape(), output.to_label > 0),
      out_(&out),
      workbook_(workbook),
      has_unique_forms_(output.unique_forms) {
  if (task.shape().components && output.format != OutputFormat::jsonl &&
      output.format != OutputFormat::table)
    throw UsageError(with_options("`components` needs `format` jsonl or table"));
}

void RecordWriter::start(const std::vector<Column>& columns) {
  for (const Column& column : columns) columns_.push_back(column.name);
  if (workbook_ != nullptr) {
    workbook_->start(columns_, format_.result_names());
  } else {
    write(format_.header(columns_));
  }
}

Delivery RecordWriter::prepare(const Batch& batch) {
  if (has_unique_forms_) return prepare_unique_forms(batch);
  if (workbook_ == nullptr) {
    // A type of its own keeps these large buffers apart from the thread's other strings.
    struct BatchText : std::string {};
    const auto text = std::make_shared<Reused<BatchText>>();
    for (const Record& record : batch.records) append(**text, record);
    return [this, text] { write(**text); };
  }
  Formatted formatted;
  for (const Record& record : batch.records) format(record, formatted);
  return [this, formatted = std::move(formatted)] { deliver(formatted); };
}

Delivery RecordWriter::prepare_unique_forms(const Batch& batch) {
  std::vector<std::pair<Formatted, std::optional<std::size_t>>> forms;
  for (std::size_t i = 0; i < batch.items.size(); ++i) {
    for (const Record& record : batch.records_of(i)) {
      if (!keeps(record)) continue;
      auto& [formatted, key] = forms.emplace_back();
      format(record, formatted);
      if (record.form) key = form_key(record, batch.items[i].url);
    }
  }
  return [this, forms = std::move(forms)] {
    for (const auto& [formatted, key] : forms) {
      if (!key || written_forms_.insert(*key).second) deliver(formatted);
    }
  };
}

void RecordWriter::format(const Record& record, Formatted& out) const {
  if (workbook_ == nullptr) {
    append(out.text, record);
  } else if (keeps(record)) {
    out.rows.push_back(
        format_.sheet_row(record, workbook_->needs_kept_cells() ? &columns_ : nullptr));
  }
}

void RecordWriter::deliver(const Formatted& formatted) {
  write(formatted.text);
  for (const SheetRow& row : formatted.rows) workbook_->add(row);
}

void RecordWriter::write(const Record& record) {
  Formatted formatted;
  format(record, formatted);
  deliver(formatted);
}

void RecordWriter::append(std::string& text, const Record& record) const {
  if (filter_.holds(record)) format_.append(text, record, columns_);
}

void RecordWriter::write(const std::string& text) {
  if (!(*out_ << text << std::flush)) throw Error("the results could not be written");
}

std::size_t form_key(const Record& record, std::string_view page_url) {
  const Form& form = record.form.value_or(Form());
  const auto page = parse_address(page_url);
  std::string key =
      page ? page->site() : std::filesystem::path(record.input).parent_path().string();
  key += ' ' + form.method + ' ';
  // A form that is sent to its own page has another action on each.
  const Url base = page ? *page : std::get<Url>(parse_url("http://unknown.invalid/"));
  if (const auto action = resolve(base, form.action);
      action && (action->path() != base.path() || form.action.starts_with('/')))
    key += action->path();
  for (const FormField& field : form.fields) {
    if (field.type != "hidden") key += ' ' + field.type + ':' + field.name;
  }
  return std::hash<std::string>()(key);
}

}  // namespace webkind
