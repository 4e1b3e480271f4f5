#include "train/data/labelled_items.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "base/files.h"
#include "base/option_names.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "features/item_keys.h"
#include "formats/entries/returned_files.h"
#include "formats/streams/file_signatures.h"
#include "formats/streams/folder_walk.h"
#include "model/kind_traits.h"
#include "run/page_supply.h"
#include "site/stored_sites.h"
#include "tasks/kinds.h"
#include "text/tokens.h"
#include "web/addresses/credentials.h"
#include "web/addresses/url.h"
#include "webkind/error.h"

namespace webkind {
namespace {

void read_table(const std::filesystem::path& path, EntryLayout layout,
                std::vector<Entry>& entries) {
  EntryReader table(path, std::move(layout));
  for (Entry entry; table.next(entry);) entries.push_back(std::move(entry));
}

/// Each file is an entry or, for URLs, a list of them, as block lists are laid out.
std::vector<Entry> read_class_folders(const DataOptions& data) {
  if (!data.group_by.empty())
    throw UsageError(with_options("`group_by` needs a table, not a folder"));
  std::vector<Entry> entries;
  for (const auto& folder : list_folder(data.path)) {
    if (!is_folder(folder)) continue;
    const std::size_t first = entries.size();
    FolderWalk walk;
    walk.enter(folder);
    while (const auto path = walk.next()) {
      if (data.kind == Kind::url) {
        read_table(
            *path,
            {.roles = item_kind(Kind::url).roles, .format = data.format, .columns = data.columns},
            entries);
      } else {
        entries.push_back({.file = path->string(), .path = *path});
      }
    }
    for (Entry& entry : std::span(entries).subspan(first))
      entry.labels = {folder.filename().string()};
  }
  if (entries.empty()) fail_in(data.path, "expected a folder for each class, with files in it");
  return entries;
}

/// A site's name need not be the address of any page, since its home page may lie behind redirects.
void provide_page(const PageSupply& supply, Item& item) {
  supply.provide(item, false);
  if (!supply.store()) return;
  StoredSites(supply.store()).provide(item);
  if (!item.fault && !item.url.empty() && std::holds_alternative<std::monostate>(item.content))
    item.fault = Fault::error(reason::not_fetched, "the store has no page of it");
}

bool looks_like_url(const std::string& text) {
  return contains(text, ".") && !contains(text, " ") &&
         std::holds_alternative<Url>(parse_url(text));
}

template <class Test>
bool holds_for_most(const std::vector<Entry>& entries, Test test) {
  return 2 * static_cast<std::size_t>(std::ranges::count_if(entries, test)) > entries.size();
}

/// A table of forms may have a column of names too, but it has one row for each form.
bool lists_fields(const std::vector<Entry>& entries) {
  std::set<std::tuple<std::string_view, std::string_view, std::string_view, std::size_t>> forms;
  for (const Entry& entry : entries) {
    if (!entry.field) return false;
    forms.emplace(entry.file, entry.url, entry.html, entry.form_index.value_or(0));
  }
  return 3 * forms.size() < 2 * entries.size();
}

Kind kind_of(const std::vector<Entry>& entries) {
  if (lists_fields(entries)) return Kind::field;
  if (std::ranges::any_of(entries, [](const Entry& entry) { return entry.form_index.has_value(); }))
    return Kind::form;
  if (std::ranges::any_of(entries, [](const Entry& entry) {
        return has_html_extension(entry.path) || (!entry.html.empty() && entry.text.empty());
      })) {
    return Kind::page;
  }
  if (holds_for_most(entries, [](const Entry& entry) { return has_image_extension(entry.path); }))
    return Kind::image;
  const bool has_urls = holds_for_most(entries, [](const Entry& entry) {
    return entry.path.empty() &&
           (entry.text.empty() ? !entry.url.empty() : looks_like_url(entry.text));
  });
  return has_urls ? Kind::url : Kind::text;
}

/// A row's number would not be the one that a spreadsheet shows, so its item names it.
std::string name_of_row(const Entry& entry) {
  constexpr std::size_t shown_characters = 60;
  for (const std::string* cell : {&entry.url, &entry.file, &entry.text}) {
    if (cell->empty()) continue;
    const std::string shown = collapsed(without_credentials(*cell));
    return fmt::format("'{}'", first_characters(shown, shown_characters));
  }
  return fmt::format("row {} below the header", entry.source.value_or(Source()).row);
}

/// People fill in the wrong answers first, so what is left of such a sample measures nothing.
void drop_broken_sample(const DataOptions& data, std::vector<Entry>& entries) {
  const auto picks = std::ranges::count_if(entries, &Entry::is_random_pick);
  const auto blank = std::ranges::count_if(
      entries, [](const Entry& entry) { return entry.is_random_pick && entry.labels.empty(); });
  if (10 * blank <= picks) return;
  warn(data, fmt::format("fill in the rows that were picked at random, of which {} of {} are "
                         "blank; until then this file cannot tell how right the model is",
                         blank, picks));
  for (Entry& entry : entries) entry.is_random_pick = false;
}

void drop_unlabelled(const DataOptions& data, std::vector<Entry>& entries) {
  RowTally blank;
  RowTally malformed;
  std::erase_if(entries, [&](const Entry& entry) {
    if (!entry.labels.empty()) return false;
    if (entry.fault) {
      malformed.add(entry.fault->message);
    } else {
      blank.add(name_of_row(entry));
    }
    return true;
  });
  blank.report(data, "skipped for a blank label");
  malformed.report(data, "skipped as malformed");
}

/// Labels that differ only in letter case all get the commonest spelling.
void unify_letter_case(const DataOptions& data,
                       std::vector<std::vector<std::string>>& labels_of_rows) {
  std::map<std::string, std::size_t> counts;
  for (const auto& of_row : labels_of_rows) {
    for (const std::string& label : of_row) ++counts[label];
  }
  std::map<std::string, std::string> commonest;
  for (const auto& [label, count] : counts) {
    std::string& best = commonest.emplace(fold(label), label).first->second;
    if (count > counts.at(best)) best = label;
  }
  std::map<std::string, std::string> replacements;
  for (const auto& counted : counts) {
    const std::string& best = commonest.at(fold(counted.first));
    if (best == counted.first) continue;
    replacements.emplace(counted.first, best);
    warn(data, fmt::format("the labels '{}' and '{}' differ only in letter case, and count as one",
                           best, counted.first));
  }
  for (auto& of_row : labels_of_rows) {
    for (std::string& label : of_row) {
      if (const auto found = replacements.find(label); found != replacements.end())
        label = found->second;
    }
  }
}

void warn_of_near_labels(const DataOptions& data,
                         const std::vector<std::vector<std::string>>& labels_of_rows) {
  std::set<std::string> labels;
  for (const auto& of_row : labels_of_rows) labels.insert(of_row.begin(), of_row.end());
  std::map<std::string, std::string> spellings;
  for (const auto& label : labels) {
    const auto [other, is_new] = spellings.emplace(bare_words(label), label);
    if (is_new) continue;
    warn(data,
         fmt::format("the labels '{}' and '{}' differ only in spaces or punctuation, and count as "
                     "two",
                     other->second, label));
  }
}

std::vector<Entry> read_labelled_table(const DataOptions& data, const ReturnedFile& returned,
                                       bool is_one_of_several) {
  EntryLayout layout{.roles = roles_of(data.kind),
                     .format = data.format,
                     .columns = data.columns,
                     .needs_labels = true,
                     .label_separator = data.label_separator,
                     .encoding = data.reading.encoding,
                     .sheet = data.sheet};
  // Among several files, the sheet and the columns that are named are those of the user's own.
  if (returned.has_standard_columns && is_one_of_several) {
    layout.columns.clear();
    layout.sheet.clear();
  }
  // With a store, an address that the user names stands for its page.
  if (!data.kind && !data.store.empty() && data.columns.contains("url"))
    layout.roles.inputs = item_kind(Kind::page).roles.inputs;
  if (!data.group_by.empty()) layout.keep = {data.group_by};
  std::vector<Entry> entries;
  read_table(data.path, std::move(layout), entries);
  return entries;
}

/// Gives the kind to read the entries as, which look like the kind `found`.
Kind settle_kind(const DataOptions& data, const ReturnedFile& returned, Kind found) {
  if (data.kind || found != Kind::url) return data.kind.value_or(found);
  if (!data.store.empty()) return Kind::page;
  if (returned.is_of_pages)
    throw UsageError(data.path.string() +
                     with_options(": its rows were answered from their pages; give the `store` "
                                  "that has them, or `kind` url to go by the addresses alone"));
  return Kind::url;
}

LabelledItems read_one_path(const DataOptions& data, bool is_one_of_several) {
  const bool is_table = !is_folder(data.path);
  const ReturnedFile returned = ReturnedFile::of(data.path);
  std::vector<Entry> entries =
      is_table ? read_labelled_table(data, returned, is_one_of_several) : read_class_folders(data);
  drop_broken_sample(data, entries);
  drop_unlabelled(data, entries);
  if (entries.empty()) fail_in(data.path, "there are no labelled rows");

  const Kind found = kind_of(entries);
  const Kind kind = settle_kind(data, returned, found);
  const ItemKind& of_kind = item_kind(kind);
  const KindTraits& traits = traits_of(kind);
  const PageSupply supply(data.store, {}, false);
  if (of_kind.comes_as_html() && !is_table) {
    // A saved page comes with its images and styles.
    std::erase_if(entries, [](const Entry& entry) { return !is_html_file(entry.path); });
    if (entries.empty()) fail_in(data.path, "the class folders hold no HTML files");
  }
  if (traits.has_pixels && !is_table)
    std::erase_if(entries, [](const Entry& entry) { return !is_image_file(entry.path); });
  LabelledItems labelled{.kind = kind};
  for (Entry& entry : entries) {
    if ((traits.is_address || (found == Kind::url && of_kind.comes_as_html())) && entry.url.empty())
      entry.url = std::exchange(entry.text, {});
    if (traits.is_form && !entry.form_index) entry.form_index = 0;
    labelled.labels.push_back(std::move(entry.labels));
    labelled.items.push_back(of_kind.item_of(std::move(entry)));
    if (of_kind.comes_as_html()) provide_page(supply, labelled.items.back());
  }
  return labelled;
}

/// Is equal for two rows that name the same thing, before either is parsed.
std::uint64_t identity_of(const Item& item, Kind kind) {
  RunningHash hash;
  const auto url = parse_url(item.url);
  const WebPage* page = item.web_page();
  const bool goes_by_address = kind == Kind::url || item_kind(kind).comes_as_html();
  if (goes_by_address && std::holds_alternative<Url>(url)) {
    hash = address_key(std::get<Url>(url), kind);
  } else if (item.path() != nullptr) {
    hash.add(absolute(*item.path()).lexically_normal().string());
  } else if (const auto* cell = page == nullptr ? nullptr : std::get_if<PageBytes>(&page->body)) {
    hash.add(cell->bytes);
  } else {
    add_text_key(hash, item.text().empty() ? item.url : item.text());
  }
  if (item.part) hash.add(fmt::format(" {}", *item.part));
  if (const auto& field = item.field)
    hash.add(fmt::format(" {} {} {}", field->name, field->id, field->byte_offset.value_or(0)));
  return hash.state();
}

void add_later_items(LabelledItems later, const DataOptions& data, LabelledItems& all) {
  std::unordered_map<std::uint64_t, std::size_t> later_rows;
  for (std::size_t i = 0; i < later.items.size(); ++i)
    later_rows[identity_of(later.items[i], all.kind)] = i;
  LabelledItems joined{.kind = all.kind};
  RowTally changed;
  for (std::size_t i = 0; i < all.items.size(); ++i) {
    const auto found = later_rows.find(identity_of(all.items[i], all.kind));
    if (found == later_rows.end()) {
      joined.items.push_back(std::move(all.items[i]));
      joined.labels.push_back(std::move(all.labels[i]));
    } else if (later.labels[found->second] != all.labels[i]) {
      changed.add("'" + item_kind(all.kind).describe(all.items[i]) + "'");
    }
  }
  changed.report(data, "of an earlier file relabelled");
  std::ranges::move(later.items, std::back_inserter(joined.items));
  std::ranges::move(later.labels, std::back_inserter(joined.labels));
  all = std::move(joined);
}

}  // namespace

Roles roles_of(std::optional<Kind> kind) { return kind ? item_kind(*kind).roles : Roles(); }

void warn(const DataOptions& data, const std::string& message) {
  std::string files = data.path.string();
  for (const auto& path : data.later_paths) files += ", " + path.string();
  if (data.on_warning) data.on_warning(files + ": " + message);
}

void RowTally::report(const DataOptions& data, std::string_view fate) const {
  if (count_ == 0) return;
  warn(data, fmt::format("{} {} {} ({}{})", count_, count_ == 1 ? "row" : "rows", fate,
                         count_ == 1 ? "" : "the first: ", first_cause_));
}

void require_one_path(const DataOptions& data, std::string_view purpose) {
  if (!data.later_paths.empty()) throw UsageError(fmt::format("{} from one file", purpose));
}

LabelledItems read_labelled_items(const DataOptions& data) {
  DataOptions one = data;
  one.later_paths.clear();
  LabelledItems all = read_one_path(one, !data.later_paths.empty());
  one.kind = all.kind;
  for (const auto& path : data.later_paths) {
    one.path = path;
    add_later_items(read_one_path(one, true), one, all);
  }
  unify_letter_case(data, all.labels);
  warn_of_near_labels(data, all.labels);
  return all;
}

}  // namespace webkind
