#include "base/write_watch.h"

#include <sys/inotify.h>
#include <unistd.h>

#include <array>

namespace webkind {

WriteWatch::WriteWatch(const std::filesystem::path& path)
    : descriptor_(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
  follow(path);
}

// The folder is watched, since the file itself may be replaced by another.
void WriteWatch::follow(const std::filesystem::path& path) {
  std::error_code code;
  const auto file = std::filesystem::canonical(path, code);
  if (code) return;
  const int watch = ::inotify_add_watch(descriptor_, file.parent_path().c_str(),
                                        IN_MODIFY | IN_CLOSE_WRITE | IN_MOVED_TO | IN_EXCL_UNLINK);
  if (watch != folder_watch_) ::inotify_rm_watch(descriptor_, folder_watch_);
  if (watch != folder_watch_ || file != file_) is_being_written_ = false;
  folder_watch_ = watch;
  file_ = file;
}

WriteWatch::~WriteWatch() { ::close(descriptor_); }

bool WriteWatch::is_being_written() {
  alignas(inotify_event) std::array<char, 16384> events{};
  for (ssize_t size = 0; (size = ::read(descriptor_, events.data(), events.size())) > 0;) {
    for (const char* at = events.data(); at < events.data() + size;) {
      const auto* event = reinterpret_cast<const inotify_event*>(at);
      if ((event->mask & IN_Q_OVERFLOW) != 0) is_being_written_ = false;
      if (event->wd == folder_watch_ && event->len > 0 && file_.filename() == event->name)
        is_being_written_ = event->mask == IN_MODIFY;
      at += sizeof(inotify_event) + event->len;
    }
  }
  return is_being_written_;
}

}  // namespace webkind
