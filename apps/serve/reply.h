#pragma once

#include <atomic>
#include <string>

#include "service.h"

namespace webkind::command {

/// The JSON body of one answer. A small request can ask for a vast one, so it is refused as soon as
/// it passes its limit. Its bytes count towards those of all replies until it is destroyed.
class Reply {
 public:
  Reply(const ServeOptions& options, std::atomic<std::size_t>& bytes_of_all);
  Reply(const Reply&) = delete;
  Reply& operator=(const Reply&) = delete;
  ~Reply() { *bytes_of_all_ -= counted_bytes_; }

  /// Throws Refusal if adding `bytes` would exceed a limit.
  void require_room(std::size_t bytes) const;
  /// Throws Refusal where the reply grows too large, or the server is too busy.
  void add(const Record& record);
  void finish() { text_ += "]}"; }

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::size_t records() const { return records_; }
  [[nodiscard]] bool is_small() const { return text_.size() <= 64UL * 1024; }

 private:
  std::size_t limit_;
  std::atomic<std::size_t>* bytes_of_all_;
  std::size_t counted_bytes_ = 0;
  std::string text_ = R"({"records":[)";
  std::size_t records_ = 0;
};

}  // namespace webkind::command
