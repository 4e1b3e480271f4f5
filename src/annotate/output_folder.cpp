#include "annotate/output_folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <fstream>
#include <iomanip>
#include <sstream>
#include <utility>

#include "annotate/counts.h"
#include "annotate/file_digest.h"
#include "base/draft_file.h"
#include "base/limits.h"
#include "base/option_names.h"
#include "base/strings.h"
#include "formats/streams/byte_stream.h"
#include "formats/streams/folder_walk.h"

namespace webkind {
namespace {

namespace fs = std::filesystem;

constexpr const char* own_folder = ".webkind";
/// Within our own folder, this one has the notes of the shards that lie in folders.
constexpr const char* mirrored_notes = "mirror";

fs::path made_own_folder(const fs::path& output) {
  std::error_code code;
  create_directories(output / own_folder, code);
  if (code) fail_in(output, code.message());
  return output / own_folder;
}

std::optional<ShardNote> read_note(const fs::path& path) {
  std::ifstream in(path);
  ShardNote note;
  auto& [input, counts, shard_bytes, text_field] = note;
  in >> input.stamp.size >> input.stamp.inode >> input.stamp.changed_nanoseconds >>
      input.is_stamp_settled >> input.digest >> counts.all.documents >> counts.all.words >>
      counts.errors >> counts.left_out >> shard_bytes >> std::quoted(text_field);
  if (!in) return std::nullopt;
  read_tallies(in, counts);
  return note;
}

/// A copy of the file has another stamp, and is known by its digest.
bool is_version_of(const InputVersion& noted, const fs::path& input) {
  const FileStamp stamp = FileStamp::of(input);
  return stamp.size == noted.stamp.size &&
         ((noted.is_stamp_settled && stamp == noted.stamp) || digest_of(input) == noted.digest);
}

}  // namespace

InputVersion InputVersion::of(const fs::path& path) {
  constexpr std::chrono::seconds coarsest_tick{2};
  const FileStamp stamp = FileStamp::of(path);
  const auto age = std::chrono::system_clock::now().time_since_epoch() -
                   std::chrono::nanoseconds(stamp.changed_nanoseconds);
  return {stamp, age > coarsest_tick};
}

FileLock::FileLock(const fs::path& path)
    : descriptor_(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail_with_errno(path, errno);
}

FileLock::~FileLock() { ::close(descriptor_); }

bool FileLock::take(int operation) const {
  while (::flock(descriptor_, operation) != 0) {
    if (errno != EINTR) return errno != EWOULDBLOCK;
  }
  return true;
}

OutputFolder::OutputFolder(fs::path path, std::string settings)
    : path_(std::move(path)),
      settings_(std::move(settings)),
      at_work_(made_own_folder(path_) / "running.lock") {
  const FileLock starting(path_ / own_folder / "starting.lock");
  std::ignore = starting.take(LOCK_EX);
  if (const std::string earlier = stored_settings(); earlier != settings_) {
    if (!at_work_.take(LOCK_EX | LOCK_NB) || has_shards()) refuse(earlier);
    write_atomically(path_ / own_folder / "settings", settings_);
  }
  std::ignore = at_work_.take(LOCK_SH);
}

std::string OutputFolder::stored_settings() const {
  const fs::path file = path_ / own_folder / "settings";
  return exists(file) ? read_file(file, limits::mebibyte).value_or("") : "";
}

bool OutputFolder::has_shards() const {
  const fs::path notes = path_ / own_folder / mirrored_notes;
  FolderWalk walk(FolderWalk::Links::skipped);
  if (is_folder(notes)) walk.enter(notes);
  while (const auto note = walk.next()) {
    if (exists(path_ / note->lexically_relative(notes).replace_extension())) return true;
  }
  return std::ranges::any_of(list_folder(path_), [&](const fs::path& shard) {
    return exists(note_of(path_, shard.filename()));
  });
}

void OutputFolder::refuse(const std::string& other_settings) const {
  const auto lines = split(other_settings, "\n");
  const auto wanted = split(settings_, "\n");
  const auto [theirs, ours] = std::ranges::mismatch(lines, wanted);
  std::string difference = theirs == lines.end() ? "" : std::string(*theirs);
  if (difference.empty() && ours != wanted.end()) difference = fmt::format("not {}", *ours);
  fail_in(path_, fmt::format("it is in use for the results of other models or options ({}); ",
                             difference) +
                     with_options("choose another `output`"));
}

fs::path OutputFolder::note_of(const fs::path& output, const fs::path& name) {
  return output / own_folder / (name.has_parent_path() ? mirrored_notes : "") /
         (name.string() + ".done");
}

std::optional<ShardNote> OutputFolder::find_note(const fs::path& shard) {
  const fs::path whole = absolute(shard).lexically_normal();
  for (fs::path folder = whole; folder.has_relative_path();) {
    folder = folder.parent_path();
    auto note = read_note(note_of(folder, whole.lexically_relative(folder)));
    if (note && note->shard_bytes == FileStamp::of(shard).size) return note;
  }
  return std::nullopt;
}

std::optional<AnnotationSummary> OutputFolder::finished(const fs::path& name,
                                                        const fs::path& input) const {
  if (!exists(path_ / name)) return std::nullopt;
  auto note = read_note(note_of(path_, name));
  if (!note || !is_version_of(note->input, input))
    fail_in(path_ / name,
            "it is there already, and was not made from " + input.string() + " as that is now");
  if (FileStamp::of(path_ / name).size != note->shard_bytes)
    fail_in(path_ / name, "it has changed since it was written; delete it to have it made again");
  note->counts.shards_found_done = 1;
  return std::move(note->counts);
}

bool OutputFolder::has_shard_of(const fs::path& name, const fs::path& input) const {
  std::error_code ignored;
  const auto note = exists(path_ / name, ignored) ? read_note(note_of(path_, name)) : std::nullopt;
  return note && note->input.stamp.size > 0 && is_version_of(note->input, input);
}

std::unique_ptr<DraftFile> OutputFolder::start(const fs::path& name) const {
  for (const fs::path& file : {path_ / name, note_of(path_, name)}) {
    std::error_code code;
    create_directories(file.parent_path(), code);
    if (code) fail_in(file.parent_path(), code.message());
  }
  return std::make_unique<DraftFile>(path_ / name);
}

void OutputFolder::write_note(const fs::path& name, const ShardNote& note) const {
  // Not every file system has locks, or shares them between machines.
  if (const std::string stored = stored_settings(); stored != settings_) refuse(stored);
  const auto& [input, counts, shard_bytes, text_field] = note;
  std::ostringstream out;
  out << fmt::format("{} {} {} {:d} {}\n{} {} {} {} {}\n", input.stamp.size, input.stamp.inode,
                     input.stamp.changed_nanoseconds, input.is_stamp_settled, input.digest,
                     counts.all.documents, counts.all.words, counts.errors, counts.left_out,
                     shard_bytes)
      << std::quoted(text_field) << '\n';
  write_tallies(out, counts);
  write_atomically(note_of(path_, name), out.str());
}

}  // namespace webkind
