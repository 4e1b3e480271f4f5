#include "formats/streams/line_reader.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/option_names.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "web/html/charset.h"

namespace webkind {
namespace {

/// Searches for CR and LF separately, which the C library vectorises, and within a short window, so
/// that a file with only one kind of line end is not searched to its end for the other.
std::size_t line_length(std::string_view bytes) {
  constexpr std::size_t stride = 1024;
  for (std::size_t start = 0; start < bytes.size(); start += stride) {
    const std::string_view part = bytes.substr(start, stride);
    const std::string_view line = part.substr(0, part.find('\n'));
    if (const std::size_t end = std::min(line.find('\r'), line.size()); end < part.size())
      return start + end;
  }
  return bytes.size();
}

std::string why_no_text(std::string_view start) {
  if (start.starts_with("BZh") || start.starts_with("\xFD"
                                                    "7zXZ"))
    return "it is in bzip2 or xz, and only gzip and zstd are read; unpack it into a pipe";
  return with_options(
      "not UTF-8 text; for UTF-16 give `encoding` utf-16, and name a workbook .xlsx");
}

}  // namespace

LineReader::LineReader(const std::filesystem::path& path, std::string_view encoding)
    : stream_(path), charset_(encoding.empty() ? "UTF-8" : require_charset(encoding)) {}

void LineReader::decode(std::string& text) const {
  if (!charset_.starts_with("UTF-") && !is_utf8(text)) text = to_utf8(text, charset_);
}

// A block can end within a code unit or a surrogate pair, and then that waits for the next.
void LineReader::decode_utf16() {
  undecoded_ += unread_;
  std::size_t whole = undecoded_.size() / 2 * 2;
  if (whole >= 2 && (undecoded_[whole - (charset_ == "UTF-16LE" ? 1 : 2)] & 0xFC) == 0xD8)
    whole -= 2;
  unread_ = decoded_ = to_utf8(std::string_view(undecoded_).substr(0, whole), charset_);
  undecoded_.erase(0, whole);
}

bool LineReader::is_ready() const {
  return !put_back_.empty() || !std::ranges::all_of(unread_, is_space) || stream_.is_ready();
}

std::optional<double> LineReader::fraction_read() const {
  const auto received = stream_.fraction_read();
  if (!received || received_bytes_ == 0) return received;
  return *received *
         (1 - (static_cast<double>(unread_.size()) / static_cast<double>(received_bytes_)));
}

bool LineReader::has_bytes() {
  while (unread_.empty()) {
    if (!block_ || std::exchange(is_block_shared_, false))
      block_ = std::make_shared_for_overwrite<Block>();
    unread_ = {block_->data(), stream_.read(*block_)};
    if (unread_.empty()) return false;
    if (!is_utf16_) {
      is_utf16_ = charset_.starts_with("UTF-16") && contains(unread_, {"\0", 1});
      if (*is_utf16_) charset_ = charset_of_bom(unread_).value_or(charset_);
    }
    if (*is_utf16_) decode_utf16();
    received_bytes_ += unread_.size();
    has_cr_in_block_ = contains(unread_, "\r");
  }
  return true;
}

// A log that was truncated under its writer, as by logrotate's copytruncate, starts with zeros.
void LineReader::skip_hole() {
  constexpr std::string_view hole("\0\0\0\0\0\0\0\0", 8);
  if (!has_bytes() || !unread_.starts_with(hole)) return;
  while (has_bytes() && unread_.front() == '\0')
    unread_.remove_prefix(std::min(unread_.find_first_not_of('\0'), unread_.size()));
}

std::size_t LineReader::next_line_length() const {
  return has_cr_in_block_ ? line_length(unread_) : std::min(unread_.find('\n'), unread_.size());
}

bool LineReader::next_in_block(LineView& line) {
  if (count_ == 0 || unread_.empty() || !put_back_.empty() || is_utf16_ == true ||
      !charset_.starts_with("UTF-"))
    return false;
  if (std::exchange(follows_cr_, false) && unread_.front() == '\n') unread_.remove_prefix(1);
  const std::size_t length = next_line_length();
  if (length == unread_.size()) return false;
  line = {unread_.substr(0, length), ++count_};
  follows_cr_ = unread_[length] == '\r';
  unread_.remove_prefix(length + 1);
  if (line.text.starts_with(utf8_bom)) line.text.remove_prefix(utf8_bom.size());
  return true;
}

std::shared_ptr<const void> LineReader::share_block() {
  is_block_shared_ = true;
  return block_;
}

bool LineReader::next(Line& line, const std::function<void(std::string_view)>& overflow) {
  if (!put_back_.empty()) {
    line = std::move(put_back_.back());
    put_back_.pop_back();
    return true;
  }
  if (follows_cr_ && has_bytes() && unread_.front() == '\n') unread_.remove_prefix(1);
  follows_cr_ = false;
  if (count_ == 0) skip_hole();
  if (!has_bytes()) return false;
  if (count_ == 0 && is_binary(unread_)) fail_in(name(), why_no_text(unread_));

  line.text.clear();
  line.number = ++count_;
  line.is_too_long = false;
  while (has_bytes()) {
    const std::size_t length = next_line_length();
    line.is_too_long = line.is_too_long || line.text.size() + length > limits::row_bytes;
    if (!line.is_too_long) line.text += unread_.substr(0, length);
    if (line.is_too_long && overflow) overflow(unread_.substr(0, length));
    unread_.remove_prefix(length);
    if (unread_.empty()) continue;
    follows_cr_ = unread_.front() == '\r';
    unread_.remove_prefix(1);
    break;
  }
  decode(line.text);
  // Files that were joined with cat have marks in their middle too.
  if (line.text.starts_with(utf8_bom)) line.text.erase(0, utf8_bom.size());
  return true;
}

}  // namespace webkind
