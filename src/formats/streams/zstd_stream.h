#pragma once

#include <zstd.h>

#include <memory>
#include <string>

namespace webkind {

/// Compresses a whole file into one frame, since many readers stop after the first.
class ZstdStream {
 public:
  ZstdStream() {
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
  }

  /// Gives the compressed bytes that are ready, and after the last piece all the rest.
  std::string add(std::string_view bytes, bool is_last) {
    std::string packed;
    ZSTD_inBuffer from{bytes.data(), bytes.size(), 0};
    for (std::size_t left = 1; from.pos < from.size || (is_last && left > 0);) {
      packed.resize(packed.size() + ZSTD_CStreamOutSize());
      ZSTD_outBuffer to{packed.data(), packed.size(), packed.size() - ZSTD_CStreamOutSize()};
      left =
          ZSTD_compressStream2(context_.get(), &to, &from, is_last ? ZSTD_e_end : ZSTD_e_continue);
      if (ZSTD_isError(left) != 0) throw std::bad_alloc();
      packed.resize(to.pos);
    }
    return packed;
  }

 private:
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
};

}  // namespace webkind
