#pragma once

#include "fetch/downloader.h"
#include "store/store_claim.h"

namespace webkind {

/// A page that has to be downloaded.
struct WantedPage {
  Request request;
  std::shared_ptr<const ImageSource> images;
};

/// Gets the pages that items name by their address alone: from a store, or else from the web.
class PageSupply {
 public:
  /// `store` may be empty. Where the supply can fetch, the store is made if need be.
  PageSupply(const std::filesystem::path& store, const FetchOptions& options, bool can_fetch);

  [[nodiscard]] bool can_fetch() const { return downloader_ != nullptr; }
  [[nodiscard]] const FetchOptions& options() const { return options_; }

  /// Gives the sink that keeps its downloads, or null where none are kept.
  [[nodiscard]] std::unique_ptr<Sink> store_sink() const;

  /// Gives the item its stored page, or else says what to download for it.
  std::optional<WantedPage> provide(Item& item, bool may_fetch) const;

  void start(const WantedPage& page, std::function<void(Download)> on_done) const {
    downloader_->fetch(page.request, std::move(on_done));
  }

  /// Gives the download to the item. Throws what the downloader has failed with, if it has.
  void complete(const WantedPage& wanted, const Download& download, Item& item) const;

 private:
  FetchOptions options_;
  std::optional<StoreClaim> claim_;
  std::shared_ptr<Store> store_;
  std::shared_ptr<const ImageSource> stored_images_;
  std::shared_ptr<Downloader> downloader_;
};

}  // namespace webkind
