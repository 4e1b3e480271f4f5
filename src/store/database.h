#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace webkind {

struct Blob {
  std::string_view bytes;
};

/// An SQLite file. Every failure throws Error with its name. One thread uses it at a time.
class Database {
 public:
  /// The rows of one statement. What was bound must outlive it.
  class Rows {
   public:
    Rows(const Database& database, sqlite3_stmt* statement)
        : database_(&database), statement_(statement) {}

    bool next();
    [[nodiscard]] std::int64_t integer(int column) const;
    [[nodiscard]] double real(int column) const;
    /// Gives a text or a blob, which lasts until the next row. Null gives an empty one.
    [[nodiscard]] std::string_view text(int column) const;

   private:
    friend class Database;
    struct Reset {
      void operator()(sqlite3_stmt* statement) const;
    };

    void bind(std::string_view text);
    void bind(Blob blob);
    void bind(std::int64_t number);
    void bind(double number);
    void bind(std::nullopt_t null);
    void bind(std::integral auto number) { bind(static_cast<std::int64_t>(number)); }
    template <class Value>
    void bind(const std::optional<Value>& value) {
      value ? bind(*value) : bind(std::nullopt);
    }

    const Database* database_;
    std::unique_ptr<sqlite3_stmt, Reset> statement_;
    int bound_ = 0;
  };

  Database(std::filesystem::path path, bool is_writable);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] bool is_in_transaction() const;
  void run_script(const char* statements) const;

  /// `sql` is a literal, and is prepared only once.
  template <class... Values>
  Rows select(const char* sql, const Values&... values) {
    Rows rows(*this, prepared(sql));
    (rows.bind(values), ...);
    return rows;
  }

  /// The first column of the first row.
  template <class... Values>
  std::optional<std::int64_t> number(const char* sql, const Values&... values) {
    Rows rows = select(sql, values...);
    return rows.next() ? std::optional(rows.integer(0)) : std::nullopt;
  }

  template <class... Values>
  void run(const char* sql, const Values&... values) {
    for (Rows rows = select(sql, values...); rows.next();) {
    }
  }

 private:
  struct Close {
    void operator()(sqlite3* connection) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  sqlite3_stmt* prepared(const char* sql);
  void check(int status) const;

  std::filesystem::path path_;
  std::unique_ptr<sqlite3, Close> connection_;
  std::map<const char*, std::unique_ptr<sqlite3_stmt, Close>> statements_;
};

}  // namespace webkind
