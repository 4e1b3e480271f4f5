#include "base/draft_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <string>

#include "base/limits.h"
#include "base/option_names.h"
#include "base/strings.h"
#include "webkind/error.h"

namespace webkind {
namespace {

namespace fs = std::filesystem;

/// Unlike `canonical`, it also follows a link to a file that does not exist yet.
fs::path final_target(const fs::path& name) {
  constexpr int most_links = 40;
  fs::path path = name;
  std::error_code ignored;
  for (int links = 0; is_symlink(path, ignored); ++links) {
    if (links == most_links) fail_with_errno(name, ELOOP);
    path = path.parent_path() / read_symlink(path);
  }
  return weakly_canonical(absolute(path), ignored);
}

[[noreturn]] void refuse_input(const fs::path& target) {
  throw UsageError(target.string() +
                   with_options(": this run reads that file, so it cannot be the `output` too"));
}

/// Nothing writes a store or an archive whole, so such a target was named by mistake.
bool holds_crawl(const fs::path& target) {
  std::string start(16, '\0');
  std::ifstream(target).read(start.data(), std::ssize(start));
  fs::path name = to_lower(target.filename().string());
  if (name.extension() == ".gz" || name.extension() == ".zst") name = name.stem();
  return start.starts_with("SQLite format 3") || start.starts_with("WARC/") ||
         (start.front() != '\0' && (name.extension() == ".warc" || name.extension() == ".wacz"));
}

/// The name is fixed, so that the drafts of killed runs do not pile up.
fs::path draft_beside(const fs::path& target) {
  return target.parent_path() / ('.' + target.filename().string() + ".part");
}

/// Says whether the lock is ours and `path` still names the locked file. Another run may have
/// renamed or removed it between our opening and locking it.
bool lock_draft(int descriptor, const fs::path& path) {
  struct stat locked{};
  struct stat named{};
  // A file system without locks gives another error, and is written all the same.
  return (::flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) &&
         ::fstat(descriptor, &locked) == 0 && ::lstat(path.c_str(), &named) == 0 &&
         locked.st_ino == named.st_ino;
}

/// A draft that was left behind is never used again, since others may have it open for reading.
int create_draft(const fs::path& draft, mode_t mode, const fs::path& name) {
  if (const int stale = ::open(draft.c_str(), O_RDWR | O_NOFOLLOW | O_CLOEXEC); stale >= 0) {
    if (lock_draft(stale, draft)) ::unlink(draft.c_str());
    ::close(stale);
  } else if (errno != ENOENT) {
    ::unlink(draft.c_str());
  }
  const int descriptor = ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (descriptor < 0 && errno != EEXIST) fail_with_errno(name, errno);
  if (descriptor >= 0 && lock_draft(descriptor, draft)) return descriptor;
  if (descriptor >= 0) ::close(descriptor);
  fail_in(name, "another run is writing to it");
}

/// Where the group or the access list cannot be kept, the group loses its rights, so that nobody
/// gains any.
void copy_permissions(const fs::path& from, int to) {
  struct stat old{};
  if (::stat(from.c_str(), &old) != 0) return;
  const bool has_group = ::fchown(to, old.st_uid, old.st_gid) == 0 ||
                         ::fchown(to, static_cast<uid_t>(-1), old.st_gid) == 0;
  constexpr const char* access_list = "system.posix_acl_access";
  std::string list(64 * limits::kibibyte, '\0');
  const auto size = ::getxattr(from.c_str(), access_list, list.data(), list.size());
  // The draft may have inherited a list from its folder.
  ::fremovexattr(to, access_list);
  const bool is_same_group =
      has_group && (size <= 0 || ::fsetxattr(to, access_list, list.data(),
                                             static_cast<std::size_t>(size), 0) == 0);
  ::fchmod(to, old.st_mode & (is_same_group ? 0777U : 0707U));
}

fs::path replaceable_target(const fs::path& name, std::span<const fs::path> inputs) {
  require_replaceable(name, inputs);
  return final_target(name);
}

}  // namespace

void require_replaceable(const fs::path& target, std::span<const fs::path> inputs) {
  std::error_code ignored;
  const auto status = fs::status(target, ignored);
  if (exists(status) && !is_regular_file(status)) fail_in(target, "not a regular file");
  const fs::path resolved = final_target(target);
  for (const fs::path& input : inputs) {
    if (input.empty()) continue;
    // The second test is for a store, which the run may yet have to make.
    if (equivalent(input == "-" ? "/dev/stdin" : input, target, ignored) ||
        weakly_canonical(absolute(input), ignored) == resolved)
      refuse_input(target);
  }
  if (holds_crawl(target))
    throw UsageError(
        target.string() +
        with_options(": it is a database or a web archive, which `output` never replaces"));
  if (::access(resolved.parent_path().c_str(), W_OK) != 0 ||
      (exists(status) && ::access(resolved.c_str(), W_OK) != 0))
    fail_with_errno(target, errno);
}

DraftFile::DraftFile(fs::path target, std::vector<fs::path> inputs)
    : name_(std::move(target)),
      target_(replaceable_target(name_, inputs)),
      draft_(draft_beside(target_)),
      inputs_(std::move(inputs)),
      reads_(target_),
      descriptor_(create_draft(draft_, exists(target_) ? 0600 : 0666, name_)) {
  copy_permissions(target_, descriptor_);
}

DraftFile::~DraftFile() {
  if (!draft_.empty()) ::unlink(draft_.c_str());
  ::close(descriptor_);
}

void DraftFile::append(std::string_view bytes) const {
  if (!write_all(descriptor_, bytes)) fail_with_errno(name_, errno);
}

void DraftFile::publish() {
  if (reads_.was_read()) refuse_input(name_);
  rename_to(target_);
}

fs::path DraftFile::publish_beside(std::string_view infix) {
  std::string name = name_.filename();
  name.insert(std::min(name.find('.', 1), name.size()), infix);
  fs::path path = target_.parent_path() / name;
  require_replaceable(path, inputs_);
  rename_to(path);
  return path;
}

void DraftFile::rename_to(const fs::path& path) {
  if (::fdatasync(descriptor_) != 0 || ::rename(draft_.c_str(), path.c_str()) != 0)
    fail_with_errno(name_, errno);
  draft_.clear();
}

void write_atomically(const fs::path& path, std::string_view bytes) {
  DraftFile draft(path);
  draft.append(bytes);
  draft.publish();
}

}  // namespace webkind
