#pragma once

#include <httplib.h>
#include <poll.h>
#include <sys/eventfd.h>

#include <condition_variable>
#include <mutex>
#include <thread>

namespace webkind::command {

/// httplib's server with a thread for each connection, so that no client waits for another. It
/// counts the connections, and bounds the time that a request may take to arrive.
class ConnectionServer final : public httplib::Server {
 public:
  /// The library would refuse a compressed body, so its Content-Encoding gets this name instead.
  static constexpr const char* body_encoding = "Webkind-Body-Encoding";

  explicit ConnectionServer(std::size_t most_connections) : most_connections_(most_connections) {
    new_task_queue = [] { return std::make_unique<OnListener>().release(); };
  }

  ConnectionServer(const ConnectionServer&) = delete;
  ConnectionServer& operator=(const ConnectionServer&) = delete;
  ~ConnectionServer() override { ::close(closing_); }

  /// Closes the idle connections, and waits for the others. Returns false where some outlast
  /// `grace`.
  bool drain(std::chrono::duration<double> grace) {
    ::eventfd_write(closing_, 1);
    std::unique_lock lock(mutex_);
    return has_closed_.wait_for(lock, grace, [&] { return served_ + refused_ == 0; });
  }

 private:
  static constexpr int idle_milliseconds = 15000;
  static constexpr std::time_t silent_seconds = 10;
  static constexpr std::chrono::milliseconds longest_request{60000};

  /// Hands each socket to `process_and_close_socket` at once.
  struct OnListener final : httplib::TaskQueue {
    bool enqueue(std::function<void()> task) override {
      task();
      return true;
    }
    void shutdown() override {}
  };

  bool process_and_close_socket(socket_t socket) override {
    const std::scoped_lock lock(mutex_);
    const bool is_served = served_ < most_connections_;
    try {
      if (!is_served && refused_ >= most_connections_)
        throw std::system_error(EAGAIN, std::generic_category());
      std::thread([this, socket, is_served] { run(socket, is_served); }).detach();
      ++(is_served ? served_ : refused_);
    } catch (const std::system_error&) {
      refuse(socket);
      ::close(socket);
    }
    return true;
  }

  void run(socket_t socket, bool is_served) {
    if (is_served) {
      while (wait_for_bytes(socket, idle_milliseconds) && answer_one(socket)) {
      }
    } else {
      refuse(socket);
      // Closing on unread bytes would reset the connection before the client has read the answer.
      std::array<char, 16384> unread{};
      for (int reads = 0; reads < 4096 && wait_for_bytes(socket, 1000) &&
                          ::read(socket, unread.data(), unread.size()) > 0;)
        ++reads;
    }
    ::close(socket);
    const std::scoped_lock lock(mutex_);
    --(is_served ? served_ : refused_);
    has_closed_.notify_all();
  }

  static void refuse(socket_t socket) {
    constexpr std::string_view answer =
        "HTTP/1.1 503 Service Unavailable\r\nRetry-After: 1\r\nConnection: close\r\n"
        "Content-Type: application/json\r\nContent-Length: 32\r\n\r\n"
        R"({"error":"too many connections"})";
    ::send(socket, answer.data(), answer.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    ::shutdown(socket, SHUT_WR);
  }

  [[nodiscard]] bool wait_for_bytes(socket_t socket, int milliseconds) const {
    std::array<pollfd, 2> awaited{{{socket, POLLIN, 0}, {closing_, POLLIN, 0}}};
    return ::poll(awaited.data(), awaited.size(), milliseconds) > 0 && awaited[0].revents != 0;
  }

  /// Returns false where the connection is to be closed.
  bool answer_one(socket_t socket) try {
    const auto start = std::chrono::steady_clock::now();
    httplib::detail::SocketStream stream(socket, silent_seconds, 0, silent_seconds, 0,
                                         longest_request.count(), start);
    bool is_closed = false;
    bool has_head = false;
    const auto prepare = [&](httplib::Request& request) {
      has_head = true;
      request.headers.erase(body_encoding);
      request.set_header(body_encoding, request.get_header_value("Content-Encoding"));
      request.headers.erase("Content-Encoding");
    };
    const bool is_last = svr_sock_ == INVALID_SOCKET;
    return process_request(stream, "", 0, "", 0, is_last, is_closed, prepare) && has_head &&
           !is_closed && !is_last && std::chrono::steady_clock::now() - start < longest_request;
  } catch (const std::exception&) {
    return false;
  }

  std::size_t most_connections_;
  int closing_ = ::eventfd(0, EFD_CLOEXEC);
  std::mutex mutex_;
  std::condition_variable has_closed_;
  std::size_t served_ = 0;
  std::size_t refused_ = 0;
};

}  // namespace webkind::command
