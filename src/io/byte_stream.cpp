#include "io/byte_stream.h"

#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <new>
#include <string_view>

#include "base/limits.h"
#include "base/strings.h"

namespace webkind {

class ByteStream::Decompressor {
 public:
  struct Step {
    std::size_t consumed = 0;
    std::size_t produced = 0;
  };

  Decompressor() = default;
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;
  virtual ~Decompressor() = default;

  virtual Step run(std::span<char> input, std::span<char> output) = 0;

  /// Whether the input may end here.
  bool is_between_frames = false;
  const char* damage = nullptr;
};

namespace {

constexpr std::size_t block_bytes = 64 * limits::kibibyte;
constexpr std::string_view gzip_magic = "\x1F\x8B";
constexpr std::string_view zstd_magic = "\x28\xB5\x2F\xFD";

class Gzip final : public ByteStream::Decompressor {
 public:
  Gzip() {
    constexpr int with_gzip_header = 16;
    if (inflateInit2(&stream_, MAX_WBITS + with_gzip_header) != Z_OK) throw std::bad_alloc();
  }
  ~Gzip() override { inflateEnd(&stream_); }

  Step run(std::span<char> input, std::span<char> output) override {
    stream_.next_in = reinterpret_cast<Bytef*>(input.data());
    stream_.avail_in = static_cast<uInt>(input.size());
    stream_.next_out = reinterpret_cast<Bytef*>(output.data());
    stream_.avail_out = static_cast<uInt>(output.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status != Z_BUF_ERROR) is_between_frames = status == Z_STREAM_END;
    if (status == Z_STREAM_END) {
      inflateReset(&stream_);
    } else if (status != Z_OK && status != Z_BUF_ERROR) {
      damage = zError(status);
    }
    return {input.size() - stream_.avail_in, output.size() - stream_.avail_out};
  }

 private:
  z_stream stream_{};
};

class Zstd final : public ByteStream::Decompressor {
 public:
  Step run(std::span<char> input, std::span<char> output) override {
    ZSTD_inBuffer from{input.data(), input.size(), 0};
    ZSTD_outBuffer to{output.data(), output.size(), 0};
    const std::size_t status = ZSTD_decompressStream(stream_.get(), &to, &from);
    if (ZSTD_isError(status) != 0) damage = ZSTD_getErrorName(status);
    if (from.pos + to.pos > 0) is_between_frames = status == 0;
    return {from.pos, to.pos};
  }

 private:
  std::unique_ptr<ZSTD_DStream, decltype(&ZSTD_freeDStream)> stream_{ZSTD_createDStream(),
                                                                     ZSTD_freeDStream};
};

}  // namespace

ByteStream::ByteStream(const std::filesystem::path& path) : file_(path), block_(block_bytes, '\0') {
  std::string_view start;
  const auto may_become = [&](std::string_view magic) {
    return start.size() < magic.size() && magic.starts_with(start);
  };
  while (may_become(gzip_magic) || may_become(zstd_magic)) {
    const std::size_t count = file_.read(std::span(block_).subspan(start.size()));
    if (count == 0) break;
    start = {block_.data(), start.size() + count};
  }
  unread_ = std::span(block_).first(start.size());
  if (start.starts_with(gzip_magic)) decompressor_ = std::make_unique<Gzip>();
  if (start.starts_with(zstd_magic)) decompressor_ = std::make_unique<Zstd>();
}

ByteStream::~ByteStream() = default;

std::size_t ByteStream::read(std::span<char> buffer) {
  if (decompressor_) return decompress(buffer);
  if (unread_.empty()) return file_.read(buffer);
  const std::size_t count = std::min(buffer.size(), unread_.size());
  std::ranges::copy(unread_.first(count), buffer.begin());
  unread_ = unread_.subspan(count);
  return count;
}

std::size_t ByteStream::decompress(std::span<char> buffer) {
  while (decompressor_->damage == nullptr) {
    const auto step = decompressor_->run(unread_, buffer);
    unread_ = unread_.subspan(step.consumed);
    if (step.produced > 0) return step.produced;
    if (!unread_.empty() || decompressor_->damage != nullptr) continue;
    unread_ = std::span(block_).first(file_.read(block_));
    if (!unread_.empty()) continue;
    if (decompressor_->is_between_frames) return 0;
    fail_in(name(), "the compressed data is cut off");
  }
  fail_in(name(), std::string("the compressed data is damaged: ") + decompressor_->damage);
}

std::optional<std::string> read_file(const std::filesystem::path& path, std::size_t limit) {
  ByteStream stream(path);
  std::string bytes;
  std::array<char, block_bytes> block;
  while (const std::size_t count = stream.read(block)) {
    if (bytes.size() + count > limit) return std::nullopt;
    bytes.append(block.data(), count);
  }
  return bytes;
}

std::string content_extension(const std::filesystem::path& path) {
  const std::string last = to_lower(path.extension().string());
  const bool is_compression = last == ".gz" || last == ".zst" || last == ".zstd";
  return is_compression ? to_lower(path.stem().extension().string()) : last;
}

}  // namespace webkind
