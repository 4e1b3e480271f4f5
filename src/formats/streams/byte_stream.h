#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "base/files.h"
#include "formats/streams/decompressors.h"
#include "formats/streams/gzip_members.h"
#include "webkind/error.h"

namespace webkind {

class DamagedStream : public Error {
 public:
  DamagedStream(const std::filesystem::path& file, const std::string& cause)
      : Error(file.string() + ": " + cause), cause_(file.string().size() + 2) {}

  [[nodiscard]] const char* cause() const { return what() + cause_; }

 private:
  std::size_t cause_;
};

/// The compressed data ends within a frame, and was sound until then.
class TruncatedStream : public DamagedStream {
 public:
  explicit TruncatedStream(const std::filesystem::path& file)
      : DamagedStream(file, "the compressed data is cut off") {}
};

/// The bytes of a plain, gzip or zstd file. Damage throws DamagedStream, after all the bytes before
/// it.
class ByteStream {
 public:
  /// In a compressed file, `start` must be that of a frame.
  explicit ByteStream(const std::filesystem::path& path, std::uint64_t start = 0);

  /// From now on `view` inflates the members of a gzip file ahead, on this many threads.
  void inflate_on(std::size_t threads);

  /// Returns as soon as there are any bytes, and never those of two frames; 0 at the end.
  std::size_t read(std::span<char> buffer);
  /// As `read`, but a member that was inflated ahead is given whole, from where it lies. The bytes
  /// last until the next call.
  std::string_view view(std::span<char> buffer);
  /// Says whether `read` would return without waiting for a pipe's writer.
  [[nodiscard]] bool is_ready() const { return !unread_.empty() || file_.is_ready(); }
  [[nodiscard]] const std::filesystem::path& name() const { return file_.name(); }

  [[nodiscard]] bool is_compressed() const { return decompressor_ != nullptr; }
  /// Where in the file the frame starts that was last read from.
  [[nodiscard]] std::uint64_t frame_offset() const { return frame_offset_; }
  /// Says how far into the file it has read.
  [[nodiscard]] std::uint64_t position() const { return end_ - unread_.size(); }
  /// Returns `position` as a fraction of the file's size, or nothing for a pipe.
  [[nodiscard]] std::optional<double> fraction_read() const;

  /// After damage, goes on at the next frame.
  void skip_damage();

 private:
  /// Reads more behind what is unread, and returns false at the end of the file.
  bool refill();
  bool starts_with(std::string_view magic);
  bool starts_with_skippable_frame();
  void read_dictionary();
  std::string_view decompress(std::span<char> buffer, bool takes_inflated);
  /// Between members, gives the bytes of the next if they have been or can be inflated ahead.
  std::string_view take_inflated();

  InputFile file_;
  std::string block_;
  std::string_view unread_;
  /// The offset in the file of the end of `unread_`.
  std::uint64_t end_;
  std::uint64_t frame_offset_;
  Compression format_ = Compression::gzip;
  std::string dictionary_;
  std::unique_ptr<Decompressor> decompressor_;
  /// Threads that inflate ahead; 0 if nothing is inflated ahead.
  std::size_t threads_ = 0;
  InflatedAhead ahead_;
  /// The member that `view` gave last.
  GzipMember given_;
};

/// A whole file, decompressed, or nothing if that is more than `limit` bytes.
std::optional<std::string> read_file(const std::filesystem::path& path, std::size_t limit);
/// Like the overload above, into `bytes`. After TruncatedStream is thrown, `bytes` holds what came
/// before the cut.
bool read_file(const std::filesystem::path& path, std::size_t limit, std::string& bytes);

/// Says whether the name ends as that of a file in gzip or zstd.
bool has_compression_suffix(const std::filesystem::path& path);

/// The extension in lower case, looking past a compression suffix: ".csv" for "a.CSV.gz".
std::string content_extension(const std::filesystem::path& path);

}  // namespace webkind
