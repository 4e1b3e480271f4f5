#include "webkind/list_watcher.h"

#include "lists/watched_lists.h"

namespace webkind {

ListWatcher::ListWatcher() : lists_(std::make_shared<WatchedLists>()) {}

std::uint64_t ListWatcher::version() const { return lists_->version(); }

void ListWatcher::reread() const { lists_->reread(); }

}  // namespace webkind
