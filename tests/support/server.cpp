#include "support/server.h"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <stdexcept>

#include "base/strings.h"

namespace webkind {

std::string response(int status, const std::string& body, const std::string& fields) {
  return fmt::format("HTTP/1.1 {} X\r\n{}Content-Length: {}\r\nConnection: close\r\n\r\n{}", status,
                     fields, body.size(), body);
}

std::string redirect_to(const std::string& location) {
  return response(302, "", "Location: " + location + "\r\n");
}

LoopbackServer::LoopbackServer(Handler handler, const std::string& address)
    : handler_(std::move(handler)), listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in place{.sin_family = AF_INET};
  inet_pton(AF_INET, address.c_str(), &place.sin_addr);
  socklen_t size = sizeof place;
  auto* any = reinterpret_cast<sockaddr*>(&place);
  if (bind(listener_, any, size) != 0 || listen(listener_, 64) != 0 ||
      getsockname(listener_, any, &size) != 0)
    throw std::runtime_error("cannot listen on " + address);
  origin_ = fmt::format("http://{}:{}", address, ntohs(place.sin_port));
  thread_ = std::jthread([this] {
    for (int connection = 0; (connection = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;
         close(connection))
      while (answer(connection)) {
      }
  });
}

LoopbackServer::LoopbackServer(const std::map<std::string, std::string>& responses,
                               const std::string& address)
    : LoopbackServer(
          [responses](const std::string& target) {
            return responses.contains(target) ? responses.at(target) : "";
          },
          address) {}

LoopbackServer::~LoopbackServer() {
  shutdown(listener_, SHUT_RDWR);
  thread_.join();
  close(listener_);
}

bool LoopbackServer::answer(int connection) {
  std::array<char, 8192> buffer{};
  const std::string head(buffer.data(),
                         std::max(read(connection, buffer.data(), buffer.size()), 0L));
  if (!head.starts_with("GET ")) return false;
  const std::string target(split(head, " ").at(1));
  {
    const std::scoped_lock lock(mutex_);
    hits_.push_back({target, head, std::chrono::steady_clock::now()});
  }
  std::string bytes = handler_(target);
  if (bytes.empty()) bytes = response(404, "");
  send(connection, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  return contains(bytes, "\r\nConnection: keep-alive\r\n\r\n");
}

std::vector<LoopbackServer::Hit> LoopbackServer::hits() const {
  const std::scoped_lock lock(mutex_);
  return hits_;
}

Strings LoopbackServer::pages() const {
  Strings targets;
  for (const Hit& hit : hits()) {
    if (hit.target != "/robots.txt" && hit.target != "/sitemap.xml") targets.push_back(hit.target);
  }
  return targets;
}

}  // namespace webkind
