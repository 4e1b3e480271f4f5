#include "classify/record_writer.h"

#include <ostream>

#include "web/address.h"
#include "webkind/error.h"

namespace webkind {

RecordWriter::RecordWriter(const Pipeline& pipeline, const OutputOptions& output, std::ostream& out)
    : filter_(output, pipeline.reported_models()),
      format_(output.format, pipeline.reported_models(),
              {.forms = pipeline.kind() == Kind::form,
               .words = pipeline.options().explain,
               .top = pipeline.options().top > 0,
               .new_classes = pipeline.options().new_classes > 0,
               .captions = pipeline.gives_captions(),
               .tags = pipeline.tag_names(),
               .decisions = pipeline.kind() == Kind::url && !pipeline.options().filter.is_empty()}),
      out_(&out) {
  if (pipeline.options().components &&
      (output.format == OutputFormat::csv || output.format == OutputFormat::tsv))
    throw UsageError("--components needs --format jsonl or table");
}

void RecordWriter::write_header(const std::vector<Column>& first) {
  for (const Column& column : first) columns_.push_back(column.name);
  write(format_.header(columns_));
}

void RecordWriter::append(std::string& text, const Record& record) const {
  if (filter_.keeps(record)) format_.append(text, record, columns_);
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
  const WebAddress base = page.value_or(WebAddress{.target = "/"});
  if (const auto action = resolve(base, form.action);
      action && (action->path() != base.path() || form.action.starts_with('/')))
    key += action->path();
  for (const FormField& field : form.fields) {
    if (field.type != "hidden") key += ' ' + field.type + ':' + field.name;
  }
  return std::hash<std::string>()(key);
}

}  // namespace webkind
