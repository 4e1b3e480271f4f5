#include "formats/line_reader.h"

#include <algorithm>

#include "base/limits.h"
#include "base/strings.h"
#include "base/utf8.h"

namespace webkind {
namespace {

bool is_line_end(char c) { return c == '\n' || c == '\r'; }

}  // namespace

LineReader::LineReader(const std::filesystem::path& path)
    : stream_(path), block_(64 * limits::kibibyte, '\0') {}

bool LineReader::is_ready() const {
  return !put_back_.empty() || !std::ranges::all_of(unread_, is_space) || stream_.is_ready();
}

bool LineReader::has_bytes() {
  if (unread_.empty()) unread_ = {block_.data(), stream_.read(block_)};
  return !unread_.empty();
}

bool LineReader::next(Line& line) {
  if (!put_back_.empty()) {
    line = std::move(put_back_.back());
    put_back_.pop_back();
    return true;
  }
  if (follows_cr_ && has_bytes() && unread_.front() == '\n') unread_.remove_prefix(1);
  follows_cr_ = false;
  if (!has_bytes()) return false;
  if (count_ == 0 && is_binary(unread_)) {
    fail_in(name(), "not UTF-8 text (is it UTF-16, or a workbook?); save it as UTF-8");
  }

  line.text.clear();
  line.number = ++count_;
  line.is_too_long = false;
  while (has_bytes()) {
    const auto length =
        static_cast<std::size_t>(std::ranges::find_if(unread_, is_line_end) - unread_.begin());
    line.is_too_long = line.is_too_long || line.text.size() + length > limits::row_bytes;
    if (!line.is_too_long) line.text += unread_.substr(0, length);
    unread_.remove_prefix(length);
    if (unread_.empty()) continue;
    follows_cr_ = unread_.front() == '\r';
    unread_.remove_prefix(1);
    break;
  }
  // Files that were joined with cat have marks in their middle too.
  if (line.text.starts_with(utf8_bom)) line.text.erase(0, utf8_bom.size());
  return true;
}

}  // namespace webkind
