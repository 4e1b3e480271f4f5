#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>

namespace webkind {

/// A Chromium without a network, in a profile of its own. Its processes and its profile go away
/// with this object, and also when our process is killed.
class ChromiumProcess {
 public:
  ChromiumProcess(const std::filesystem::path& program, bool has_sandbox);
  ChromiumProcess(const ChromiumProcess&) = delete;
  ChromiumProcess& operator=(const ChromiumProcess&) = delete;
  ~ChromiumProcess() { end(); }

  /// Our end of the DevTools pipe.
  [[nodiscard]] int pipe() const { return pipe_; }
  /// Gives the line of its output that best says why it has ended.
  [[nodiscard]] std::string last_words() const;

 private:
  void start_guard();
  void start_chromium(const std::filesystem::path& program, bool has_sandbox);
  void end();

  std::filesystem::path folder_;
  pid_t guard_ = 0;
  pid_t chromium_ = 0;
  int to_guard_ = -1;
  int pipe_ = -1;
};

}  // namespace webkind
