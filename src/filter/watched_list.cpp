#include "filter/watched_list.h"
#include <utility>

#include <fmt/format.h>

#include "webkind/error.h"

namespace webkind {
namespace {

using Clock = std::chrono::system_clock;

/// A script may write a list in several steps, and close the file after each.
constexpr std::chrono::seconds settling_time(2);

}  // namespace

WatchedList::WatchedList(std::filesystem::path path, bool denies, Warn warn)
    : path_(std::move(path)),
      denies_(denies),
      warn_(std::move(warn)),
      watch_(path_),
      stamp_(FileStamp::of(path_)),
      is_regular_file_(stamp_ != FileStamp()),
      list_(std::make_shared<const SiteList>(path_, denies_, warn_)) {}

std::vector<std::shared_ptr<const SiteList>> WatchedList::current() {
  if (!is_regular_file_) return {list_};
  const FileStamp stamp = FileStamp::of(path_);
  if (stamp != stamp_ && !watch_.is_being_written()) reload(stamp);
  if (stamp == stamp_ && Clock::now() >= settled_at_) longer_list_.reset();
  if (longer_list_) return {list_, longer_list_};
  return {list_};
}

void WatchedList::reload(const FileStamp& stamp) {
  const FileStamp before = std::exchange(stamp_, stamp);
  std::shared_ptr<const SiteList> fresh;
  try {
    if (stamp == FileStamp()) throw Error("it is gone");
    fresh = std::make_shared<const SiteList>(path_, denies_, warn_);
  } catch (const Error& error) {
    say(fmt::format("{}; its {} entries are kept", error.what(), list_->size()));
    return;
  }
  // A writer has begun meanwhile, and the next call looks again.
  if (FileStamp::of(path_) != stamp) return;
  if (fresh->size() == 0 && list_->size() > 0) {
    say(fmt::format("it is empty; its {} entries are kept", list_->size()));
    return;
  }
  const bool was_renamed_into_place = before.inode != 0 && before.inode != stamp.inode;
  if (Clock::now() >= settled_at_ || !longer_list_ || longer_list_->size() < list_->size())
    longer_list_ = list_;
  if (was_renamed_into_place || fresh->size() >= longer_list_->size()) longer_list_.reset();
  settled_at_ =
      Clock::time_point(std::chrono::nanoseconds(stamp.changed_nanoseconds)) + settling_time;
  list_ = std::move(fresh);
  say(fmt::format("reloaded, {} {}", list_->size(), list_->size() == 1 ? "entry" : "entries"));
}

void WatchedList::say(const std::string& message) const {
  if (warn_) warn_(message.starts_with(path_.string()) ? message : path_.string() + ": " + message);
}

}  // namespace webkind
