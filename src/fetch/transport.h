#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/module.h"
#include "formats/archives/http_message.h"
#include "webkind/options.h"

namespace webkind {

/// One GET request, and what came of it.
struct Transfer {
  std::string url;
  bool allows_private = false;
  /// Whether to skip the body of a response whose declared type is not HTML.
  bool wants_html = false;
  std::size_t most_bytes = 0;
  /// Lines such as "Accept: text/html".
  std::vector<std::string> headers;
  /// Lines of a cookie file. The cookies are sent where they apply, and a redirect adds its own.
  std::vector<std::string> cookies;

  /// The head is in the form of HTTP/1.1 without chunks, whichever version was spoken.
  HttpResponse response;
  /// With `too_large`, the response holds what came before the limit.
  std::optional<Fault> fault;
  /// Why the body is not whole, as WARC-Truncated says it; empty where it is.
  std::string_view truncation;
  /// Says whether it went through a proxy without a tunnel, so that any answer may be the proxy's.
  bool is_relayed = false;
  /// Says whether the same request might do better in a moment.
  bool is_worth_retrying = false;
  std::chrono::seconds retry_after{};
};

/// Runs transfers side by side, on one thread. It follows no redirect and decodes no body.
class Transport {
 public:
  Transport() = default;
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  virtual ~Transport() = default;

  /// `transfer` must stay where it is until `wait` has returned it.
  virtual void start(Transfer& transfer) = 0;
  /// The transfers that have ended. It returns early for those, and for `wake`.
  virtual std::vector<Transfer*> wait(std::chrono::milliseconds longest) = 0;
  /// Any thread may call it, to end a `wait` early.
  virtual void wake() = 0;
};

struct CurlModule {
  static constexpr ModuleName name{"curl", "fetching"};

  std::unique_ptr<Transport> (*make_transport)(const FetchOptions& options);
};

}  // namespace webkind
