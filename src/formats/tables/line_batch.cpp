#include "formats/tables/line_batch.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/strings.h"

namespace webkind {
namespace {

bool read_copy(LineReader& reader, const LineBatch::Overflow& overflow, Line& copy) {
  return reader.next(copy, [&](std::string_view piece) {
    if (overflow) overflow(copy, piece);
  });
}

}  // namespace

bool holds_nothing(std::string_view line) {
  line = trim(line);
  return line.empty() || (line.starts_with("```") && std::ranges::all_of(line.substr(3), is_lower));
}

bool LineBatch::read(LineReader& reader, std::size_t most_lines, const Overflow& overflow) {
  // Among blank lines, each short line might keep a whole block.
  constexpr std::size_t most_owners = 128;
  lines.reserve(most_lines);
  bool has_block = false;
  while (lines.size() < most_lines && bytes < limits::batch_bytes && owners_.size() < most_owners) {
    LineView line;
    if (reader.next_in_block(line)) {
      if (holds_nothing(line.text)) continue;
      if (!std::exchange(has_block, true)) owners_.push_back(reader.share_block());
    } else {
      if (!lines.empty() && !reader.is_ready()) break;
      has_block = false;
      Line copy;
      if (!read_copy(reader, overflow, copy)) return false;
      if (!copy.is_too_long && holds_nothing(copy.text)) continue;
      line = {keep(std::move(copy.text)), copy.number, copy.is_too_long};
    }
    bytes += line.text.size();
    lines.push_back(line);
    if (line.is_too_long) break;
  }
  return true;
}

std::string_view LineBatch::keep(std::string text) {
  const auto owner = std::make_shared<const std::string>(std::move(text));
  owners_.push_back(owner);
  return *owner;
}

}  // namespace webkind
