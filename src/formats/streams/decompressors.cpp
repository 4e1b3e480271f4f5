#include "formats/streams/decompressors.h"

#include <brotli/decode.h>
#include <zlib-ng.h>
#include <zstd.h>

#include <algorithm>
#include <new>

namespace webkind {
namespace {

constexpr int with_gzip_header = MAX_WBITS + 16;

template <class Byte>
auto* as_octets(Byte* bytes) {
  return reinterpret_cast<
      std::conditional_t<std::is_const_v<Byte>, const std::uint8_t, std::uint8_t>*>(bytes);
}

void aim(zng_stream& stream, std::string_view input, std::span<char> output) {
  stream.next_in = as_octets(std::span(input).data());
  stream.avail_in = static_cast<std::uint32_t>(input.size());
  stream.next_out = as_octets(output.data());
  stream.avail_out = static_cast<std::uint32_t>(output.size());
}

class Inflater final : public Decompressor {
 public:
  explicit Inflater(int window_bits) {
    if (zng_inflateInit2(&stream_, window_bits) != Z_OK) throw std::bad_alloc();
  }
  ~Inflater() override { zng_inflateEnd(&stream_); }

  Step run(std::string_view input, std::span<char> output) override {
    aim(stream_, input, output);
    const int status = zng_inflate(&stream_, Z_NO_FLUSH);
    if (status != Z_BUF_ERROR) is_between_frames = status == Z_STREAM_END;
    if (status == Z_STREAM_END) {
      zng_inflateReset(&stream_);
    } else if (status != Z_OK && status != Z_BUF_ERROR) {
      damage = zng_zError(status);
    }
    return {input.size() - stream_.avail_in, output.size() - stream_.avail_out};
  }

 private:
  zng_stream stream_{};
};

class Zstd final : public Decompressor {
 public:
  Zstd(std::string_view dictionary, bool allows_long_window) {
    if (allows_long_window) ZSTD_DCtx_setParameter(stream_.get(), ZSTD_d_windowLogMax, 31);
    if (ZSTD_isError(
            ZSTD_DCtx_loadDictionary(stream_.get(), dictionary.data(), dictionary.size())) != 0)
      damage = "its dictionary cannot be read";
  }

  Step run(std::string_view input, std::span<char> output) override {
    ZSTD_inBuffer from{input.data(), input.size(), 0};
    ZSTD_outBuffer to{output.data(), output.size(), 0};
    if (input.empty() && is_between_frames) return {};
    const std::size_t status = ZSTD_decompressStream(stream_.get(), &to, &from);
    if (ZSTD_isError(status) != 0) damage = ZSTD_getErrorName(status);
    if (from.pos + to.pos > 0) is_between_frames = status == 0;
    return {from.pos, to.pos};
  }

 private:
  std::unique_ptr<ZSTD_DStream, decltype(&ZSTD_freeDStream)> stream_{ZSTD_createDStream(),
                                                                     ZSTD_freeDStream};
};

class Brotli final : public Decompressor {
 public:
  Step run(std::string_view input, std::span<char> output) override {
    std::size_t input_left = input.size();
    std::size_t output_left = output.size();
    const std::uint8_t* from = as_octets(std::span(input).data());
    std::uint8_t* to = as_octets(output.data());
    const auto status =
        BrotliDecoderDecompressStream(state_.get(), &input_left, &from, &output_left, &to, nullptr);
    is_between_frames = status == BROTLI_DECODER_RESULT_SUCCESS;
    if (status == BROTLI_DECODER_RESULT_ERROR) damage = "not brotli";
    return {input.size() - input_left, output.size() - output_left};
  }

 private:
  std::unique_ptr<BrotliDecoderState, decltype(&BrotliDecoderDestroyInstance)> state_{
      BrotliDecoderCreateInstance(nullptr, nullptr, nullptr), BrotliDecoderDestroyInstance};
};

}  // namespace

std::string_view magic_of(Compression format) {
  return format == Compression::gzip ? "\x1F\x8B\x08" : "\x28\xB5\x2F\xFD";
}

std::optional<Compression> compression_by_magic(std::string_view bytes) {
  for (const Compression format : {Compression::gzip, Compression::zstd}) {
    if (bytes.starts_with(magic_of(format))) return format;
  }
  return std::nullopt;
}

std::unique_ptr<Decompressor> Decompressor::make(Compression format, std::string_view dictionary,
                                                 bool allows_long_window) {
  if (format == Compression::zstd) return std::make_unique<Zstd>(dictionary, allows_long_window);
  if (format == Compression::brotli) return std::make_unique<Brotli>();
  if (format == Compression::gzip) return std::make_unique<Inflater>(with_gzip_header);
  return std::make_unique<Inflater>(format == Compression::zlib ? MAX_WBITS : -MAX_WBITS);
}

Decompressed decompress(Compression format, std::string_view bytes, std::size_t limit) {
  const auto decompressor = Decompressor::make(format);
  std::string plain;
  std::size_t size = 0;
  bool is_truncated = true;
  while (size <= limit && decompressor->damage == nullptr) {
    if (size == plain.size())
      plain.resize(std::min(std::max(2 * size, (4 * bytes.size()) + 1024), limit + 1));
    const auto [consumed, produced] = decompressor->run(bytes, std::span(plain).subspan(size));
    bytes.remove_prefix(consumed);
    size += produced;
    is_truncated = !decompressor->is_between_frames && (is_truncated || produced > 0);
    if (consumed + produced == 0) break;
  }
  plain.resize(size);
  return {std::move(plain), bytes.empty() && decompressor->is_between_frames, is_truncated};
}

namespace {

/// The specification of .warc.zst asks for a checksum in each frame.
std::string zstd_frame(std::string_view bytes, int level) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, level);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  packed.resize(
      ZSTD_compress2(context.get(), packed.data(), packed.size(), bytes.data(), bytes.size()));
  return packed;
}

}  // namespace

std::string compress_tightly(std::string_view bytes) { return zstd_frame(bytes, 19); }

std::string compress(Compression format, std::string_view bytes) {
  if (format == Compression::zstd) return zstd_frame(bytes, 1);
  std::string packed(zng_compressBound(bytes.size()) + ZSTD_compressBound(0), '\0');
  zng_stream stream{};
  if (zng_deflateInit2(&stream, 3, Z_DEFLATED, with_gzip_header, 8, Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  aim(stream, bytes, packed);
  zng_deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  zng_deflateEnd(&stream);
  return packed;
}

}  // namespace webkind
