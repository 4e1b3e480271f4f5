#pragma once

#include <zlib-ng.h>

#include <atomic>
#include <optional>
#include <string>

#include "service.h"

namespace webkind::command {

/// The body of one request. Its bytes count towards those in flight from when they arrive until it
/// is destroyed, so a client that announces much and sends little holds little.
class RequestBody {
 public:
  /// Throws Refusal for a Content-Encoding other than gzip.
  RequestBody(const ServeOptions& options, std::atomic<std::size_t>& bytes_in_flight,
              const std::string& encoding);
  RequestBody(const RequestBody&) = delete;
  RequestBody& operator=(const RequestBody&) = delete;
  ~RequestBody();

  /// Discards the bytes past a limit, since a client reads no response until it has sent its whole
  /// body.
  void add(std::string_view bytes);

  /// Throws Refusal where the body is too large or damaged, or the server too busy.
  [[nodiscard]] const std::string& text() const;

 private:
  void keep(std::string_view bytes);
  void refuse(int status, const std::string& message);

  const ServeOptions* options_;
  std::atomic<std::size_t>* bytes_in_flight_;
  std::string text_;
  bool is_gzip_;
  zng_stream gzip_{};
  bool is_whole_ = true;
  std::optional<Refusal> refusal_;
};

}  // namespace webkind::command
