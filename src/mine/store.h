#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "io/items.h"
#include "mine/database.h"
#include "mine/downloader.h"

namespace webkind {

/// Raise it with any change that an earlier release would misread, and migrate the old ones.
inline constexpr int store_format_version = 1;

/// What a store keeps of one visit.
struct Visit {
  /// As it was asked for, and after redirects.
  WebAddress address;
  std::string final_url;
  int http_status = 0;
  bool is_passing_failure = false;
  std::optional<std::size_t> depth;
  /// Where there is a page: the charset of its header, its bytes in zstd, and a hash of them.
  std::string charset;
  std::string packed_html;
  std::optional<std::int64_t> content_hash;

  /// With its components.
  Record record;
  std::vector<Record> forms;

  /// All but the results. It compresses, so it belongs on a worker's thread.
  static Visit of(WebAddress address, const Download& download, const OrFault<Document>& document);
};

/// The key of a page: XXH3 of its normalised URL.
std::int64_t hash_of(const WebAddress& address);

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

  /// What is written after the one stands or falls as a whole, with the other.
  void begin();
  void commit();

  /// Replaces any earlier visit.
  void save(const Visit& visit);
  void save_image(const WebAddress& address, std::string_view bytes);

  /// The number of the page that was asked for at this address, or was found there.
  [[nodiscard]] std::optional<std::int64_t> find(const WebAddress& address,
                                                 bool with_passing_failures);
  /// The number and address of the first page after this number.
  [[nodiscard]] std::optional<std::pair<std::int64_t, std::string>> page_after(std::int64_t number);
  /// The page's HTML, or why there is none.
  [[nodiscard]] OrFault<Document> load(std::int64_t number);
  [[nodiscard]] std::optional<std::string> load_image(const WebAddress& address);
  /// The address of a page with these very bytes.
  [[nodiscard]] std::optional<std::string> twin_of(const Visit& visit);

  /// The JSON of each page's record, and then of each form's.
  void for_each_record(const std::function<void(std::string_view)>& take);

 private:
  void save_predictions(std::int64_t page, const Record& record);

  std::recursive_mutex mutex_;
  Database database_;
};

/// Whether the file starts as an SQLite database does.
bool is_store(const std::filesystem::path& path);

}  // namespace webkind
