#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/fault.h"
#include "formats/json/json_parser.h"

namespace webkind {

/// A part of a message. It holds an error where the message has no such part.
using JsonPart = simdjson::simdjson_result<simdjson::dom::element>;

/// Gives an empty text for what is no string.
std::string text_in(JsonPart part);

/// Thrown where the browser can do no more for a page.
struct BrowserFailure : std::exception {
  explicit BrowserFailure(Fault cause) : fault(std::move(cause)) {}

  static BrowserFailure crash() {
    return BrowserFailure(Fault::error(reason::unreachable, "the page has crashed the browser"));
  }

  Fault fault;
};

/// A client of the DevTools protocol, whose messages are JSON with a zero byte after each.
class DevTools {
 public:
  /// Takes what the browser says unasked, and bounds every wait.
  class Listener {
   public:
    Listener() = default;
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;
    virtual ~Listener() = default;

    virtual void on_event(std::string_view method, JsonPart parameters) = 0;
    /// Is called many times a second while the client waits, and throws to end that.
    virtual void on_wait() = 0;
  };

  explicit DevTools(int socket) : socket_(socket) {}

  /// Sends a command, and drops its reply. Without a session it is for the browser itself.
  void post(std::string_view method, std::string_view parameters, std::string_view session = {});
  /// Sends a command, and gives the JSON of its reply, which has a `result` or an `error`.
  std::string call(Listener& listener, std::string_view method, std::string_view parameters,
                   std::string_view session = {});
  /// Writes and reads what it can within a moment.
  void exchange(Listener& listener);

 private:
  void write_some();
  void read_some(Listener& listener);

  int socket_;
  std::int64_t last_id_ = 0;
  std::int64_t awaited_id_ = 0;
  std::optional<std::string> reply_;
  std::string unsent_;
  std::size_t sent_bytes_ = 0;
  /// The start of a message.
  std::string received_;
};

}  // namespace webkind
