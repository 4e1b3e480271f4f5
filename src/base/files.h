#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

namespace webkind {

/// Throws Error with the message "FILE: CAUSE".
[[noreturn]] void fail_in(const std::filesystem::path& file, std::string_view cause);
/// Like `fail_in`, with the system's message for the error `code` as the cause.
[[noreturn]] void fail_with_errno(const std::filesystem::path& file, int code);

/// Notices whether an InputFile opens a file, under any of its names, while the watch exists.
class ReadWatch {
 public:
  explicit ReadWatch(const std::filesystem::path& path);
  ReadWatch(const ReadWatch&) = delete;
  ReadWatch& operator=(const ReadWatch&) = delete;
  ~ReadWatch();

  [[nodiscard]] bool was_read() const { return was_read_; }

 private:
  friend class InputFile;
  static void note_read(int descriptor);

  std::uint64_t device_ = 0;
  std::uint64_t inode_ = 0;
  std::atomic<bool> was_read_ = false;
};

/// A file that is open for reading; "-" is standard input.
class InputFile {
 public:
  explicit InputFile(std::filesystem::path path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  /// Returns as soon as there are any bytes; 0 at the end.
  [[nodiscard]] std::size_t read(std::span<char> buffer) const;
  /// Returns false for a pipe, which cannot seek.
  bool seek(std::uint64_t offset);
  /// Says whether `read` would return without waiting for a pipe's writer.
  [[nodiscard]] bool is_ready() const;
  [[nodiscard]] int descriptor() const { return descriptor_; }
  /// Gives the name by which messages call the file.
  [[nodiscard]] const std::filesystem::path& name() const { return name_; }

 private:
  std::filesystem::path name_;
  int descriptor_;
  /// A terminal tells of its end once for each Ctrl-D, and would then wait again.
  mutable bool has_terminal_ended_ = false;
};

/// A copy of a whole file in memory. A mapping would change, or end the process, when the file is
/// overwritten.
class LoadedFile {
 public:
  explicit LoadedFile(const std::filesystem::path& path);
  LoadedFile(const LoadedFile&) = delete;
  LoadedFile& operator=(const LoadedFile&) = delete;
  ~LoadedFile();

  [[nodiscard]] std::string_view bytes() const { return {static_cast<char*>(address_), size_}; }

 private:
  void* address_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

/// Detects changes to a file. All zero if there is no regular file.
struct FileStamp {
  std::uint64_t inode = 0;
  std::uint64_t size = 0;
  std::int64_t changed_nanoseconds = 0;

  static FileStamp of(const std::filesystem::path& path);
  auto operator<=>(const FileStamp&) const = default;
};

/// A file that is written at its end, and made if need be. Only one such writer can have it open.
class AppendedFile {
 public:
  explicit AppendedFile(std::filesystem::path path);
  AppendedFile(const AppendedFile&) = delete;
  AppendedFile& operator=(const AppendedFile&) = delete;
  ~AppendedFile();

  [[nodiscard]] std::uint64_t size() const;
  /// Appends all of `bytes` or, if they do not fit, none.
  void append(std::string_view bytes);
  /// Blocks until the written bytes are on the disk.
  void sync() const;
  /// Gives the bytes from `offset` on, which are fewer than `count` where the file ends.
  [[nodiscard]] std::string read(std::uint64_t offset, std::size_t count) const;

 private:
  std::filesystem::path path_;
  int descriptor_;
};

/// Returns false, with the cause in errno, where not all bytes could be written.
bool write_all(int descriptor, std::string_view bytes);

/// A folder's entries by name, without hidden ones.
std::vector<std::filesystem::path> list_folder(const std::filesystem::path& folder);

/// The value of an environment variable; empty where it is unset.
std::filesystem::path path_in_environment(const char* variable);

/// The folder of the webkind library. Its modules and its models are found from there.
std::filesystem::path library_folder();

}  // namespace webkind
