#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace webkind {

enum class Compression : std::uint8_t { gzip, zstd, zlib, deflate, brotli };

/// Gives the bytes that each frame of gzip or zstd starts with.
std::string_view magic_of(Compression format);
/// Tells gzip and zstd by the start of `bytes`.
std::optional<Compression> compression_by_magic(std::string_view bytes);

/// Reads one frame after the other. A step never goes past the end of one.
class Decompressor {
 public:
  struct Step {
    std::size_t consumed = 0;
    std::size_t produced = 0;
  };

  /// Only zstd takes a dictionary. A window over 128 MiB is for the user's own files alone, since a
  /// stranger's bytes must not be able to ask for that much memory.
  static std::unique_ptr<Decompressor> make(Compression format, std::string_view dictionary = {},
                                            bool allows_long_window = false);

  Decompressor() = default;
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;
  virtual ~Decompressor() = default;

  virtual Step run(std::string_view input, std::span<char> output) = 0;

  /// Says whether the input may end here.
  bool is_between_frames = false;
  const char* damage = nullptr;
};

struct Decompressed {
  std::string bytes;
  /// Says whether the input was used up, and ended with a frame.
  bool is_whole = false;
  /// Says whether the bytes break off within a frame. Padding after the last frame is no such end.
  bool is_truncated = false;
};

/// As much as can be read. It stops soon after `limit` bytes.
Decompressed decompress(Compression format, std::string_view bytes, std::size_t limit);

/// Makes one frame of gzip or zstd, at a level that is quick.
std::string compress(Compression format, std::string_view bytes);

/// Makes one frame of zstd as small as it gets, which takes seconds for each megabyte.
std::string compress_tightly(std::string_view bytes);

}  // namespace webkind
