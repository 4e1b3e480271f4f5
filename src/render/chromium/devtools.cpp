#include "render/chromium/devtools.h"

#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>

#include "base/limits.h"
#include "base/strings.h"

namespace webkind {
namespace {

constexpr int moment_milliseconds = 10;
/// Escapes make a page's JSON longer than the page.
constexpr std::size_t message_bytes = 3 * limits::document_bytes;

bool would_block() { return errno == EAGAIN || errno == EINTR; }

}  // namespace

std::string text_in(JsonPart part) {
  std::string_view text;
  return part.get(text) == simdjson::SUCCESS ? std::string(text) : std::string();
}

void DevTools::post(std::string_view method, std::string_view parameters,
                    std::string_view session) {
  unsent_ += fmt::format(R"({{"id":{},"method":"{}",)", ++last_id_, method);
  if (!session.empty()) unsent_ += fmt::format(R"("sessionId":"{}",)", session);
  unsent_.append(R"("params":)").append(parameters).append("}") += '\0';
}

std::string DevTools::call(Listener& listener, std::string_view method, std::string_view parameters,
                           std::string_view session) {
  post(method, parameters, session);
  awaited_id_ = last_id_;
  reply_.reset();
  do {
    exchange(listener);
  } while (!reply_);
  return std::move(*reply_);
}

void DevTools::exchange(Listener& listener) {
  listener.on_wait();
  pollfd wanted{.fd = socket_, .events = POLLIN};
  if (!unsent_.empty()) wanted.events |= POLLOUT;
  if (::poll(&wanted, 1, moment_milliseconds) <= 0) return;
  if ((wanted.revents & POLLOUT) != 0) write_some();
  if ((wanted.revents & ~POLLOUT) != 0) read_some(listener);
}

void DevTools::write_some() {
  const ssize_t count = ::send(socket_, unsent_.data() + sent_bytes_, unsent_.size() - sent_bytes_,
                               MSG_DONTWAIT | MSG_NOSIGNAL);
  if (count < 0 && would_block()) return;
  if (count < 0) throw BrowserFailure::crash();
  sent_bytes_ += static_cast<std::size_t>(count);
  if (2 * sent_bytes_ >= unsent_.size()) unsent_.erase(0, std::exchange(sent_bytes_, 0));
}

void DevTools::read_some(Listener& listener) {
  std::array<char, 64 * limits::kibibyte> buffer{};
  const ssize_t count = ::recv(socket_, buffer.data(), buffer.size(), MSG_DONTWAIT);
  if (count < 0 && would_block()) return;
  if (count <= 0) throw BrowserFailure::crash();
  std::string_view rest(buffer.data(), static_cast<std::size_t>(count));
  for (std::size_t end = 0; (end = rest.find('\0')) != npos; rest.remove_prefix(end + 1)) {
    std::string message = std::move(received_.append(rest.substr(0, end)));
    received_.clear();
    const ParsedJson parsed(message);
    if (std::int64_t id = 0; parsed.root()["id"].get(id) != simdjson::SUCCESS) {
      listener.on_event(text_in(parsed.root()["method"]), parsed.root()["params"]);
    } else if (id == awaited_id_) {
      reply_ = std::move(message);
    }
  }
  if (received_.append(rest).size() > message_bytes)
    throw BrowserFailure(Fault::error(reason::too_large, "the page has flooded the browser"));
}

}  // namespace webkind
