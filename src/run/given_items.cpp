#include "run/given_items.h"

#include "base/option_names.h"
#include "base/strings.h"
#include "formats/streams/file_signatures.h"
#include "tasks/batch.h"
#include "webkind/error.h"

namespace webkind {
namespace {

Item file_item(const std::filesystem::path& path) {
  return {.content = LocalFile{path}, .name = path.string()};
}

Item item_of_argument(const ItemKind& kind, const std::string& argument) {
  if (kind.argument == Argument::text) return {.content = PlainText{argument}};
  const bool is_address =
      kind.comes_as_html() ? is_web_address(bare_url(argument)) : !kind.comes_as_file();
  if (is_address) return {.url = argument};
  return argument.empty() ? Item() : file_item(argument);
}

class RawItems final : public RawInput {
 public:
  RawItems(const ItemKind& kind, RawEntries entries) : kind_(&kind), entries_(std::move(entries)) {}

  void parse(std::vector<Item>& items) override {
    const RawEntries entries = std::move(entries_);
    items.reserve(entries.rows->size());
    entries.parse([&](Entry&& entry) { items.push_back(kind_->item_of(std::move(entry))); },
                  [&](std::string&& line) {
                    Item& item = items.emplace_back();
                    if (kind_->argument == Argument::text) {
                      item.content = PlainText{std::move(line)};
                    } else {
                      item.url = std::move(line);
                    }
                  });
  }

 private:
  const ItemKind* kind_;
  RawEntries entries_;
};

}  // namespace

GivenItems::GivenItems(const ItemKind& kind, InputOptions options, std::string encoding)
    : kind_(&kind), options_(std::move(options)), encoding_(std::move(encoding)) {
  if (options_.arguments.empty() && options_.files.empty()) options_.files.emplace_back("-");
  if (options_.files.empty() && !options_.keep.empty()) {
    throw UsageError(with_options("`keep` needs a table; name one with `files`"));
  }
}

bool GivenItems::next(Item& item) {
  while (!next_in_folder(item)) {
    if (!next_given(item)) return false;
    if (!kind_->comes_as_file() || item.source || item.fault) break;
    if (!is_argument_ && is_web_address(bare_url(item.name)))
      item = item_of_argument(*kind_, item.name);
    if (item.path() == nullptr || !is_folder(*item.path())) break;
    folder_ = *item.path();
    walk_.reset();
    folder_lacks_items_ = true;
  }
  return true;
}

std::size_t GivenItems::next_raw(Batch& batch, std::size_t most_items) {
  // A row that names a file may stand for a whole folder.
  auto entries = table_ && !kind_->comes_as_file() ? table_->next_raw(most_items) : std::nullopt;
  if (!entries) return 0;
  const std::size_t count = entries->rows->size();
  batch.bytes = entries->rows->bytes();
  batch.raw = std::make_shared<RawItems>(*kind_, std::move(*entries));
  return count;
}

std::optional<double> GivenItems::fraction_read_with(std::optional<double> of_argument) const {
  const auto of_last = table_ ? table_->fraction_read() : of_argument;
  // A folder is walked as it is read, so its size is not known.
  if (!of_last || !folder_.empty()) return std::nullopt;
  return (static_cast<double>(next_argument_ + next_file_) - 1 + *of_last) /
         static_cast<double>(options_.arguments.size() + options_.files.size());
}

bool GivenItems::next_in_folder(Item& item) {
  if (folder_.empty()) return false;
  const auto fail = [&](std::string message) {
    item = file_item(folder_);
    item.fault = Fault::error(reason::unreadable, std::move(message));
    folder_lacks_items_ = false;
    return true;
  };
  try {
    if (!walk_) walk_.emplace().enter(folder_);
    while (const auto path = walk_->next()) {
      const bool is_item = kind_->comes_as_html()
                               ? has_archive_extension(*path) || is_html_file(*path)
                               : is_image_file(*path);
      if (!is_item) continue;
      item = file_item(*path);
      folder_lacks_items_ = false;
      return true;
    }
  } catch (const Error& error) {
    return fail(error.what());
  }
  if (folder_lacks_items_) {
    return fail(folder_.string() + ": the folder holds no " +
                (kind_->comes_as_html() ? "HTML files" : "images"));
  }
  folder_.clear();
  return false;
}

bool GivenItems::next_given(Item& item) {
  is_argument_ = next_argument_ < options_.arguments.size();
  if (is_argument_) {
    item = item_of_argument(*kind_, options_.arguments[next_argument_++]);
    return true;
  }
  Entry entry;
  while (!table_ || !table_->next(entry)) {
    table_.reset();
    if (next_file_ == options_.files.size()) return false;
    table_.emplace(options_.files[next_file_++], EntryLayout{.roles = kind_->roles,
                                                             .format = options_.format,
                                                             .columns = options_.columns,
                                                             .keep = options_.keep,
                                                             .encoding = encoding_,
                                                             .sheet = options_.sheet});
  }
  item = kind_->item_of(std::move(entry));
  return true;
}

}  // namespace webkind
