#include "io/item_stream.h"

#include "base/strings.h"
#include "webkind/error.h"

namespace webkind {
namespace {

Item file_item(const std::filesystem::path& path) {
  Item item;
  item.file = path.string();
  item.path = path;
  return item;
}

Item item_of_argument(Kind kind, const std::string& argument) {
  if (kind == Kind::image || (comes_as_html(kind) && !is_web_address(argument)))
    return file_item(argument);
  Item item;
  (kind == Kind::text ? item.text : item.url) = argument;
  return item;
}

}  // namespace

ItemStream::ItemStream(Kind kind, InputOptions options)
    : kind_(kind), options_(std::move(options)) {
  if (options_.arguments.empty() && options_.files.empty()) options_.files.emplace_back("-");
  if (options_.files.empty() && !options_.keep.empty()) {
    throw UsageError("--keep needs a table; name one with --input");
  }
}

bool ItemStream::next(Item& item) {
  while (!next_in_folder(item)) {
    if (!next_given(item)) return false;
    if (!comes_as_file(kind_) || item.source || item.fault) break;
    if (!item.is_argument && is_web_address(item.file)) item = item_of_argument(kind_, item.file);
    if (!is_folder(item.path)) break;
    folder_ = item.path;
    walk_.reset();
    folder_lacks_items_ = true;
  }
  return true;
}

bool ItemStream::next_in_folder(Item& item) {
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
      if (kind_ == Kind::image ? !has_image_extension(*path)
                               : !has_html_extension(*path) && !has_archive_extension(*path))
        continue;
      item = file_item(*path);
      folder_lacks_items_ = false;
      return true;
    }
  } catch (const Error& error) {
    return fail(error.what());
  }
  if (folder_lacks_items_) {
    return fail(folder_.string() + ": the folder holds no " +
                (kind_ == Kind::image ? "images" : "HTML files"));
  }
  folder_.clear();
  return false;
}

bool ItemStream::next_given(Item& item) {
  if (next_argument_ < options_.arguments.size()) {
    item = item_of_argument(kind_, options_.arguments[next_argument_++]);
    item.is_argument = true;
    return true;
  }
  while (!table_ || !table_->next(item)) {
    table_.reset();
    if (next_file_ == options_.files.size()) return false;
    table_.emplace(options_.files[next_file_++], ItemLayout{.kind = kind_,
                                                            .format = options_.format,
                                                            .columns = options_.columns,
                                                            .keep = options_.keep});
  }
  return true;
}

}  // namespace webkind
