#include "annotate/file_digest.h"

#include <unistd.h>
#include <xxhash.h>

#include <array>
#include <cerrno>
#include <memory>

#include "base/limits.h"
#include "formats/streams/folder_walk.h"

namespace webkind {
namespace {

constexpr std::size_t digest_block_bytes = 64 * limits::kibibyte;

std::uint64_t digest_of_file(const std::filesystem::path& path) {
  const FileDigest digest(path);
  return digest.of_blocks(0, digest.blocks());
}

}  // namespace

FileDigest::FileDigest(const std::filesystem::path& path)
    : blocks_((FileStamp::of(path).size + digest_block_bytes - 1) / digest_block_bytes) {
  if (blocks_ > 0) file_.emplace(path);
}

std::uint64_t FileDigest::of_blocks(std::uint64_t begin, std::uint64_t end) const {
  if (!file_) return 0;
  const auto block = std::make_unique_for_overwrite<std::array<char, digest_block_bytes>>();
  std::uint64_t sum = 0;
  for (std::uint64_t index = begin; index < end; ++index) {
    const auto size = ::pread(file_->descriptor(), block->data(), block->size(),
                              static_cast<off_t>(index * digest_block_bytes));
    if (size < 0) fail_with_errno(file_->name(), errno);
    sum += XXH3_64bits_withSeed(block->data(), static_cast<std::size_t>(size), index);
  }
  return sum;
}

std::uint64_t digest_of(const std::filesystem::path& path) {
  if (!is_folder(path)) return digest_of_file(path);
  std::uint64_t sum = 0;
  FolderWalk walk(FolderWalk::Links::followed);
  walk.enter(path);
  while (const auto file = walk.next()) {
    const std::string name = file->lexically_relative(path);
    sum += XXH3_64bits_withSeed(name.data(), name.size(), digest_of_file(*file));
  }
  return sum;
}

}  // namespace webkind
