#include "store/store_claim.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>
#include <thread>

#include "base/files.h"

namespace webkind {
namespace {

using namespace std::chrono_literals;

/// A run that has just been killed takes a moment to let go of its lock.
constexpr int lock_attempts = 20;
constexpr auto time_between_attempts = 25ms;

bool is_file_at(int descriptor, const std::filesystem::path& path) {
  struct stat open{};
  struct stat named{};
  return ::fstat(descriptor, &open) == 0 && ::stat(path.c_str(), &named) == 0 &&
         open.st_ino == named.st_ino;
}

/// Where `value` is not that of the last run, the failures that meet the SQL `condition` are
/// to be tried again.
void reconsider(Store& store, const char* setting, std::string_view value, const char* condition) {
  const Store::Lock database(store);
  const std::int64_t hash = hash_of(value);
  if (database->number("SELECT hash FROM settings WHERE name = ?", setting) == hash) return;
  database->run("REPLACE INTO settings VALUES (?, ?)", setting, hash);
  database->run_script(
      fmt::format("UPDATE pages SET will_retry = 1 WHERE {0};"
                  "UPDATE sites SET will_retry = 1 WHERE {0};"
                  "UPDATE frontier SET state = 'failed' WHERE state IN ('done', 'skipped') AND url "
                  "IN (SELECT url FROM pages WHERE {0})",
                  fmt::format("status = 'error' AND {}", condition))
          .c_str());
}

}  // namespace

StoreClaim::LockFile::LockFile(const std::filesystem::path& store) {
  std::error_code ignored;
  path_ = weakly_canonical(absolute(store), ignored).concat("-lock");
  for (int attempt = 0; attempt < lock_attempts; ++attempt) {
    descriptor_ = ::open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor_ < 0) fail_with_errno(store, errno);
    // A file system without locks is no reason to refuse. The last holder may have removed the file
    // since it was opened.
    const bool is_held = ::flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (!is_held && is_file_at(descriptor_, path_)) return;
    ::close(descriptor_);
    std::this_thread::sleep_for(time_between_attempts);
  }
  fail_in(store, "another run is fetching into it");
}

StoreClaim::LockFile::~LockFile() {
  ::unlink(path_.c_str());
  ::close(descriptor_);
}

StoreClaim::StoreClaim(const std::filesystem::path& path, const FetchOptions& options,
                       std::string_view scope)
    : lock_(path), store_(std::make_shared<Store>(path, true)) {
  store_->begin();
  Store::Lock(*store_)->run_script(
      "CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, hash INTEGER NOT NULL);"
      "CREATE TABLE IF NOT EXISTS pauses (host TEXT PRIMARY KEY, until INTEGER NOT NULL);"
      "CREATE TABLE IF NOT EXISTS sites (name TEXT PRIMARY KEY, visited_at TEXT NOT NULL, "
      "http_status INTEGER, status TEXT NOT NULL, reason TEXT, error TEXT, will_retry INTEGER NOT "
      "NULL) WITHOUT ROWID;"
      "CREATE TABLE IF NOT EXISTS site_pages (site TEXT NOT NULL, position INTEGER NOT NULL, page "
      "INTEGER NOT NULL, PRIMARY KEY (site, position)) WITHOUT ROWID;"
      "DELETE FROM pauses WHERE until < unixepoch()");
  reconsider(*store_, "max_bytes", std::to_string(options.max_bytes), "reason = 'too_large'");
  reconsider(*store_, "user_agent", options.user_agent,
             "(reason = 'robots' OR http_status IN (403, 406, 407))");
  reconsider(*store_, "scope", scope, "reason = 'out_of_scope'");
  // A crawl that is resumed with a browser comes back to the shells that it has met without one.
  if (options.rendering.when != Rendering::never)
    Store::Lock(*store_)->run(
        "UPDATE frontier SET state = 'failed' WHERE state = 'done' AND url IN (SELECT url FROM "
        "pages WHERE (reason = 'script_shell' OR instr(record -> 'warnings', 'script_shell')) AND "
        "record ->> 'rendered' IS NULL)");
  store_->commit();
}

Pauses StoreClaim::pauses() const {
  Pauses pauses{
      .on_pause = [store = store_](const std::string& host, std::chrono::sys_seconds end) {
        Store::Lock(*store)->run("REPLACE INTO pauses VALUES (?, ?)", host,
                                 end.time_since_epoch().count());
      }};
  const Store::Lock database(*store_);
  for (auto rows = database->select("SELECT host, until FROM pauses"); rows.next();)
    pauses.ends.emplace(rows.text(0), std::chrono::seconds(rows.integer(1)));
  return pauses;
}

}  // namespace webkind
