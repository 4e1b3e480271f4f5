#include "run/wacz_items.h"

#include <ranges>

#include "formats/streams/folder_walk.h"

namespace webkind {

WaczItems::WaczItems(const std::filesystem::path& path, bool has_images)
    : zip_(path), has_images_(has_images) {
  for (const std::string& entry : zip_.entries() | std::views::reverse) {
    if (has_archive_extension(entry)) archives_.push_back(entry);
  }
  if (archives_.empty()) fail_in(path, "it holds no WARC file");
}

bool WaczItems::next(Item& item) {
  while (!items_ || !items_->next(item)) {
    if (archives_.empty()) return false;
    skipped_before_ = skipped_responses();
    if (!has_images_) files_.clear();
    items_ = std::make_unique<WarcItems>(
        files_.emplace_back(zip_.extract(archives_.back()))->path(), has_images_);
    archives_.pop_back();
  }
  const std::string temporary = files_.back()->path();
  if (item.source) item.source->file = zip_.path();
  if (item.name == temporary) item.name = zip_.path();
  if (item.fault && item.fault->message.starts_with(temporary))
    item.fault->message.replace(0, temporary.size(), zip_.path());
  return true;
}

}  // namespace webkind
