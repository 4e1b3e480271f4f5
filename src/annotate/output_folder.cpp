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

#include "annotate/file_digest.h"
#include "base/draft_file.h"
#include "base/limits.h"
#include "base/option_names.h"
#include "base/strings.h"
#include "formats/streams/byte_stream.h"

namespace webkind {
namespace {

namespace fs = std::filesystem;

constexpr const char* own_folder = ".webkind";

fs::path made_own_folder(const fs::path& output) {
  std::error_code code;
  create_directories(output / own_folder, code);
  if (code) fail_in(output, code.message());
  return output / own_folder;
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
  return std::ranges::any_of(list_folder(path_),
                             [](const fs::path& shard) { return exists(note_of(shard)); });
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

fs::path OutputFolder::note_of(const fs::path& shard) {
  return shard.parent_path() / own_folder / (shard.filename().string() + ".done");
}

std::optional<AnnotationSummary> OutputFolder::finished(const std::string& name,
                                                        const fs::path& input) const {
  if (!exists(path_ / name)) return std::nullopt;
  std::ifstream note(note_of(path_ / name));
  AnnotationSummary counts{.shards_found_done = 1};
  InputVersion noted;
  note >> noted.stamp.size >> noted.stamp.inode >> noted.stamp.changed_nanoseconds >>
      noted.is_stamp_settled >> noted.digest;
  std::uint64_t shard_bytes = 0;
  if (!(note >> counts.all.documents >> counts.all.words >> counts.errors >> counts.left_out >>
        shard_bytes) ||
      !is_version_of(noted, input))
    fail_in(path_ / name,
            "it is there already, and was not made from " + input.string() + " as that is now");
  if (FileStamp::of(path_ / name).size != shard_bytes)
    fail_in(path_ / name, "it has changed since it was written; delete it to have it made again");
  Tally tally;
  for (std::string model, label;
       note >> std::quoted(model) >> std::quoted(label) >> tally.documents >> tally.words;)
    counts.labels[model][label] = tally;
  return counts;
}

void OutputFolder::write_note(const std::string& name, const InputVersion& input,
                              const AnnotationSummary& counts, std::uint64_t shard_bytes) const {
  // Not every file system has locks, or shares them between machines.
  if (const std::string stored = stored_settings(); stored != settings_) refuse(stored);
  std::ostringstream note;
  note << fmt::format("{} {} {} {:d} {}\n{} {} {} {} {}\n", input.stamp.size, input.stamp.inode,
                      input.stamp.changed_nanoseconds, input.is_stamp_settled, input.digest,
                      counts.all.documents, counts.all.words, counts.errors, counts.left_out,
                      shard_bytes);
  for (const auto& [model, labels] : counts.labels) {
    for (const auto& [label, tally] : labels)
      note << std::quoted(model) << ' ' << std::quoted(label) << ' ' << tally.documents << ' '
           << tally.words << '\n';
  }
  write_atomically(note_of(path_ / name), note.str());
}

}  // namespace webkind
