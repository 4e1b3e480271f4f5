#include "store/archive_journal.h"
#include <utility>

#include "base/strings.h"
#include "formats/streams/byte_stream.h"
#include "formats/streams/folder_walk.h"
#include "webkind/error.h"

namespace webkind {
namespace {

/// A killed run may have left only the first bytes of a record, which then do not inflate.
bool starts_like_an_archive(const std::filesystem::path& path) try {
  constexpr std::string_view magic = "WARC/";
  std::string start(magic.size(), '\0');
  start.resize(ByteStream(path).read(start));
  return magic.starts_with(start);
} catch (const Error&) {
  return has_archive_extension(path);
}

}  // namespace

ArchiveJournal::ArchiveJournal(Store& store, const std::filesystem::path& archive)
    : store_(&store), path_(absolute(archive).lexically_normal()), file_(archive) {
  const Store::Lock database(store);
  const bool is_ours = database->number("SELECT 1 FROM archives WHERE path = ?", path_).has_value();
  if (!is_ours && FileStamp::of(archive).size > 0 && !starts_like_an_archive(archive))
    throw UsageError(archive.string() + ": it is no WARC file, so nothing is appended to it");
  // A record holds cookies and passwords, and SQLite would leave a deleted one in its free pages.
  database->run_script("PRAGMA secure_delete = ON");
  database->run_script(
      "CREATE TABLE IF NOT EXISTS archive_journal (path TEXT NOT NULL, offset INTEGER NOT NULL, "
      "record BLOB NOT NULL)");
  for (auto rows = database->select(
           "SELECT offset, record FROM archive_journal WHERE path = ? ORDER BY offset", path_);
       rows.next();) {
    const std::string_view record = rows.text(1);
    const std::string written =
        file_.read(static_cast<std::uint64_t>(rows.integer(0)), record.size());
    if (written.empty() || !record.starts_with(written)) {
      pending_.emplace_back(record);
    } else if (written.size() < record.size()) {
      file_.append(record.substr(written.size()));
    }
  }
}

void ArchiveJournal::write_ahead() {
  const Store::Lock database(*store_);
  database->run("DELETE FROM archive_journal WHERE path = ?", path_);
  std::uint64_t offset = file_.size();
  for (const std::string& record : pending_) {
    database->run("INSERT INTO archive_journal VALUES (?, ?, ?)", path_, offset, Blob{record});
    offset += record.size();
  }
  database->run("REPLACE INTO archives VALUES (?, ?)", path_, offset);
}

void ArchiveJournal::append() {
  if (pending_.empty()) return;
  file_.append(join(std::exchange(pending_, {}), ""));
  file_.sync();
}

}  // namespace webkind
