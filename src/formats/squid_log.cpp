#include "formats/squid_log.h"

#include <charconv>

#include "base/clock.h"
#include "base/strings.h"

namespace webkind {
namespace {

// Places in: time elapsed client code/status bytes method URL user hierarchy/peer type
constexpr std::size_t client_field = 2;
constexpr std::size_t status_field = 3;
constexpr std::size_t url_field = 6;
constexpr std::size_t user_field = 7;

std::optional<std::uint32_t> seconds_of(const std::vector<std::string_view>& fields) {
  if (fields.size() <= user_field || !contains(fields[status_field], "/")) return std::nullopt;
  std::uint32_t seconds = 0;
  const auto [end, code] = std::from_chars(fields[0].begin(), fields[0].end(), seconds);
  return code == std::errc() && end != fields[0].end() && *end == '.' ? std::optional(seconds)
                                                                      : std::nullopt;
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
    const auto fields = split(line.text, " ");
    const auto seconds = seconds_of(fields);
    if (!seconds) return "not in Squid's native log format";
    row.cells = {{utc_time(std::chrono::system_clock::from_time_t(*seconds))},
                 {std::string(fields[client_field])},
                 {std::string(fields[user_field] == "-" ? "" : fields[user_field])},
                 {std::string(fields[url_field])}};
    return {};
  }
};

}  // namespace

bool is_squid_log_line(std::string_view line) { return seconds_of(split(line, " ")).has_value(); }

std::unique_ptr<Table> open_squid_log(std::unique_ptr<LineReader> lines,
                                      const std::string& url_column) {
  return std::make_unique<SquidLog>(std::move(lines), url_column);
}

}  // namespace webkind
