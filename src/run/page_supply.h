#pragma once

#include "run/fetch_stage.h"
#include "store/store_claim.h"

namespace webkind {

/// Gets the pages that items name by their address alone: from a store, or else from the web.
class PageSupply {
 public:
  /// `store` may be empty. Where the supply can fetch, the store is made if need be.
  PageSupply(const std::filesystem::path& store, const FetchOptions& options, bool can_fetch);

  /// Says whether it has a downloader, which pages that are only drawn need too.
  [[nodiscard]] bool can_fetch() const { return downloader_ != nullptr; }
  [[nodiscard]] const std::shared_ptr<Downloader>& downloader() const { return downloader_; }
  /// Null where there is no store.
  [[nodiscard]] const std::shared_ptr<Store>& store() const { return store_; }

  /// Gives the sink that keeps its downloads, or null where none are kept.
  [[nodiscard]] std::unique_ptr<Sink> store_sink() const;

  /// Gives the item its stored page, or else says what to download for it. The host of a log's row
  /// was chosen by someone else, and so may not be private.
  std::optional<WantedPage> provide(Item& item, bool may_fetch, bool is_from_log = false) const;

 private:
  FetchOptions options_;
  bool fetches_pages_;
  std::optional<StoreClaim> claim_;
  std::shared_ptr<Store> store_;
  std::shared_ptr<const ImageSource> stored_images_;
  std::shared_ptr<Downloader> downloader_;
};

}  // namespace webkind
