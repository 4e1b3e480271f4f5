#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "base/files.h"

namespace webkind {

/// Hashes a file's bytes. Its digest is the sum of those of its blocks, so threads can share the
/// work in any order. A pipe has no blocks.
class FileDigest {
 public:
  explicit FileDigest(const std::filesystem::path& path);

  [[nodiscard]] std::uint64_t blocks() const { return blocks_; }
  [[nodiscard]] std::uint64_t of_blocks(std::uint64_t begin, std::uint64_t end) const;

 private:
  std::uint64_t blocks_;
  std::optional<InputFile> file_;
};

/// Gives the digest of a whole file, or of the names and bytes of all files below a folder.
std::uint64_t digest_of(const std::filesystem::path& path);

}  // namespace webkind
