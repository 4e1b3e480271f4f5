#include "tasks/item_kind.h"

#include <fmt/format.h>

#include "base/strings.h"
#include "base/utf8.h"
#include "model/description.h"
#include "webkind/error.h"

namespace webkind {

Item ItemKind::item_of(Entry entry) const {
  Item item{.url = std::move(entry.url),
            .name = std::move(entry.file),
            .part = entry.form_index,
            .source = std::move(entry.source),
            .columns = std::move(entry.columns),
            .fault = std::move(entry.fault),
            .was_denied = entry.was_denied,
            .field = std::move(entry.field)};
  if (!entry.text.empty() && (entry.path.empty() || roles.inputs.front() == "text")) {
    item.content = PlainText{std::move(entry.text)};
  } else if (!entry.path.empty()) {
    item.content = LocalFile{std::move(entry.path)};
  }
  // A table that has a text or a file beside its HTML is read for those, as it always was.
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
  if (argument != Argument::address && !item.name.empty()) return item.name;
  if (argument == Argument::text || (item.url.empty() && is_among("text", roles.inputs)))
    return std::string(first_characters(item.text(), described_characters));
  if (item.url.size() <= limits::url_bytes) return item.url;
  return std::string(first_characters(item.url, described_characters));
}

void refuse_model(const ModelInfo& model, Kind kind) {
  throw UsageError(fmt::format("'{}' is a {} model and cannot classify a {}", model.name,
                               name_of(model.kind), name_of(kind)));
}

}  // namespace webkind
