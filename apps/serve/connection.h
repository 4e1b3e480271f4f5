#pragma once

#include <httplib.h>
#include <poll.h>
#include <strings.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <string>
#include <string_view>

namespace webkind::command {

/// The bytes of one client. What arrives behind a request is kept for the next one, which httplib's
/// own stream would lose.
class Connection final : public httplib::Stream {
 public:
  explicit Connection(socket_t socket) : writer_(socket, silent_seconds, 0, silent_seconds, 0) {}

  /// Starts the clock of the next request, and waits for its head. Returns false where none comes.
  bool start_request() {
    start_ = std::chrono::steady_clock::now();
    received_.erase(0, std::exchange(given_, 0));
    for (std::size_t searched = 0; received_.size() < most_head_bytes;) {
      // Some clients send an empty line after a body (RFC 9112, 2.2).
      received_.erase(0, received_.find_first_not_of("\r\n"));
      if (const auto end = received_.find("\r\n\r\n", searched); end != std::string::npos) {
        drop_range_fields(end);
        return true;
      }
      searched = received_.size() - std::min<std::size_t>(received_.size(), 3);
      if (receive() <= 0) break;
    }
    // httplib tells the client what is wrong with an unfinished head.
    return !received_.empty();
  }

  [[nodiscard]] bool is_readable() const override { return given_ < received_.size(); }

  [[nodiscard]] bool wait_readable() const override {
    const auto patience = std::min(1000 * silent_seconds, request_milliseconds - duration());
    pollfd awaited{socket(), POLLIN, 0};
    return patience > 0 && ::poll(&awaited, 1, static_cast<int>(patience)) > 0;
  }

  ssize_t read(char* bytes, std::size_t size) override {
    if (!is_readable()) {
      received_.clear();
      given_ = 0;
      if (const ssize_t count = receive(); count <= 0) return count;
    }
    const std::size_t count = received_.copy(bytes, size, given_);
    given_ += count;
    return static_cast<ssize_t>(count);
  }

  [[nodiscard]] bool wait_writable() const override { return writer_.wait_writable(); }
  ssize_t write(const char* bytes, std::size_t size) override { return writer_.write(bytes, size); }
  [[nodiscard]] socket_t socket() const override { return writer_.socket(); }
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}

  /// Milliseconds since the current request began.
  [[nodiscard]] std::time_t duration() const override {
    return (std::chrono::steady_clock::now() - start_) / std::chrono::milliseconds(1);
  }

 private:
  static constexpr std::time_t silent_seconds = 10;
  static constexpr std::time_t request_milliseconds = 60000;
  /// Larger than the longest request head that httplib accepts.
  static constexpr std::size_t most_head_bytes = 1024UL * 1024;

  ssize_t receive() {
    std::array<char, 16384> bytes;  // NOLINT(*-member-init): recv fills what is used
    const ssize_t count = wait_readable() ? ::recv(socket(), bytes.data(), bytes.size(), 0) : -1;
    if (count > 0) received_.append(bytes.data(), static_cast<std::size_t>(count));
    return count;
  }

  /// A server must ignore Range on a POST, and may on a GET (RFC 9110, 14.2). httplib would cut the
  /// answer, and refuses a range that it cannot parse before any handler is asked.
  void drop_range_fields(std::size_t head_end) {
    constexpr std::string_view name = "\r\nrange:";
    for (std::size_t start = received_.find("\r\n"); start < head_end;) {
      const std::size_t end = received_.find("\r\n", start + 2);
      if (::strncasecmp(&received_[start], name.data(), name.size()) == 0) {
        received_.erase(start, end - start);
        head_end -= end - start;
      } else {
        start = end;
      }
    }
  }

  httplib::detail::SocketStream writer_;
  std::chrono::steady_clock::time_point start_;
  std::string received_;
  /// Number of bytes of `received_` that have been read.
  std::size_t given_ = 0;
};

}  // namespace webkind::command
