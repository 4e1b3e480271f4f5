#include "store/database.h"

#include <fmt/format.h>
#include <sqlite3.h>
#include <unistd.h>

#include "base/files.h"

namespace webkind {

namespace {

bool is_there(const std::string& path) { return ::access(path.c_str(), F_OK) == 0; }

/// A reader of a store in WAL mode makes two files beside it, which a read-only folder forbids.
/// This gives the parameters by which SQLite does without them. They are empty for other folders.
std::string read_only_parameters(const std::filesystem::path& path) {
  std::error_code ignored;
  const std::filesystem::path real = canonical(path, ignored);
  if (real.empty() || ::access(real.parent_path().c_str(), W_OK) == 0) return {};
  if (!is_there(real.string() + "-wal")) return "?mode=ro&immutable=1";
  return is_there(real.string() + "-shm") ? "?mode=ro" : "?mode=ro&vfs=unix-none";
}

/// With a folder in front, no name is one of SQLite's own, such as ":memory:".
std::string uri_of(const std::filesystem::path& path) {
  std::string uri = "file://";
  for (const char c : absolute(path).string())
    uri += c == '/' ? "/" : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  return uri;
}

}  // namespace

void Database::Close::operator()(sqlite3* connection) const { sqlite3_close(connection); }
void Database::Close::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
void Database::Rows::Reset::operator()(sqlite3_stmt* statement) const { sqlite3_reset(statement); }

Database::Database(std::filesystem::path path, bool is_writable) : path_(std::move(path)) {
  sqlite3* connection = nullptr;
  // A reader writes too, where it may: it has to finish the log that a killed run has left.
  const std::string parameters = is_writable ? "" : read_only_parameters(path_);
  const int status = sqlite3_open_v2((uri_of(path_) + parameters).c_str(), &connection,
                                     SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI |
                                         (is_writable ? SQLITE_OPEN_CREATE : 0),
                                     nullptr);
  connection_.reset(connection);
  check(status);
  sqlite3_busy_timeout(connection, 5000);
  // In this mode the index of the log is kept in memory.
  if (parameters.ends_with("unix-none")) run_script("PRAGMA locking_mode = EXCLUSIVE");
}

void Database::check(int status) const {
  if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE)
    fail_in(path_, sqlite3_errmsg(connection_.get()));
}

bool Database::is_in_transaction() const { return sqlite3_get_autocommit(connection_.get()) == 0; }

void Database::run_script(const char* statements) const {
  check(sqlite3_exec(connection_.get(), statements, nullptr, nullptr, nullptr));
}

sqlite3_stmt* Database::prepared(const char* sql) {
  auto& statement = statements_[sql];
  if (!statement) {
    sqlite3_stmt* made = nullptr;
    check(
        sqlite3_prepare_v3(connection_.get(), sql, -1, SQLITE_PREPARE_PERSISTENT, &made, nullptr));
    statement.reset(made);
  }
  return statement.get();
}

bool Database::Rows::next() {
  const int status = sqlite3_step(statement_.get());
  database_->check(status);
  return status == SQLITE_ROW;
}

std::int64_t Database::Rows::integer(int column) const {
  return sqlite3_column_int64(statement_.get(), column);
}
double Database::Rows::real(int column) const {
  return sqlite3_column_double(statement_.get(), column);
}

std::string_view Database::Rows::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

void Database::Rows::bind(std::string_view text) {
  database_->check(sqlite3_bind_text64(statement_.get(), ++bound_, text.empty() ? "" : text.data(),
                                       text.size(), SQLITE_STATIC, SQLITE_UTF8));
}

void Database::Rows::bind(Blob blob) {
  database_->check(sqlite3_bind_blob64(statement_.get(), ++bound_, blob.bytes.data(),
                                       blob.bytes.size(), SQLITE_STATIC));
}

void Database::Rows::bind(std::int64_t number) {
  sqlite3_bind_int64(statement_.get(), ++bound_, number);
}
void Database::Rows::bind(double number) {
  sqlite3_bind_double(statement_.get(), ++bound_, number);
}
void Database::Rows::bind(std::nullopt_t /*null*/) {
  sqlite3_bind_null(statement_.get(), ++bound_);
}

}  // namespace webkind
