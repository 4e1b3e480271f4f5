#include "store/database.h"

#include <sqlite3.h>

#include "base/files.h"

namespace webkind {

void Database::Close::operator()(sqlite3* connection) const { sqlite3_close(connection); }
void Database::Close::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
void Database::Rows::Reset::operator()(sqlite3_stmt* statement) const { sqlite3_reset(statement); }

Database::Database(std::filesystem::path path, bool is_writable) : path_(std::move(path)) {
  sqlite3* connection = nullptr;
  // A reader writes too, where it may: it has to finish the log that a killed run has left.
  // With a folder in front, no name is one of SQLite's own, such as ":memory:".
  const int status = sqlite3_open_v2(
      ("." / path_).c_str(), &connection,
      SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (is_writable ? SQLITE_OPEN_CREATE : 0),
      nullptr);
  connection_.reset(connection);
  check(status);
  sqlite3_busy_timeout(connection, 5000);
}

void Database::check(int status) const {
  if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE)
    fail_in(path_, sqlite3_errmsg(connection_.get()));
}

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
