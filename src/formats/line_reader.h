#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "formats/byte_stream.h"

namespace webkind {

struct Line {
  /// The text has no line end, and is cut short if `is_too_long`.
  std::string text;
  /// Lines count from 1.
  std::size_t number = 0;
  bool is_too_long = false;
};

/// The lines of a text file, whether they end in LF, CRLF or CR, without byte order marks.
class LineReader {
 public:
  explicit LineReader(const std::filesystem::path& path);

  bool next(Line& line);
  /// Makes `line` the next one again.
  void put_back(Line line) { put_back_.push_back(std::move(line)); }
  /// Says whether more input is at hand without waiting for a pipe's writer.
  [[nodiscard]] bool is_ready() const;
  [[nodiscard]] const std::filesystem::path& name() const { return stream_.name(); }

 private:
  bool has_bytes();

  ByteStream stream_;
  std::string block_;
  std::string_view unread_;
  std::vector<Line> put_back_;
  std::size_t count_ = 0;
  bool follows_cr_ = false;
};

}  // namespace webkind
