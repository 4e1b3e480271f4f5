#pragma once

#include <cstdint>
#include <memory>

#include "webkind/export.h"

namespace webkind {

class WatchedLists;

/// Serves a program that answers for a long time. Classifiers that are given one watcher share
/// their lists and tables of known sites, and go on answering from the old entries while its thread
/// reads a long file that has changed. Without one, a classifier's next call waits for that.
class WEBKIND_API ListWatcher {
 public:
  ListWatcher();

  /// Grows whenever the entries in force change, so answers may be cached while it stays the same.
  [[nodiscard]] std::uint64_t version() const;
  /// Has all files read again, whether or not they seem to have changed.
  void reread() const;

 private:
  friend class WatchedLists;

  std::shared_ptr<WatchedLists> lists_;
};

}  // namespace webkind
