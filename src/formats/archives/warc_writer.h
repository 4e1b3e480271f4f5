#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "formats/archives/http_message.h"

namespace webkind {

/// Makes the WARC 1.1 records for a file, each in a frame of its own where the name ends in .gz or
/// .zst.
class WarcWriter {
 public:
  explicit WarcWriter(std::filesystem::path path) : path_(std::move(path)) {}

  /// Any thread may call these. `truncation` is empty for a whole body, and else the value of
  /// WARC-Truncated. Addresses lose their credentials, except in the body.
  [[nodiscard]] std::string response_record(std::string_view url, const HttpResponse& response,
                                            std::string_view truncation) const;
  [[nodiscard]] std::string info_record() const;

 private:
  [[nodiscard]] std::string record(std::string_view type, const std::string& fields,
                                   const std::string& block) const;

  std::filesystem::path path_;
};

}  // namespace webkind
