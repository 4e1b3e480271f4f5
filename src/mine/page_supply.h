#pragma once

#include <memory>

#include "mine/downloader.h"
#include "mine/store.h"

namespace webkind {

/// Gets the pages that items name by their address alone: from a store, or else from the web.
class PageSupply {
 public:
  /// `store` may be empty. Where it `can_fetch`, the store is made if need be, and gets each
  /// download.
  PageSupply(const std::filesystem::path& store, const FetchOptions& options, bool can_fetch);

  [[nodiscard]] bool can_fetch() const { return downloader_ != nullptr; }
  /// Starts any download, and leaves the wait for it to the item's `load`. Without one, the
  /// future is not valid.
  std::shared_future<Download> provide(Item& item, bool may_fetch) const;

 private:
  std::shared_future<Download> fetch(Request request, Item& item) const;

  FetchOptions options_;
  std::shared_ptr<Store> store_;
  std::shared_ptr<Downloader> downloader_;
};

/// Has `item` take a stored page and its stored images.
void load_from(const std::shared_ptr<Store>& store, std::int64_t page, Item& item);

/// Finds images in the store, which may be null, or else fetches them and keeps them there.
ImageSupply fetching_finder(std::shared_ptr<Downloader> downloader, std::shared_ptr<Store> store,
                            std::shared_ptr<const Hosts> named);

}  // namespace webkind
