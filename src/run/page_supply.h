#pragma once

#include <memory>

#include "fetch/downloader.h"
#include "store/store.h"

namespace webkind {

/// A page that is on its way from the web.
struct PendingPage {
  std::shared_future<Download> download;
  WebAddress requested;
  std::shared_ptr<const ImageSource> images;
};

/// Gets the pages that items name by their address alone: from a store, or else from the web.
class PageSupply {
 public:
  /// `store` may be empty. Where the supply can fetch, the store is made if need be.
  PageSupply(const std::filesystem::path& store, const FetchOptions& options, bool can_fetch);

  [[nodiscard]] bool can_fetch() const { return downloader_ != nullptr; }
  /// Gives the sink that keeps its downloads, or null where none are kept.
  [[nodiscard]] std::unique_ptr<Sink> store_sink() const;

  /// Gives the item its stored page, or else starts the download.
  std::optional<PendingPage> provide(Item& item, bool may_fetch) const;
  /// Waits for the download, and gives it to the item.
  void complete(const PendingPage& pending, Item& item) const;

 private:
  FetchOptions options_;
  std::shared_ptr<Store> store_;
  std::shared_ptr<const ImageSource> stored_images_;
  std::shared_ptr<Downloader> downloader_;
};

}  // namespace webkind
