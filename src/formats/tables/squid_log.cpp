#include "formats/tables/squid_log.h"

#include <algorithm>
#include <charconv>
#include <ctime>

#include "base/clock.h"
#include "base/limits.h"
#include "base/strings.h"

namespace webkind {
namespace {

using LogFields = std::span<const std::string_view>;

/// Syslog puts at most this many fields before a line.
constexpr std::size_t longest_prefix = 12;

struct Request {
  std::time_t time = 0;
  std::string_view client;
  std::string_view user;
  std::string_view url;
  bool was_denied = false;
};

/// Squid also denies a request in order to ask for a password, which blocks nothing.
bool is_denial(std::string_view squid_status, std::string_view http_status) {
  return contains(squid_status, "_DENIED") && http_status != "407" && http_status != "401";
}

/// Tells "HIER_DIRECT/192.0.2.1" from a part of a name, and from the "TCP_MISS/200" of a next line.
bool is_hierarchy(std::string_view field) {
  const std::string_view code = field.substr(0, field.find('/'));
  const std::string_view peer = field.substr(std::min(code.size() + 1, field.size()));
  return code.size() < field.size() &&
         std::ranges::all_of(
             code, [](char c) { return is_upper(c) || c == '_'; }) &&
         (peer.size() != 3 || !std::ranges::all_of(peer, is_digit));
}

/// Reads: time elapsed client code/status bytes method URL user hierarchy/peer type
std::optional<Request> native_request(LogFields fields) {
  if (fields.size() < 9 || !contains(fields[3], "/")) return std::nullopt;
  std::uint32_t seconds = 0;
  const auto [end, code] = std::from_chars(fields[0].begin(), fields[0].end(), seconds);
  // A time with fewer digits has been cut off.
  if (code != std::errc() || end - fields[0].begin() < 9 || end == fields[0].end() || *end != '.' ||
      !std::all_of(end + 1, fields[0].end(), is_digit))
    return std::nullopt;
  // A user's name may have spaces. Without the field after it, the line may end within the name.
  constexpr std::size_t words_in_name = 4;
  const LogFields after = fields.subspan(8, std::min(fields.size() - 8, words_in_name));
  const auto hierarchy = std::ranges::find_if(after, is_hierarchy);
  if (hierarchy == after.end()) return std::nullopt;
  const std::string_view user = trim({fields[7].begin(), hierarchy->begin()});
  return Request{seconds, fields[2], user, fields[6],
                 is_denial(fields[3], fields[3].substr(fields[3].find('/') + 1))};
}

/// Reads: client ident user [time zone] "method URL version" status bytes, and at the end Squid's
/// code
std::optional<Request> common_request(LogFields fields) {
  if (fields.size() < 9 || !fields[3].starts_with('[') || !fields[5].starts_with('"'))
    return std::nullopt;
  std::tm parts{};
  const std::string time = std::string(fields[3]).append(" ").append(fields[4]);
  if (::strptime(time.c_str(), "[%d/%b/%Y:%T %z]", &parts) == nullptr) return std::nullopt;
  const long offset = parts.tm_gmtoff;
  return Request{::timegm(&parts) - offset, fields[0], fields[2], fields[6],
                 is_denial(fields.back(), fields[8])};
}

std::optional<Request> request_in(std::string_view line) {
  if (line.size() > 2 * limits::url_bytes) return std::nullopt;
  const auto all = split(line, " ");
  for (std::size_t start = 0; start < std::min(all.size(), longest_prefix); ++start) {
    if (const auto request = native_request(LogFields(all).subspan(start))) return request;
    if (const auto request = common_request(LogFields(all).subspan(start))) return request;
  }
  return std::nullopt;
}

class SquidLog final : public LineTable {
 public:
  SquidLog(std::unique_ptr<LineReader> lines, const std::string& url_column)
      : LineTable(std::move(lines)) {
    for (const char* name : {"time", "client", "user", url_column.c_str()}) add_column(name);
  }

  [[nodiscard]] std::vector<std::string> usual_kept_columns() const override {
    return {columns().begin(), columns().end() - 1};
  }

 private:
  std::string parse(Line& line, Row& row) override {
    const auto request = request_in(line.text);
    if (!request) return "not in Squid's native, common or combined log format";
    row.cells = {{utc_time(std::chrono::sys_seconds(std::chrono::seconds(request->time)))},
                 {std::string(request->client)},
                 {std::string(request->user == "-" ? "" : request->user)},
                 {std::string(request->url)}};
    row.was_denied = request->was_denied;
    return {};
  }
};

}  // namespace

std::optional<std::string_view> requested_url(std::string_view line) {
  const auto request = request_in(line);
  return request ? std::optional(request->url) : std::nullopt;
}

std::unique_ptr<Table> open_squid_log(std::unique_ptr<LineReader> lines,
                                      const std::string& url_column) {
  return std::make_unique<SquidLog>(std::move(lines), url_column);
}

}  // namespace webkind
