#include "run/page_source.h"

#include <utility>

#include "base/limits.h"
#include "base/strings.h"
#include "formats/streams/folder_walk.h"
#include "run/wacz_items.h"
#include "store/store_source.h"
#include "webkind/error.h"

namespace webkind {
namespace {

/// A file that holds many pages is an argument, however it was named.
InputOptions with_containers_as_arguments(InputOptions input) {
  const auto is_container = [&](const std::filesystem::path& path) {
    return input.format ? input.format == InputFormat::warc : is_archive(path) || is_store(path);
  };
  if (input.format == InputFormat::warc && input.arguments.empty() && input.files.empty())
    input.files = {"-"};
  if (std::ranges::all_of(input.files, is_container)) {
    input.arguments.insert(input.arguments.end(), input.files.begin(), input.files.end());
    input.files.clear();
  }
  return input;
}

/// Finding an archive's images means reading it twice, which a stray page must not cause for a
/// large one.
bool is_worth_seeking_images(const std::filesystem::path& archive, ImageUse use) {
  std::error_code ignored;
  return is_regular_file(archive, ignored) &&
         (use == ImageUse::always || file_size(archive, ignored) < limits::document_bytes);
}

}  // namespace

PageSource::PageSource(const Task& task, const InputOptions& input)
    : given_(task.kind(), with_containers_as_arguments(input), task.options().reading.encoding),
      encoding_(task.options().reading.encoding),
      fetches_rows_(input.fetch_rows),
      are_archives_(input.format == InputFormat::warc),
      images_(task.image_use()),
      threads_(task.options().threads),
      supply_(std::make_shared<const PageSupply>(
          input.store, input.fetching,
          input.fetch_rows || std::ranges::any_of(input.arguments, is_web_address))) {}

bool PageSource::open(Item& item) {
  if (item.path() == nullptr || item.source || item.fault) return false;
  const std::filesystem::path& path = *item.path();
  try {
    if (content_extension(path) == ".wacz") {
      opened_ = std::make_unique<WaczItems>(path, images_ == ImageUse::always);
    } else if (are_archives_ || is_archive(path)) {
      opened_ = std::make_unique<WarcItems>(path, is_worth_seeking_images(path, images_), threads_);
    } else if (!has_html_extension(path) && is_store(path)) {
      opened_ = std::make_unique<StoreSource>(path);
    }
  } catch (const Error& error) {
    item.fault = Fault::error(reason::unreadable, error.what());
  }
  return opened_ != nullptr;
}

bool PageSource::next_page(Item& item, std::optional<WantedPage>& wanted) {
  while (!opened_ || !opened_->next(item)) {
    opened_.reset();
    if (!given_.next(item)) return false;
    if (open(item)) continue;
    std::error_code ignored;
    // A line of a list may be a bare host.
    if (fetches_rows_ && !item.source && !given_.gave_argument() && item.path() != nullptr &&
        !exists(*item.path(), ignored))
      item = {.url = item.name};
    wanted = supply_->provide(item, fetches_rows_ || given_.gave_argument(), given_.gave_log_row());
    break;
  }
  return true;
}

}  // namespace webkind
