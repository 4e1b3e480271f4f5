#include "base/files.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <mutex>
#include <string>
#include <system_error>

#include "base/huge_pages.h"
#include "webkind/error.h"

namespace webkind {
namespace {

namespace fs = std::filesystem;

std::mutex watches_mutex;
std::vector<ReadWatch*> watches;
/// Spares readers the lock where nothing is watched. A forked child may find it taken for good.
std::atomic<bool> has_watches = false;

int open_for_reading(const fs::path& path) {
  const int descriptor = path == "-" ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY);
  if (descriptor < 0) fail_with_errno(path, errno);
  return descriptor;
}

}  // namespace

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const auto written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

void fail_in(const fs::path& file, std::string_view cause) {
  throw Error(file.string() + ": " + std::string(cause));
}

void fail_with_errno(const fs::path& file, int code) {
  fail_in(file, std::generic_category().message(code));
}

ReadWatch::ReadWatch(const fs::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return;
  device_ = status.st_dev;
  inode_ = status.st_ino;
  const std::scoped_lock lock(watches_mutex);
  watches.push_back(this);
  has_watches = true;
}

ReadWatch::~ReadWatch() {
  const std::scoped_lock lock(watches_mutex);
  std::erase(watches, this);
  has_watches = !watches.empty();
}

void ReadWatch::note_read(int descriptor) {
  struct stat status{};
  if (!has_watches || ::fstat(descriptor, &status) != 0) return;
  const std::scoped_lock lock(watches_mutex);
  for (ReadWatch* watch : watches) {
    if (watch->device_ == status.st_dev && watch->inode_ == status.st_ino) watch->was_read_ = true;
  }
}

InputFile::InputFile(fs::path path) : name_(std::move(path)), descriptor_(open_for_reading(name_)) {
  if (name_ == "-") name_ = "standard input";
  ReadWatch::note_read(descriptor_);
}

InputFile::~InputFile() { ::close(descriptor_); }

std::size_t InputFile::read(std::span<char> buffer) const {
  if (has_terminal_ended_) return 0;
  while (true) {
    const auto count = ::read(descriptor_, buffer.data(), buffer.size());
    has_terminal_ended_ = count == 0 && !buffer.empty() && ::isatty(descriptor_) != 0;
    if (count >= 0) return static_cast<std::size_t>(count);
    if (errno != EINTR) fail_with_errno(name_, errno);
  }
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes what is read next
bool InputFile::seek(std::uint64_t offset) {
  return ::lseek(descriptor_, static_cast<off_t>(offset), SEEK_SET) >= 0;
}

bool InputFile::is_ready() const {
  pollfd request{.fd = descriptor_, .events = POLLIN, .revents = 0};
  return ::poll(&request, 1, 0) != 0;
}

LoadedFile::LoadedFile(const fs::path& path) {
  const InputFile file(path);
  struct stat status{};
  if (::fstat(file.descriptor(), &status) != 0) fail_with_errno(path, errno);
  if (!S_ISREG(status.st_mode)) fail_in(path, "not a regular file");
  const auto size = static_cast<std::size_t>(status.st_size);
  if (size == 0) return;
  // Huge pages are quicker to fill and to read at random. The kernel aligns a whole number of them.
  capacity_ = size < huge_page_bytes / 2
                  ? size
                  : (size + huge_page_bytes - 1) / huge_page_bytes * huge_page_bytes;
  address_ = ::mmap(nullptr, capacity_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (address_ == MAP_FAILED) fail_with_errno(path, errno);
  ::madvise(address_, capacity_, MADV_HUGEPAGE);
  try {
    const std::span room(static_cast<char*>(address_), size);
    while (const std::size_t count = file.read(room.subspan(size_))) size_ += count;
  } catch (const Error&) {
    ::munmap(address_, capacity_);
    throw;
  }
}

LoadedFile::~LoadedFile() {
  if (address_ != nullptr) ::munmap(address_, capacity_);
}

FileStamp FileStamp::of(const fs::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
  return {status.st_ino, static_cast<std::uint64_t>(status.st_size),
          (status.st_ctim.tv_sec * 1000000000) + status.st_ctim.tv_nsec};
}

AppendedFile::AppendedFile(fs::path path)
    : path_(std::move(path)),
      descriptor_(::open(path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail_with_errno(path_, errno);
  if (::flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
  ::close(descriptor_);
  fail_in(path_, "another run is writing to it");
}

AppendedFile::~AppendedFile() { ::close(descriptor_); }

std::uint64_t AppendedFile::size() const {
  return static_cast<std::uint64_t>(::lseek(descriptor_, 0, SEEK_END));
}

void AppendedFile::append(std::string_view bytes) {
  const std::uint64_t before = size();
  if (write_all(descriptor_, bytes)) return;
  const int code = errno;
  std::ignore = ::ftruncate(descriptor_, static_cast<off_t>(before));
  fail_with_errno(path_, code);
}

void AppendedFile::sync() const {
  // A pipe or a device has nothing to sync.
  if (::fdatasync(descriptor_) != 0 && errno != EINVAL) fail_with_errno(path_, errno);
}

std::string AppendedFile::read(std::uint64_t offset, std::size_t count) const {
  std::string bytes(count, '\0');
  const auto size = ::pread(descriptor_, bytes.data(), count, static_cast<off_t>(offset));
  if (size < 0) fail_with_errno(path_, errno);
  bytes.resize(static_cast<std::size_t>(size));
  return bytes;
}

std::vector<fs::path> list_folder(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code code;
  for (fs::directory_iterator entry(folder, code); !code && entry != fs::directory_iterator();
       entry.increment(code)) {
    if (!entry->path().filename().string().starts_with('.')) entries.push_back(entry->path());
  }
  if (code) fail_in(folder, code.message());
  std::ranges::sort(entries);
  return entries;
}

fs::path path_in_environment(const char* variable) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing here changes the environment
  const char* value = std::getenv(variable);
  return value == nullptr ? "" : value;
}

fs::path library_folder() {
  static const char inside_the_library = 0;
  Dl_info symbol{};
  link_map* object = nullptr;
  ::dladdr1(&inside_the_library, &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  // The tests and tools link this code into programs of their own, which have no name here.
  if (*object->l_name == '\0')
    return fs::canonical("/proc/self/exe").parent_path().parent_path() / "lib";
  return fs::canonical(object->l_name).parent_path();
}

}  // namespace webkind
