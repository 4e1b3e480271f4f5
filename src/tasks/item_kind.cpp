#include "tasks/item_kind.h"

#include <fmt/format.h>

#include "base/strings.h"
#include "base/utf8.h"
#include "features/workspace.h"
#include "model/description.h"
#include "web/addresses/credentials.h"
#include "webkind/error.h"

namespace webkind {
namespace {

/// Most texts cannot hold a password, and those go into a spare string.
std::string shown(std::string_view text) {
  return may_hold_credentials(text) ? without_credentials(text)
                                    : Workspace::of_thread().copy_of(text);
}

}  // namespace

Item ItemKind::item_of(Entry entry) const {
  Item item{.url = std::move(entry.url),
            .name = std::move(entry.file),
            .part = entry.form_index,
            .source = std::move(entry.source),
            .columns = std::move(entry.columns),
            .fault = std::move(entry.fault),
            .was_denied = entry.was_denied,
            .field = std::move(entry.field)};
  item.warnings = entry.warnings;
  item.labels = std::move(entry.labels);
  item.is_random_pick = entry.is_random_pick;
  if (!entry.text.empty() && (entry.path.empty() || roles.inputs.front() == "text")) {
    item.content = PlainText{std::move(entry.text)};
  } else if (!entry.path.empty()) {
    item.content = LocalFile{std::move(entry.path)};
  }
  // A table that has a text or a file beside its HTML is read for those.
  if (!entry.html.empty() &&
      (item.path() == nullptr && (item.text().empty() || !is_among("text", roles.inputs))))
    item.content = html_content(std::move(entry.html));
  return item;
}

Content html_content(std::string html) {
  // A cell has been decoded already, unless it is one of bytes.
  const char* charset = is_utf8(html) ? "UTF-8" : "";
  return std::make_shared<const WebPage>(WebPage{.body = PageBytes{std::move(html), charset}});
}

std::string ItemKind::describe(const Item& item) const {
  constexpr std::size_t described_characters = 200;
  // A password is known by the "@" after it, so the text is cut only once that has been sought.
  const auto start_of = [](std::string_view text) {
    text = text.substr(0, 8 * described_characters);
    std::string start =
        may_hold_credentials(text)
            ? without_credentials(text, described_characters)
            : Workspace::of_thread().copy_of(first_characters(text, described_characters));
    start.resize(first_characters(start, described_characters).size());
    return start;
  };
  if (argument != Argument::address && !item.name.empty()) return shown(item.name);
  if (argument == Argument::text || (item.url.empty() && is_among("text", roles.inputs)))
    return start_of(item.text());
  std::string url = shown(item.url);
  if (item.url.size() > limits::url_bytes) return start_of(url);
  return url;
}

void drop_credentials(Record& record) {
  if (!record.error.empty()) record.error = without_credentials(record.error);
  if (record.form) record.form->action = without_credentials(record.form->action);
  drop_credentials(record.components);
}

void drop_credentials(std::vector<Component>& components) {
  for (Component& component : components) {
    for (std::string* text : {&component.text, &component.source}) {
      if (may_hold_credentials(*text)) *text = without_credentials(*text);
    }
  }
}

void refuse_model(const ModelInfo& model, Kind kind) {
  throw UsageError(fmt::format("'{}' is a {} model and cannot classify a {}", model.name,
                               name_of(model.kind), name_of(kind)));
}

}  // namespace webkind
