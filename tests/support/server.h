#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <mutex>
#include <thread>

#include "support/support.h"

namespace webkind {

/// A whole response, with the length of its body.
std::string response(int status, const std::string& body,
                     const std::string& fields = "Content-Type: text/html\r\n");
std::string redirect_to(const std::string& location);

/// Answers one request at a time, on a free port of a loopback address.
class LoopbackServer {
 public:
  struct Hit {
    std::string target;
    std::string head;
    std::chrono::steady_clock::time_point time;
  };

  /// From a request's target to the bytes of its response; for none, it answers 404.
  using Handler = std::function<std::string(const std::string&)>;

  explicit LoopbackServer(Handler handler, const std::string& address = "127.0.0.1");
  explicit LoopbackServer(const std::map<std::string, std::string>& responses,
                          const std::string& address = "127.0.0.1");
  LoopbackServer(const LoopbackServer&) = delete;
  LoopbackServer& operator=(const LoopbackServer&) = delete;
  ~LoopbackServer();

  [[nodiscard]] std::string url(const std::string& target = "/") const { return origin_ + target; }
  [[nodiscard]] std::vector<Hit> hits() const;
  /// Gives the targets of all requests but those for robots.txt and sitemap.xml.
  [[nodiscard]] Strings pages() const;

 private:
  /// Says whether the response has kept the connection alive.
  bool answer(int connection);

  Handler handler_;
  int listener_;
  std::string origin_;
  mutable std::mutex mutex_;
  std::vector<Hit> hits_;
  std::jthread thread_;
};

}  // namespace webkind
