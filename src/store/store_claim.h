#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "fetch/downloader.h"
#include "store/store.h"

namespace webkind {

/// A store that is open for the one run that may fetch into it. Two such runs would ask for the
/// same pages, and neither would keep the other's pauses.
class StoreClaim {
 public:
  /// Makes the store if need be, and throws Error while another run holds it. Failures that came of
  /// other options than these are marked to be tried again. `scope` stands for where redirects may
  /// lead, and is empty for anywhere.
  StoreClaim(const std::filesystem::path& path, const FetchOptions& options,
             std::string_view scope);

  [[nodiscard]] const std::shared_ptr<Store>& store() const { return store_; }
  /// Gives the pauses that still last, and keeps new ones in the store.
  [[nodiscard]] Pauses pauses() const;

 private:
  /// Locks a file beside the store. Closing a descriptor of the store itself would release SQLite's
  /// own locks.
  class LockFile {
   public:
    explicit LockFile(const std::filesystem::path& store);
    LockFile(const LockFile&) = delete;
    LockFile& operator=(const LockFile&) = delete;
    ~LockFile();

   private:
    std::filesystem::path path_;
    int descriptor_ = -1;
  };

  LockFile lock_;
  std::shared_ptr<Store> store_;
};

}  // namespace webkind
