#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "web/url.h"
#include "webkind/options.h"

namespace webkind {

/// The user's lists of what to allow and to deny. Threads share it.
class SiteLists {
 public:
  /// The entries of all lists at one moment.
  class Snapshot {
   public:
    /// By the most specific entry that covers the URL: that with the longest host, then with the
    /// longest path, and of two equal ones that which denies.
    [[nodiscard]] std::optional<Decision> decide(const Url& url) const;
    [[nodiscard]] bool is_empty() const { return entries_.empty(); }

   private:
    friend class SiteLists;
    struct Entry {
      std::uint64_t key = 0;
      std::uint32_t list = 0;
      std::uint32_t line = 0;
    };

    /// The lists that deny come first.
    std::vector<std::filesystem::path> lists_;
    std::size_t denying_lists_ = 0;
    /// They are sorted. Real lists have millions of lines, so only their hashes are kept.
    std::vector<Entry> entries_;
  };

  /// Throws Error for a list that cannot be read.
  SiteLists(FilterOptions options, std::function<void(const std::string&)> on_warning);

  /// Reads the lists again if one has changed. If that fails, it warns and keeps what it had.
  [[nodiscard]] std::shared_ptr<const Snapshot> current() const;

 private:
  [[nodiscard]] std::vector<std::int64_t> stamps() const;
  [[nodiscard]] std::shared_ptr<const Snapshot> read() const;
  void read_list(std::uint32_t list, Snapshot& snapshot) const;

  FilterOptions options_;
  std::function<void(const std::string&)> on_warning_;
  mutable std::mutex mutex_;
  mutable std::vector<std::int64_t> stamps_;
  mutable std::shared_ptr<const Snapshot> snapshot_;
};

}  // namespace webkind
