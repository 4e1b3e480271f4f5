#include "train/labelled_items.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/files.h"
#include "base/strings.h"
#include "io/folder_walk.h"
#include "mine/page_supply.h"
#include "text/tokens.h"
#include "web/url.h"
#include "webkind/error.h"

namespace webkind {
namespace {

void read_table(const std::filesystem::path& path, ItemLayout layout, std::vector<Item>& items) {
  TableItems table(path, std::move(layout));
  for (Item item; table.next(item);) items.push_back(std::move(item));
}

/// Each file is an item or, for URLs, a list of them, as block lists are laid out.
std::vector<Item> read_class_folders(const DataOptions& data) {
  if (!data.group_by.empty()) throw UsageError("--group-by needs a table, not a folder");
  std::vector<Item> items;
  for (const auto& folder : list_folder(data.path)) {
    if (!is_folder(folder)) continue;
    const std::size_t first = items.size();
    FolderWalk walk;
    walk.enter(folder);
    while (const auto path = walk.next()) {
      if (data.kind == Kind::url) {
        read_table(*path, {.kind = Kind::url, .format = data.format, .columns = data.columns},
                   items);
      } else {
        items.push_back({.file = path->string(), .path = *path});
      }
    }
    for (Item& item : std::span(items).subspan(first)) item.labels = {folder.filename().string()};
  }
  if (items.empty()) fail_in(data.path, "expected a folder for each class, with files in it");
  return items;
}

bool looks_like_url(const std::string& text) {
  return contains(text, ".") && !contains(text, " ") &&
         std::holds_alternative<Url>(parse_url(text));
}

template <class Test>
bool holds_for_most(const std::vector<Item>& items, Test test) {
  return 2 * static_cast<std::size_t>(std::ranges::count_if(items, test)) > items.size();
}

Kind kind_of(const std::vector<Item>& items) {
  if (std::ranges::any_of(items, [](const Item& item) { return item.form_index.has_value(); }))
    return Kind::form;
  if (std::ranges::any_of(items, [](const Item& item) { return has_html_extension(item.path); })) {
    return Kind::page;
  }
  if (holds_for_most(items, [](const Item& item) { return has_image_extension(item.path); }))
    return Kind::image;
  const bool has_urls = holds_for_most(items, [](const Item& item) {
    return item.path.empty() && (item.text.empty() ? !item.url.empty() : looks_like_url(item.text));
  });
  return has_urls ? Kind::url : Kind::text;
}

void drop_unlabelled(const DataOptions& data, std::vector<Item>& items) {
  RowTally blank;
  RowTally malformed;
  std::erase_if(items, [&](const Item& item) {
    if (!item.labels.empty()) return false;
    if (item.fault) {
      malformed.add(item.fault->message);
    } else {
      blank.add(fmt::format("row {}", item.source.value_or(Source()).row));
    }
    return true;
  });
  blank.report(data, "skipped for a blank label");
  malformed.report(data, "skipped as malformed");
}

void warn_of_near_labels(const DataOptions& data, const std::vector<Item>& items) {
  std::set<std::string> labels;
  for (const Item& item : items) labels.insert(item.labels.begin(), item.labels.end());
  std::map<std::string, std::string> spellings;
  for (const auto& label : labels) {
    const auto [other, is_new] = spellings.emplace(fold(label), label);
    if (is_new) continue;
    warn(data, fmt::format("the labels '{}' and '{}' differ only in letter case, and count as two",
                           other->second, label));
  }
}

}  // namespace

void warn(const DataOptions& data, const std::string& message) {
  if (data.on_warning) data.on_warning(data.path.string() + ": " + message);
}

void RowTally::report(const DataOptions& data, std::string_view fate) const {
  if (count_ == 0) return;
  warn(data, fmt::format("{} {} {} ({}{})", count_, count_ == 1 ? "row" : "rows", fate,
                         count_ == 1 ? "" : "the first: ", first_cause_));
}

LabelledItems read_labelled_items(const DataOptions& data) {
  const bool is_table = !is_folder(data.path);
  std::vector<Item> items;
  if (is_table) {
    ItemLayout layout{.kind = data.kind,
                      .format = data.format,
                      .columns = data.columns,
                      .needs_labels = true,
                      .label_separator = data.label_separator};
    if (!data.group_by.empty()) layout.keep = {data.group_by};
    read_table(data.path, std::move(layout), items);
  } else {
    items = read_class_folders(data);
  }
  drop_unlabelled(data, items);
  if (items.empty()) fail_in(data.path, "there are no labelled rows");
  warn_of_near_labels(data, items);

  const Kind found = kind_of(items);
  const Kind kind =
      data.kind.value_or(found == Kind::url && !data.store.empty() ? Kind::page : found);
  const PageSupply supply(data.store, {}, false);
  if (comes_as_html(kind) && !is_table) {
    // A saved page comes with its images and styles.
    std::erase_if(items, [](const Item& item) { return !has_html_extension(item.path); });
    if (items.empty()) fail_in(data.path, "the class folders hold no HTML files");
  }
  if (kind == Kind::image && !is_table)
    std::erase_if(items, [](const Item& item) { return !has_image_extension(item.path); });
  for (Item& item : items) {
    if ((kind == Kind::url || (found == Kind::url && comes_as_html(kind))) && item.url.empty())
      item.url = std::exchange(item.text, {});
    if (comes_as_html(kind)) supply.provide(item, false);
    if (kind == Kind::form && !item.form_index) item.form_index = 0;
  }
  return {kind, std::move(items)};
}

}  // namespace webkind
