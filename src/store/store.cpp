#include "store/store.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>

#include "base/clock.h"
#include "base/files.h"
#include "base/strings.h"
#include "combine/deciding_components.h"
#include "record/record_json.h"
#include "record/schema.h"
#include "web/addresses/credentials.h"
#include "web/content/gaps.h"

namespace webkind {
namespace {

/// The ASCII bytes "wknd".
constexpr std::int64_t application_id = 0x776B6E64;

constexpr const char* schema = R"(
CREATE TABLE pages (
  number INTEGER PRIMARY KEY, hash INTEGER NOT NULL UNIQUE, url TEXT NOT NULL,
  final_hash INTEGER NOT NULL, final_url TEXT NOT NULL, fetched_at TEXT NOT NULL,
  http_status INTEGER, depth INTEGER, status TEXT NOT NULL, reason TEXT, error TEXT,
  will_retry INTEGER NOT NULL, title TEXT, language TEXT, content_hash INTEGER, record TEXT NOT NULL);
CREATE INDEX pages_by_final_hash ON pages (final_hash);
CREATE INDEX pages_by_content ON pages (content_hash);
CREATE TABLE bodies (page INTEGER PRIMARY KEY, charset TEXT, html BLOB NOT NULL);
CREATE TABLE components (
  page INTEGER NOT NULL, position INTEGER NOT NULL, type TEXT NOT NULL, text TEXT NOT NULL,
  weight REAL NOT NULL, src TEXT, caption TEXT, label TEXT, score REAL,
  PRIMARY KEY (page, position)) WITHOUT ROWID;
CREATE TABLE forms (
  page INTEGER NOT NULL, form_index INTEGER NOT NULL, method TEXT NOT NULL, action TEXT NOT NULL,
  record TEXT NOT NULL, PRIMARY KEY (page, form_index));
CREATE TABLE predictions (
  page INTEGER NOT NULL, form_index INTEGER, model TEXT NOT NULL, label TEXT NOT NULL,
  score REAL NOT NULL, sure INTEGER NOT NULL);
CREATE INDEX predictions_by_page ON predictions (page);
CREATE TABLE images (hash INTEGER NOT NULL UNIQUE, url TEXT NOT NULL, bytes BLOB);
CREATE TABLE frontier (
  number INTEGER PRIMARY KEY, hash INTEGER NOT NULL UNIQUE, url TEXT NOT NULL, host TEXT NOT NULL,
  kind TEXT NOT NULL, state TEXT NOT NULL, depth INTEGER NOT NULL, priority REAL NOT NULL,
  repeats INTEGER NOT NULL);
CREATE INDEX frontier_queue ON frontier (host, priority DESC, number) WHERE state = 'waiting';
CREATE TABLE archives (path TEXT PRIMARY KEY, bytes INTEGER NOT NULL);
)";

std::optional<std::string_view> or_null(std::string_view text) {
  return text.empty() ? std::nullopt : std::optional(text);
}

double rounded(float score) { return std::round(score * 1e4) / 1e4; }

std::string json_of(const Record& record) {
  std::string json;
  append_json(json, record);
  return json;
}

/// When a stored page is read again, only this record shows that it was truncated, drawn or a
/// shell.
Record stored_record(const Visit& visit) {
  Record record = with_deciding_components(visit.record, visit.parts.components);
  record.warnings = visit.record.warnings;
  record.is_rendered = visit.is_rendered;
  if (visit.is_truncated && !is_among("truncated", record.warnings))
    record.warnings.emplace_back("truncated");
  if (visit.is_shell && record.reason != reason::script_shell)
    record.warnings.emplace_back(gap::script_shell);
  return record;
}

/// A fault's reason is a view, which must not point into a row.
std::string_view lasting_reason(std::string_view stored) {
  for (const std::string_view known :
       {reason::robots, reason::timeout, reason::http_error, reason::too_large, reason::not_html,
        reason::private_address, reason::bad_redirect, reason::out_of_scope, reason::duplicate}) {
    if (stored == known) return known;
  }
  return reason::unreachable;
}

/// Says whether the visit failed where the stored page did not. Only a 404 or 410 says that the
/// page itself is gone.
bool is_worse_than(std::int64_t page, const Visit& visit, Database& database) {
  const FetchReport& fetched = visit.fetched;
  const bool is_gone =
      !fetched.is_passing_failure && (fetched.http_status == 404 || fetched.http_status == 410);
  // A page that failed is still ok where the user has labelled it.
  const bool has_failed = visit.record.status == Status::error || !visit.record.error.empty();
  // A drawing that a limit has cut short still shows more than the page before its scripts ran.
  const bool is_first_drawing =
      visit.is_rendered &&
      database.number("SELECT record ->> 'rendered' IS NULL FROM pages WHERE number = ?", page) ==
          1;
  const bool is_failure =
      (visit.is_truncated && !is_first_drawing) || (has_failed && !visit.content_hash && !is_gone);
  return (is_failure && database.number("SELECT 1 FROM bodies WHERE page = ?", page)) ||
         (reason::is_stand_in(visit.record.reason) &&
          database.number("SELECT status = 'ok' FROM pages WHERE number = ?", page) == 1);
}

}  // namespace

Store::Store(const std::filesystem::path& path, bool is_writable) : database_(path, is_writable) {
  if (is_writable && database_.number("SELECT count(*) FROM sqlite_schema") == 0) {
    database_.run_script(fmt::format("PRAGMA page_size = 8192; BEGIN IMMEDIATE; {} PRAGMA "
                                     "application_id = {}; PRAGMA user_version = {}; COMMIT",
                                     schema, application_id, store_format_version)
                             .c_str());
  }
  if (database_.number("PRAGMA application_id") != application_id)
    fail_in(path, "not a webkind store");
  if (const auto version = database_.number("PRAGMA user_version").value_or(0);
      version > store_format_version) {
    fail_in(path, fmt::format("the store has format version {}, and this webkind reads up to "
                              "version {}; upgrade webkind",
                              version, store_format_version));
  }
  if (is_writable)
    database_.run_script(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 8000; "
        "PRAGMA cache_size = -8000");
}

void Store::begin() { Lock(*this)->run("BEGIN IMMEDIATE"); }
void Store::commit() { Lock(*this)->run("COMMIT"); }

void Store::save_predictions(std::int64_t page, const Record& record) {
  for (const Prediction& prediction : record.predictions) {
    database_.run("INSERT INTO predictions VALUES (?, ?, ?, ?, ?, ?)", page, record.form_index,
                  prediction.model->name, prediction.label, rounded(prediction.score),
                  prediction.sure);
  }
}

void Store::save(const Visit& visit) {
  const Lock database(*this);
  const Record& record = visit.record;
  const auto& [components, keywords, images, forms, site] = visit.parts;
  const auto& [address, http_status, is_passing_failure, depth] = visit.fetched;
  const std::string url = address.text() + visit.fragment;
  const std::int64_t hash = hash_of(url);
  if (visit.content_hash) claimed_.erase(*visit.content_hash);
  const auto earlier = database->number("SELECT number FROM pages WHERE hash = ?", hash);
  if (earlier && is_worse_than(*earlier, visit, database_)) return;
  for (const char* sql :
       {"DELETE FROM bodies WHERE page = ?", "DELETE FROM components WHERE page = ?",
        "DELETE FROM forms WHERE page = ?", "DELETE FROM predictions WHERE page = ?"}) {
    if (earlier) database->run(sql, earlier);
  }
  const auto title = std::ranges::find(components, ComponentType::title, &Component::type);
  const std::int64_t page =
      database
          ->number(
              "REPLACE INTO pages VALUES (?, ?, ?, ?, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, "
              "?) "
              "RETURNING number",
              earlier, hash, without_credentials(url), hash_of(visit.final_url + visit.fragment),
              without_credentials(visit.final_url), utc_now(), http_status, depth,
              name_of(record.status), or_null(record.reason), or_null(record.error),
              is_passing_failure || record.reason == reason::bot_wall,
              or_null(title == components.end() ? std::string_view() : title->text),
              or_null(record.language), visit.content_hash, json_of(stored_record(visit)))
          .value_or(0);
  if (visit.content_hash)
    database->run("INSERT INTO bodies VALUES (?, ?, ?)", page, or_null(visit.charset),
                  Blob{visit.packed_html});
  save_predictions(page, record);
  save_images(images);

  const char* add_component = "INSERT INTO components VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)";
  std::size_t position = 0;
  for (const Component& component : components) {
    const Prediction* said =
        component.predictions.empty() ? nullptr : &component.predictions.back();
    database->run(add_component, page, position++, name_of(component.type), component.text,
                  rounded(component.weight), or_null(component.source), or_null(component.caption),
                  or_null(said == nullptr ? std::string_view() : said->label),
                  said == nullptr ? std::nullopt : std::optional(rounded(said->score)));
  }
  if (!keywords.empty())
    database->run(add_component, page, position, "keywords", keywords, 1.0, std::nullopt,
                  std::nullopt, std::nullopt, std::nullopt);
  for (const Record& form : forms) {
    if (!form.form) continue;
    database->run("INSERT INTO forms VALUES (?, ?, ?, ?, ?)", page, form.form_index,
                  form.form->method, form.form->action, json_of(form));
    save_predictions(page, form);
  }
}

void Store::save_images(const std::vector<ImageFile>& images) {
  for (const auto& [address, bytes] : images)
    Lock(*this)->run("INSERT OR IGNORE INTO images VALUES (?, ?, ?)", hash_of(address),
                     without_credentials(address.text()), Blob{bytes});
}

std::optional<std::int64_t> Store::find(const Url& address, bool with_passing_failures,
                                        std::string_view fragment) {
  return Lock(*this)->number(
      "SELECT number FROM pages WHERE (hash = ?1 OR final_hash = ?1) AND will_retry <= ?2 "
      "ORDER BY content_hash IS NULL, hash <> ?1",
      hash_of(address.text() + std::string(fragment)), with_passing_failures);
}

std::optional<std::pair<std::int64_t, std::string>> Store::page_after(std::int64_t number) {
  const Lock database(*this);
  auto rows =
      database->select("SELECT number, url FROM pages WHERE number > ? ORDER BY number", number);
  if (!rows.next()) return std::nullopt;
  return std::pair(rows.integer(0), std::string(rows.text(1)));
}

WebPage Store::load(std::int64_t number) {
  const Lock database(*this);
  auto rows = database->select(
      "SELECT html, charset, final_url, status, reason, error, iif(instr(record, 'truncated'), "
      "instr(record -> 'warnings', 'truncated'), 0), iif(instr(record, 'rendered'), "
      "record ->> 'rendered', 0) FROM pages LEFT JOIN bodies ON page = number WHERE number = ?",
      number);
  if (!rows.next()) fail_in(path(), "a page has gone from the store");
  if (rows.text(0).empty())
    return {Fault{rows.text(3) == "empty" ? Status::empty : Status::error,
                  lasting_reason(rows.text(4)), std::string(rows.text(5))}};
  return {.body = CompressedPage{{std::string(rows.text(0)), std::string(rows.text(1)),
                                  rows.integer(6) > 0},
                                 fmt::format("{}: page {}", path().string(), number)},
          .final_url = std::string(rows.text(2)),
          .is_rendered = rows.integer(7) > 0};
}

std::optional<std::string> Store::load_image(const Url& address) {
  const Lock database(*this);
  auto rows = database->select("SELECT bytes FROM images WHERE hash = ?", hash_of(address));
  return rows.next() ? std::optional<std::string>(rows.text(0)) : std::nullopt;
}

bool Store::claim_content(std::int64_t content_hash, const Url& address) {
  const Lock database(*this);
  return !database->number("SELECT 1 FROM pages WHERE content_hash = ? AND hash <> ?", content_hash,
                           hash_of(address)) &&
         claimed_.insert(content_hash).second;
}

void Store::for_each_record(const std::function<void(std::string_view)>& take) {
  const Lock database(*this);
  for (auto rows = database->select("SELECT record FROM pages UNION ALL SELECT record FROM forms");
       rows.next();)
    take(rows.text(0));
}

bool is_store(const std::filesystem::path& path) {
  std::error_code ignored;
  std::array<char, 15> start{};
  return is_regular_file(path, ignored) && std::ifstream(path).read(start.data(), start.size()) &&
         std::string_view(start.data(), start.size()) == "SQLite format 3";
}

}  // namespace webkind
