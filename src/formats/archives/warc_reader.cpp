#include "formats/archives/warc_reader.h"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <utility>

#include "base/limits.h"
#include "base/strings.h"
#include "formats/streams/folder_walk.h"
#include "web/html/charset.h"
#include "webkind/error.h"

namespace webkind {
namespace {

constexpr std::size_t warc_block_bytes = 256 * limits::kibibyte;
constexpr std::size_t head_bytes = 256 * limits::kibibyte;

constexpr std::string_view version_start = "WARC/1.";

/// An ARC record has one line for a head: URL, IP address, a date of 14 digits, and last the
/// length. This gives the head that it would have in a WARC file, or nothing for another line.
std::string head_of_arc_line(std::string_view line) {
  const auto fields = split(line, " ");
  const auto is_number = [](std::string_view field) {
    return std::ranges::all_of(field, is_digit);
  };
  const auto date = std::ranges::find_if(
      fields, [&](auto field) { return field.size() == 14 && is_number(field); });
  if (date - fields.begin() < 2 || fields.end() - date < 3 || !is_number(fields.back()) ||
      !contains(fields[0], ":"))
    return {};
  const std::string_view url = trim({line.begin(), (date - 1)->begin()});
  const auto two = [&](std::size_t start) { return date->substr(start, 2); };
  return fmt::format(
      "WARC/1.0\r\nWARC-Type: {}\r\nWARC-Target-URI: {}\r\nWARC-Date: {}-{}-{}T{}:{}:{}Z\r\n"
      "Content-Type: {}\r\nContent-Length: {}\r\n\r\n",
      url.starts_with("filedesc:") ? "warcinfo" : "response", url, date->substr(0, 4), two(4),
      two(6), two(8), two(10), two(12), *(date + 1), fields.back());
}

bool starts_record(std::string_view line) {
  return line.starts_with("WARC/") && line.size() > 5 && is_digit(line[5]) && line.size() < 16;
}

}  // namespace

std::string WarcRecord::address(std::string_view name) const {
  const std::string_view value = field(name);
  return std::string(
      value.starts_with('<') && value.ends_with('>') ? value.substr(1, value.size() - 2) : value);
}

std::string WarcRecord::charset() const {
  for (const std::string_view name : {"Content-Type", "WARC-Identified-Payload-Type"}) {
    if (auto charset = charset_of_content_type(field(name))) return std::move(*charset);
  }
  return {};
}

std::optional<HttpResponse> WarcRecord::take_response() {
  const std::string_view type = field("WARC-Type");
  if (type != "response" && type != "resource") return std::nullopt;
  std::optional<HttpResponse> response =
      type == "response" && starts_ignoring_case(block, "HTTP/")
          ? HttpResponse::parse(std::move(block))
          : HttpResponse{
                fmt::format("HTTP/1.1 200 OK\r\nContent-Type: {}\r\n\r\n", field("Content-Type")),
                std::move(block)};
  if (!response) return std::nullopt;
  response->is_truncated = is_truncated;
  response->archived_charset = charset();
  return response;
}

WarcReader::WarcReader(const std::filesystem::path& path, WarcPosition start)
    : stream_(path, start.offset), block_(warc_block_bytes, '\0'), end_{start.offset, 0} {
  take(start.skipped, nullptr);
}

WarcPosition WarcReader::position() const {
  const std::uint64_t before = end_.skipped - unread_.size();
  return stream_.is_compressed() ? WarcPosition{end_.offset, before}
                                 : WarcPosition{end_.offset + before, 0};
}

bool WarcReader::fill() {
  if (!unread_.empty()) return true;
  unread_ = stream_.view(block_);
  if (stream_.is_compressed() && stream_.frame_offset() != end_.offset)
    end_ = {stream_.frame_offset(), 0};
  end_.skipped += unread_.size();
  return !unread_.empty();
}

std::uint64_t WarcReader::take(std::uint64_t count, std::string* out) {
  std::uint64_t taken = 0;
  while (taken < count && fill()) {
    const std::string_view part = unread_.substr(0, count - taken);
    if (out != nullptr) out->append(part);
    unread_.remove_prefix(part.size());
    taken += part.size();
  }
  return taken;
}

std::string WarcReader::take_line() {
  std::string line;
  while (!line.ends_with('\n') && line.size() < head_bytes && fill())
    take(std::min(unread_.find('\n'), unread_.size() - 1) + 1, &line);
  return line;
}

void WarcReader::note_damage(std::uint64_t offset, std::string_view cause) {
  if (!std::exchange(is_lost_, true))
    damage_ = fmt::format("{}: damaged at offset {}: {}", stream_.name().string(), offset, cause);
}

bool WarcReader::find_start(WarcRecord& record) {
  while (damage_.empty() && fill()) {
    record.position = position();
    record.head = take_line();
    if (starts_record(record.head)) return has_seen_warc_ = true;
    if (std::string head = has_seen_warc_ ? "" : head_of_arc_line(record.head); !head.empty()) {
      record.head = std::move(head);
      return true;
    }
    if (!trim(record.head).empty())
      note_damage(record.position.offset, "no WARC record starts there");
  }
  return false;
}

void WarcReader::read_rest(WarcRecord& record) {
  is_lost_ = false;
  for (std::string line = has_seen_warc_ ? "-" : "";
       !trim(line).empty() && record.head.size() < head_bytes;)
    record.head += line = take_line();
  const std::string_view digits = field_of(record.head, "Content-Length");
  std::uint64_t length = 0;
  if (std::from_chars(digits.begin(), digits.end(), length).ec != std::errc()) {
    note_damage(record.position.offset, "the record has no Content-Length");
    return;
  }
  record.is_too_large = length > limits::document_bytes + head_bytes;
  // Set in advance, so that the record stays marked if damage throws within the block.
  record.is_truncated = true;
  const bool is_whole = read_block(record, length);
  record.is_truncated = !is_whole || !record.field("WARC-Truncated").empty() ||
                        !record.field("WARC-Segment-Number").empty();
  const bool is_at_end = !fill();
  const std::string_view next = trim(unread_.substr(0, 16)).substr(0, version_start.size() - 2);
  if (is_whole && version_start.starts_with(next)) return;
  // Line ends follow a block. Anything else is more of it, which too small a length has left out.
  if (has_seen_warc_ && !is_at_end && !is_space(unread_.front())) record.is_truncated = true;
  if (give_back_swallowed(record) || (!is_whole && !is_at_end)) {
    record.is_truncated = true;
    distrusts_lengths_ = true;
    record.is_too_large = record.is_too_large && record.block.size() >= limits::document_bytes;
    note_damage(record.position.offset, "the record's length is wrong");
  } else if (!is_whole) {
    note_damage(record.position.offset, "the record is cut off");
  }
}

bool WarcReader::read_block(WarcRecord& record, std::uint64_t length) {
  const bool goes_by_lines = distrusts_lengths_ || record.is_too_large;
  if (!record.is_too_large) record.block.reserve(length);
  bool starts_line = false;
  for (std::uint64_t left = length; left > 0;) {
    if (!fill()) return false;
    const bool starts_frame = stream_.is_compressed() && position().skipped == 0;
    const bool may_end = left < length && (starts_frame || (goes_by_lines && starts_line));
    if (may_end &&
        (has_seen_warc_ ? unread_.starts_with(version_start)
                        : !head_of_arc_line(unread_.substr(0, unread_.find('\n'))).empty()))
      return false;
    const std::size_t end =
        goes_by_lines ? std::min(unread_.find('\n'), unread_.size() - 1) + 1 : unread_.size();
    starts_line = unread_[end - 1] == '\n';
    left -=
        take(std::min<std::uint64_t>(end, left),
             record.block.size() < limits::document_bytes + head_bytes ? &record.block : nullptr);
  }
  return true;
}

bool WarcReader::give_back_swallowed(WarcRecord& record) {
  if (!has_seen_warc_ || distrusts_lengths_ || record.is_too_large) return false;
  const std::size_t line_end = (record.block + std::string(unread_.substr(0, version_start.size())))
                                   .find('\n' + std::string(version_start));
  // The bytes of an earlier frame have no position in this one.
  if (line_end >= record.block.size() ||
      record.block.size() - line_end - 1 > end_.skipped - unread_.size())
    return false;
  unread_ = given_back_ = record.block.substr(line_end + 1).append(unread_);
  record.block.resize(line_end);
  return true;
}

bool WarcReader::next(WarcRecord& record) {
  record = {};
  bool has_start = false;
  while (!has_start && damage_.empty()) {
    try {
      has_start = find_start(record);
      if (!has_start) break;
      read_rest(record);
    } catch (const DamagedStream& damage) {
      note_damage(stream_.frame_offset(), damage.cause());
      stream_.skip_damage();
    }
  }
  // Return the readable part of a record before reporting its damage.
  if (has_start && (damage_.empty() || !record.block.empty())) return true;
  record = {.position = record.position, .damage = std::exchange(damage_, {})};
  return !record.damage.empty();
}

bool is_archive(const std::filesystem::path& path) try {
  if (has_archive_extension(path)) return true;
  std::error_code ignored;
  if (has_html_extension(path) || !is_regular_file(path, ignored)) return false;
  std::array<char, 11> bytes{};
  const std::string_view start(bytes.data(), ByteStream(path).read(bytes));
  return starts_record(start) || start == "filedesc://";
} catch (const Error&) {
  return false;
}

}  // namespace webkind
