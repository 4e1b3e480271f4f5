#include "formats/streams/byte_stream.h"

#include <sys/stat.h>

#include <algorithm>
#include <cstring>
#include <string_view>

#include "base/limits.h"
#include "base/strings.h"
#include "base/threads.h"

namespace webkind {
namespace {

constexpr std::size_t block_bytes = 64 * limits::kibibyte;
/// Each thread gets about this much of a file to inflate at a time.
constexpr std::size_t ahead_bytes = 512 * limits::kibibyte;
constexpr std::size_t most_inflating_threads = 16;
/// A WARC file in zstd may start with such a frame, which holds the dictionary of the others.
constexpr std::string_view dictionary_magic = "\x5D\x2A\x4D\x18";

}  // namespace

// NOLINTNEXTLINE(misc-no-recursion): once, for the dictionary at the start of the file
ByteStream::ByteStream(const std::filesystem::path& path, std::uint64_t start)
    : file_(path), block_(block_bytes, '\0'), end_(start), frame_offset_(start) {
  if (start > 0) file_.seek(start);
  if (starts_with(dictionary_magic)) read_dictionary();
  if (starts_with(magic_of(Compression::zstd)) || starts_with_skippable_frame()) {
    format_ = Compression::zstd;
    if (start > 0) dictionary_ = ByteStream(path).dictionary_;
  } else if (!starts_with(magic_of(Compression::gzip))) {
    return;
  }
  frame_offset_ = position();
  decompressor_ = Decompressor::make(format_, dictionary_, true);
}

bool ByteStream::refill() {
  const std::size_t kept = unread_.size();
  if (kept > 0) std::memmove(block_.data(), unread_.data(), kept);
  const std::size_t count = file_.read(std::span(block_).subspan(kept));
  unread_ = {block_.data(), kept + count};
  end_ += count;
  return count > 0;
}

bool ByteStream::starts_with(std::string_view magic) {
  while (unread_.size() < magic.size() && magic.starts_with(unread_) && refill()) {
  }
  return unread_.starts_with(magic);
}

bool ByteStream::starts_with_skippable_frame() {
  // Its magic number is any from 0x184D2A50 to 0x184D2A5F (RFC 8878, 3.1.2).
  std::string magic(dictionary_magic);
  for (magic[0] = '\x50'; magic[0] <= '\x5F'; ++magic[0]) {
    if (starts_with(magic)) return true;
  }
  return false;
}

void ByteStream::read_dictionary() {
  const auto take = [&](std::size_t count) {
    std::string bytes(count, '\0');
    for (std::span<char> rest = bytes; !rest.empty();) {
      const std::size_t taken = read(rest);
      if (taken == 0) throw TruncatedStream(name());
      rest = rest.subspan(taken);
    }
    return bytes;
  };
  std::uint32_t size = 0;
  std::memcpy(&size, &take(8)[4], sizeof size);
  if (size > limits::document_bytes) throw DamagedStream(name(), "its dictionary is too large");
  dictionary_ = take(size);
  if (compression_by_magic(dictionary_))
    dictionary_ = webkind::decompress(Compression::zstd, dictionary_, limits::document_bytes).bytes;
}

std::size_t ByteStream::read(std::span<char> buffer) {
  if (decompressor_) return decompress(buffer, false).size();
  if (unread_.empty()) {
    const std::size_t count = file_.read(buffer);
    end_ += count;
    return count;
  }
  const std::size_t count = unread_.copy(buffer.data(), buffer.size());
  unread_.remove_prefix(count);
  return count;
}

std::string_view ByteStream::view(std::span<char> buffer) {
  return decompressor_ ? decompress(buffer, threads_ > 0)
                       : std::string_view(buffer.data(), read(buffer));
}

void ByteStream::inflate_on(std::size_t threads) {
  // A pipe's writer must not be waited for while there are bytes to give.
  if (!is_compressed() || format_ != Compression::gzip || !fraction_read()) return;
  threads_ = std::min(thread_count(threads), most_inflating_threads);
  std::string larger(threads_ * ahead_bytes, '\0');
  const std::size_t kept = unread_.copy(larger.data(), larger.size());
  block_ = std::move(larger);
  unread_ = {block_.data(), kept};
}

std::string_view ByteStream::take_inflated() {
  given_ = {};
  auto& members = ahead_.members;
  while (!members.empty() && members.front().start < position()) members.pop_front();
  if (members.empty() && position() >= ahead_.tried_until) {
    if (2 * unread_.size() < block_.size()) refill();
    ahead_ = inflate_ahead(unread_, position(), threads_);
  }
  if (members.empty() || members.front().start != position()) return {};
  given_ = std::move(members.front());
  members.pop_front();
  unread_.remove_prefix(given_.end - given_.start);
  return {given_.bytes.get(), given_.size};
}

std::string_view ByteStream::decompress(std::span<char> buffer, bool takes_inflated) {
  while (decompressor_->damage == nullptr) {
    if (decompressor_->is_between_frames) {
      // Tapes and block devices pad a file with zeros, and no frame starts with one.
      unread_.remove_prefix(std::min(unread_.find_first_not_of('\0'), unread_.size()));
      frame_offset_ = position();
      if (const auto member = takes_inflated ? take_inflated() : ""; !member.empty()) return member;
    }
    const auto step = decompressor_->run(unread_, buffer);
    unread_.remove_prefix(step.consumed);
    if (step.produced > 0) return {buffer.data(), step.produced};
    if (!unread_.empty() || decompressor_->damage != nullptr || refill()) continue;
    if (decompressor_->is_between_frames) return {};
    throw TruncatedStream(name());
  }
  throw DamagedStream(name(),
                      std::string("the compressed data is damaged: ") + decompressor_->damage);
}

std::optional<double> ByteStream::fraction_read() const {
  struct stat facts{};
  if (::fstat(file_.descriptor(), &facts) != 0 || !S_ISREG(facts.st_mode) || facts.st_size == 0)
    return std::nullopt;
  return std::min(1.0, static_cast<double>(position()) / static_cast<double>(facts.st_size));
}

void ByteStream::skip_damage() {
  const std::string_view magic = magic_of(format_);
  ahead_.members.clear();
  // A damaged frame may have swallowed those after it.
  if (file_.seek(frame_offset_ + 1)) {
    unread_ = {};
    end_ = frame_offset_ + 1;
  } else if (position() == frame_offset_ && !unread_.empty()) {
    unread_.remove_prefix(1);
  }
  while (!contains(unread_, magic)) {
    unread_.remove_prefix(unread_.size() - std::min(unread_.size(), magic.size()));
    if (!refill()) break;
  }
  unread_.remove_prefix(std::min(unread_.find(magic), unread_.size()));
  decompressor_ = Decompressor::make(format_, dictionary_, true);
  decompressor_->is_between_frames = true;
}

std::optional<std::string> read_file(const std::filesystem::path& path, std::size_t limit) {
  std::string bytes;
  return read_file(path, limit, bytes) ? std::optional(std::move(bytes)) : std::nullopt;
}

bool read_file(const std::filesystem::path& path, std::size_t limit, std::string& bytes) {
  std::size_t size = 0;
  try {
    ByteStream stream(path);
    std::error_code code;
    const std::size_t stored = file_size(path, code);
    if (!code && stored > limit) return false;
    bytes.resize(code ? block_bytes : stored + 1);
    while (const std::size_t count = stream.read(std::span(bytes).subspan(size))) {
      size += count;
      if (size > limit) return false;
      if (size == bytes.size()) bytes.resize(std::min(4 * size, limit + 1));
    }
  } catch (const TruncatedStream&) {
    bytes.resize(size);
    throw;
  }
  bytes.resize(size);
  return true;
}

bool has_compression_suffix(const std::filesystem::path& path) {
  const std::string last = to_lower(path.extension().string());
  return last == ".gz" || last == ".zst" || last == ".zstd";
}

std::string content_extension(const std::filesystem::path& path) {
  return to_lower((has_compression_suffix(path) ? path.stem() : path).extension().string());
}

}  // namespace webkind
