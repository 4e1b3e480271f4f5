#pragma once

#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "store/database.h"
#include "store/visit.h"

namespace webkind {

/// Raise it with any change that an earlier release would misread, and migrate the old ones.
inline constexpr int store_format_version = 1;

/// A crawl store; docs/store.md gives its schema. Threads share it.
class Store {
 public:
  /// A writable one is made where it is missing. Throws Error for a file of another kind or of a
  /// later release.
  Store(const std::filesystem::path& path, bool is_writable);

  /// Holds the store for one thread, while that uses its database.
  class Lock {
   public:
    explicit Lock(Store& store) : lock_(store.mutex_), store_(&store) {}
    Database* operator->() const { return &store_->database_; }

   private:
    std::scoped_lock<std::recursive_mutex> lock_;
    Store* store_;
  };

  [[nodiscard]] const std::filesystem::path& path() const { return database_.path(); }

  /// Begin and commit a transaction.
  void begin();
  void commit();

  /// Replaces any earlier visit, but a page gives way to a failure only where it is gone.
  void save(const Visit& visit);
  /// Saves the images that the store does not have yet.
  void save_images(const std::vector<ImageFile>& images);

  /// The number of the page that was asked for at this address, or was found there.
  [[nodiscard]] std::optional<std::int64_t> find(const Url& address, bool with_passing_failures,
                                                 std::string_view fragment = {});
  /// The number and address of the first page after this number.
  [[nodiscard]] std::optional<std::pair<std::int64_t, std::string>> page_after(std::int64_t number);
  /// Gives the page's HTML, or why there is none.
  [[nodiscard]] WebPage load(std::int64_t number);
  [[nodiscard]] std::optional<std::string> load_image(const Url& address);
  /// Returns false where a page at another address has these bytes. Else they count as this page's
  /// from then on, though it has yet to be saved.
  [[nodiscard]] bool claim_content(std::int64_t content_hash, const Url& address);

  /// The JSON of each page's record, and then of each form's.
  void for_each_record(const std::function<void(std::string_view)>& take);

 private:
  void save_predictions(std::int64_t page, const Record& record);

  std::recursive_mutex mutex_;
  Database database_;
  /// The contents that have been claimed and not yet saved.
  std::set<std::int64_t> claimed_;
};

/// Says whether the file starts as an SQLite database does.
bool is_store(const std::filesystem::path& path);

}  // namespace webkind
