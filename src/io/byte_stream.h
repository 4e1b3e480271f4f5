#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "base/files.h"

namespace webkind {

/// The bytes of a plain, gzip or zstd file. Damage throws Error, after all the bytes before it.
class ByteStream {
 public:
  class Decompressor;

  explicit ByteStream(const std::filesystem::path& path);
  ByteStream(const ByteStream&) = delete;
  ByteStream& operator=(const ByteStream&) = delete;
  ~ByteStream();

  /// Returns as soon as there are any bytes; 0 at the end.
  std::size_t read(std::span<char> buffer);
  /// Whether `read` would return without waiting for a pipe's writer.
  [[nodiscard]] bool is_ready() const { return !unread_.empty() || file_.is_ready(); }
  [[nodiscard]] const std::filesystem::path& name() const { return file_.name(); }

 private:
  std::size_t decompress(std::span<char> buffer);

  InputFile file_;
  std::string block_;
  std::span<char> unread_;
  std::unique_ptr<Decompressor> decompressor_;
};

/// A whole file, decompressed, or nothing if that is more than `limit` bytes.
std::optional<std::string> read_file(const std::filesystem::path& path, std::size_t limit);

/// The extension in lower case, looking past a compression suffix: ".csv" for "a.CSV.gz".
std::string content_extension(const std::filesystem::path& path);

}  // namespace webkind
