#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "formats/archives/http_message.h"
#include "formats/streams/byte_stream.h"

namespace webkind {

/// Where a record starts: the offset in the file of its gzip or zstd frame, and then how many
/// bytes of that frame precede it. Mostly each record has a frame of its own.
struct WarcPosition {
  std::uint64_t offset = 0;
  std::uint64_t skipped = 0;
};

struct WarcRecord {
  WarcPosition position;
  std::string head;
  /// A record past the limit of a document keeps only the start of its block.
  std::string block;
  bool is_too_large = false;
  /// Whether the block lacks its end, by its head's own word or by damage to the file.
  bool is_truncated = false;
  /// Where this is set, there is no record but damage: its offset and cause.
  std::string damage;

  [[nodiscard]] std::string_view field(std::string_view name) const { return field_of(head, name); }
  /// Gives an address without the angle brackets of WARC 1.0's grammar.
  [[nodiscard]] std::string address(std::string_view name = "WARC-Target-URI") const;
  /// The charset that the head states for the payload; empty where it states none.
  [[nodiscard]] std::string charset() const;
  /// Takes the block. A resource comes as if it had been served.
  [[nodiscard]] std::optional<HttpResponse> take_response();
};

/// Reads a WARC, WET or ARC file: plain, gzip or zstd. After damage it goes on at the next record.
class WarcReader {
 public:
  explicit WarcReader(const std::filesystem::path& path, WarcPosition start = {});

  void inflate_on(std::size_t threads) { stream_.inflate_on(threads); }
  [[nodiscard]] std::optional<double> fraction_read() const { return stream_.fraction_read(); }

  bool next(WarcRecord& record);

 private:
  bool fill();
  /// Appends up to `count` bytes to `out`, where that is not null, and says how many there were.
  std::uint64_t take(std::uint64_t count, std::string* out);
  /// Takes a line with its line end, or nothing at the end of the file.
  std::string take_line();
  /// Returns false at the end of the file.
  bool find_start(WarcRecord& record);
  void read_rest(WarcRecord& record);
  /// Returns false where the next record, or the end of the file, comes before `length` bytes have.
  bool read_block(WarcRecord& record, std::uint64_t length);
  /// Puts back the following records that a wrong length made part of this one. Returns false if
  /// there are none.
  bool give_back_swallowed(WarcRecord& record);
  void note_damage(std::uint64_t offset, std::string_view cause);
  [[nodiscard]] WarcPosition position() const;

  ByteStream stream_;
  std::string block_;
  std::string_view unread_;
  /// Where in the file `unread_` ends.
  WarcPosition end_;
  std::string damage_;
  /// True from any damage until the next record starts.
  bool is_lost_ = false;
  bool has_seen_warc_ = false;
  /// After one wrong length, every line of a block is looked at, so that nothing is read twice.
  bool distrusts_lengths_ = false;
  std::string given_back_;
};

/// Says whether the file is named like an archive, or starts like one.
bool is_archive(const std::filesystem::path& path);

}  // namespace webkind
