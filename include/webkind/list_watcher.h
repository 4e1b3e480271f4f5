#pragma once

#include <cstdint>
#include <memory>

#include "webkind/export.h"

namespace webkind {

class WatchedLists;

/// Reloads changed lists in the background, for long-running programs. Classifiers that are given
/// the same watcher share their lists and tables of known sites, and keep answering from the old
/// entries while its thread reads a long file that has changed. Without a watcher, a classifier's
/// next call waits for the reload.
class WEBKIND_API ListWatcher {
 public:
  ListWatcher();

  /// Grows whenever the entries in force change, so answers may be cached while it stays the same.
  [[nodiscard]] std::uint64_t version() const;
  /// Reloads all files, whether or not they seem to have changed.
  void reread() const;

 private:
  friend class WatchedLists;

  std::shared_ptr<WatchedLists> lists_;
};

}  // namespace webkind
