#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "base/files.h"
#include "formats/http_message.h"

namespace webkind {

/// Appends WARC 1.1 records to a file, each in a frame of its own where the name ends in .gz or
/// .zst.
class WarcWriter {
 public:
  /// Cuts the file to `kept_bytes`, where that is given: what a killed run wrote past its last
  /// commit.
  WarcWriter(const std::filesystem::path& path, std::optional<std::uint64_t> kept_bytes);

  /// These are the slow half of writing, and any thread may call them.
  [[nodiscard]] std::string response_record(std::string_view url,
                                            const HttpResponse& response) const;
  [[nodiscard]] std::string info_record() const;

  AppendedFile& file() { return file_; }

 private:
  [[nodiscard]] std::string record(std::string_view type, const std::string& fields,
                                   const std::string& block) const;

  std::filesystem::path path_;
  AppendedFile file_;
};

}  // namespace webkind
