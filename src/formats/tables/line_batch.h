#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "formats/streams/line_reader.h"

namespace webkind {

/// Is true of an empty line, and of the fence around a table that was copied out of Markdown.
bool holds_nothing(std::string_view line);

/// Some lines that hold something, for another thread to parse. Most of them stay in the blocks
/// that the file was read into, which the batch keeps alive.
class LineBatch {
 public:
  /// Gets the start of a line that is too long, and each further piece of it.
  using Overflow = std::function<void(Line& start, std::string_view piece)>;

  /// Reads until it has `most_lines` or `limits::batch_bytes`, a line is too long, or a pipe's
  /// writer would be waited for. Returns false at the end of the file. After an exception it has
  /// the lines before that.
  bool read(LineReader& reader, std::size_t most_lines, const Overflow& overflow = {});
  /// Keeps a text alive for as long as the lines.
  std::string_view keep(std::string text);

  std::vector<LineView> lines;
  std::size_t bytes = 0;

 private:
  std::vector<std::shared_ptr<const void>> owners_;
};

}  // namespace webkind
