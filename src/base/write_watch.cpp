#include "base/write_watch.h"

#include <sys/inotify.h>
#include <unistd.h>

#include <array>

namespace webkind {

// The folder is watched, since the file itself may be replaced by another.
WriteWatch::WriteWatch(const std::filesystem::path& path)
    : descriptor_(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
  std::error_code ignored;
  const auto real = std::filesystem::canonical(path, ignored);
  name_ = real.filename();
  ::inotify_add_watch(descriptor_, real.parent_path().c_str(),
                      IN_MODIFY | IN_CLOSE_WRITE | IN_MOVED_TO | IN_EXCL_UNLINK);
}

WriteWatch::~WriteWatch() { ::close(descriptor_); }

bool WriteWatch::is_being_written() {
  alignas(inotify_event) std::array<char, 16384> events{};
  for (ssize_t size = 0; (size = ::read(descriptor_, events.data(), events.size())) > 0;) {
    for (const char* at = events.data(); at < events.data() + size;) {
      const auto* event = reinterpret_cast<const inotify_event*>(at);
      if ((event->mask & IN_Q_OVERFLOW) != 0) is_being_written_ = false;
      if (event->len > 0 && name_ == event->name) is_being_written_ = event->mask == IN_MODIFY;
      at += sizeof(inotify_event) + event->len;
    }
  }
  return is_being_written_;
}

}  // namespace webkind
