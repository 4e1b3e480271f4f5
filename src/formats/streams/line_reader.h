#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "formats/streams/byte_stream.h"

namespace webkind {

struct Line {
  /// The text has no line end, and is cut short if `is_too_long`.
  std::string text;
  /// Lines count from 1.
  std::size_t number = 0;
  bool is_too_long = false;
};

/// A Line whose text lies elsewhere.
struct LineView {
  std::string_view text;
  std::size_t number = 0;
  bool is_too_long = false;
};

/// The lines of a text file, whether they end in LF, CRLF or CR, without byte order marks.
class LineReader {
 public:
  /// A line that is not UTF-8 is read in `encoding`, if that is given. The others stay as they are,
  /// since the same option may be meant for the files that a table names.
  explicit LineReader(const std::filesystem::path& path, std::string_view encoding = {});

  /// Gives the next few bytes as they stand, or nothing at the end. They stay unread until `skip`.
  std::string_view peek() { return has_bytes() ? unread_ : std::string_view(); }
  void skip(std::size_t count) { unread_.remove_prefix(count); }
  /// Gives a piece of the file as UTF-8, where the encoding allows that.
  void decode(std::string& text) const;

  /// `overflow` gets the rest of a line that is too long, in pieces.
  bool next(Line& line, const std::function<void(std::string_view)>& overflow = {});
  /// Gives the next line without a copy, if it lies whole and as UTF-8 in the block that was read
  /// last. Otherwise it takes no line, and `next` must.
  bool next_in_block(LineView& line);
  /// Keeps that block as it is, for as long as the pointer lasts.
  std::shared_ptr<const void> share_block();
  [[nodiscard]] const ByteStream& stream() const { return stream_; }

  /// Makes `line` the next one again.
  void put_back(Line line) { put_back_.push_back(std::move(line)); }
  /// Says whether more input is at hand without waiting for a pipe's writer.
  [[nodiscard]] bool is_ready() const;
  /// Gives the share of the file that has come as lines, where its size is known.
  [[nodiscard]] std::optional<double> fraction_read() const;
  [[nodiscard]] const std::filesystem::path& name() const { return stream_.name(); }

 private:
  bool has_bytes();
  void decode_utf16();
  void skip_hole();
  [[nodiscard]] std::size_t next_line_length() const;

  ByteStream stream_;
  using Block = std::array<char, 64UL * 1024>;
  std::shared_ptr<Block> block_;
  bool is_block_shared_ = false;
  bool has_cr_in_block_ = false;
  std::size_t received_bytes_ = 0;
  std::string_view unread_;
  std::vector<Line> put_back_;
  std::size_t count_ = 0;
  bool follows_cr_ = false;
  std::string charset_;
  /// UTF-16 has to be converted before its lines can be found. The first block tells whether it is.
  std::optional<bool> is_utf16_;
  std::string undecoded_;
  std::string decoded_;
};

}  // namespace webkind
