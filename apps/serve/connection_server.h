#pragma once

#include <httplib.h>
#include <poll.h>
#include <sys/eventfd.h>

#include <condition_variable>
#include <mutex>
#include <thread>

#include "connection.h"

namespace webkind::command {

/// httplib's server with a thread for each connection, so that no client waits for another. It
/// counts the connections, and bounds the time that a request may take to arrive.
class ConnectionServer final : public httplib::Server {
 public:
  /// The library would refuse a compressed body, so its Content-Encoding gets this name instead.
  static constexpr const char* body_encoding = "Webkind-Body-Encoding";

  /// `before_sending` sees each response last.
  ConnectionServer(std::size_t most_connections, Handler before_sending)
      : most_connections_(most_connections) {
    set_post_routing_handler([last = std::move(before_sending)](const httplib::Request& request,
                                                                httplib::Response& response) {
      last(request, response);
      settle_closing(request, response);
    });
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
  static constexpr std::chrono::seconds longest_linger{10};
  /// Whether the response on this thread's connection has announced that the connection closes.
  static inline thread_local bool is_last_answer = false;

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
      Connection connection(socket);
      while ((connection.is_readable() || wait_for_bytes(socket, idle_milliseconds)) &&
             answer_one(connection)) {
      }
      ::shutdown(socket, SHUT_WR);
    } else {
      refuse(socket);
    }
    // Closing on unread bytes would reset the connection before the client has read the answer.
    const auto end = std::chrono::steady_clock::now() + longest_linger;
    std::array<char, 16384> unread{};
    while (std::chrono::steady_clock::now() < end && wait_for_bytes(socket, 1000) &&
           ::read(socket, unread.data(), unread.size()) > 0) {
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

  /// httplib announces the end of the connection with every error, which would cost pipelined
  /// requests their answers. That is needed only where the start of the next request is in doubt.
  static void settle_closing(const httplib::Request& request, httplib::Response& response) {
    const bool has_head = request.has_header(body_encoding);
    const bool is_body_cut = response.status == 413 && !request.body_consumed_;
    is_last_answer = is_last_answer || !has_head || is_body_cut ||
                     ::strcasecmp(request.get_header_value("Connection").c_str(), "close") == 0;
    response.headers.erase("Connection");
    response.headers.erase("Accept-Ranges");
    if (is_last_answer) response.set_header("Connection", "close");
  }

  /// Returns false where the connection is to be closed.
  bool answer_one(Connection& connection) try {
    bool is_closed = false;
    bool has_head = false;
    const auto prepare = [&](httplib::Request& request) {
      has_head = true;
      request.headers.erase(body_encoding);
      request.set_header(body_encoding, request.get_header_value("Content-Encoding"));
      request.headers.erase("Content-Encoding");
      // httplib would take the next request for the body of one that has none (RFC 9112, 6.3).
      if (!request.has_header("Content-Length") && !request.has_header("Transfer-Encoding"))
        request.set_header("Content-Length", "0");
    };
    is_last_answer = svr_sock_ == INVALID_SOCKET;
    return connection.start_request() &&
           process_request(connection, "", 0, "", 0, is_last_answer, is_closed, prepare) &&
           has_head && !is_closed && !is_last_answer;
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
