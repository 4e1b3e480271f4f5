#include "web/forms/control_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>

#include "base/strings.h"

namespace webkind {
namespace {

/// Reads a valid floating-point number (HTML, section 2.3.4.3).
std::optional<double> html_number(std::string_view text) {
  const std::size_t point = text.find('.');
  if (text.empty() || !is_digit(text.back()) || (point != npos && !is_digit(text[point + 1])))
    return std::nullopt;
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::string range_value(const ElementTag& tag) {
  const double least = html_number(tag["min"]).value_or(0);
  const double most = std::max(least, html_number(tag["max"]).value_or(100));
  const auto given = html_number(tag["value"]);
  double value = std::clamp(given.value_or(least + ((most - least) / 2)), least, most);
  if (!equal_ignoring_case(tag["step"], "any")) {
    const double written_step = html_number(tag["step"]).value_or(1);
    const double step = written_step > 0 ? written_step : 1;
    const double base = html_number(tag["min"]).value_or(given.value_or(0));
    // Browsers reckon in decimals, where 0.35 is halfway between two steps of 0.1.
    constexpr double slack = 1e-9;
    double stepped = base + (std::floor(((value - base) / step) + 0.5 + slack) * step);
    if (stepped > most + (slack * step)) stepped -= step;
    if (stepped < least - (slack * step)) stepped += step;
    if (stepped <= most + (slack * step)) value = std::abs(stepped) < slack * step ? 0 : stepped;
  }
  return fmt::format("{:.14g}", value);
}

/// In `shape`, "0" stands for any digit.
bool has_shape(std::string_view text, std::string_view shape) {
  return std::ranges::equal(
      text, shape, [](char c, char wanted) { return wanted == '0' ? is_digit(c) : c == wanted; });
}

unsigned digits_at(std::string_view text, std::size_t start, std::size_t count = 2) {
  unsigned number = 0;
  for (const char c : text.substr(start, count)) number = (number * 10) + (c - '0');
  return number;
}

std::chrono::year year_in(std::string_view text) {
  return std::chrono::year(static_cast<int>(digits_at(text, 0, 4)));
}

bool is_html_date(std::string_view text) {
  return has_shape(text, "0000-00-00") && !text.starts_with("0000") &&
         (year_in(text) / std::chrono::month(digits_at(text, 5)) /
          std::chrono::day(digits_at(text, 8)))
             .ok();
}

bool is_html_week(std::string_view text) {
  if (!has_shape(text, "0000-W00") || text.starts_with("0000")) return false;
  // A year has as many weeks as Thursdays.
  const auto thursday = std::chrono::sys_days(year_in(text) / 1 / std::chrono::Thursday[1]) +
                        std::chrono::weeks(static_cast<int>(digits_at(text, 6)) - 1);
  return std::chrono::year_month_day(thursday).year() == year_in(text);
}

bool is_html_time(std::string_view text) {
  constexpr std::string_view longest = "00:00:00.000";
  return (text.size() == 5 || text.size() == 8 || text.size() > 9) &&
         has_shape(text, longest.substr(0, text.size())) && digits_at(text, 0) < 24 &&
         digits_at(text, 3) < 60 && (text.size() == 5 || digits_at(text, 6) < 60);
}

/// Gives it with a "T" and with the shortest time, or nothing for what is no date and time.
std::string normalised_date_and_time(std::string text) {
  constexpr std::size_t date_size = 10;
  if (text.size() <= date_size || (text[date_size] != 'T' && text[date_size] != ' ') ||
      !is_html_date(text.substr(0, date_size)) || !is_html_time(text.substr(date_size + 1)))
    return {};
  text[date_size] = 'T';
  while (contains(text, ".") && (text.ends_with('0') || text.ends_with('.'))) text.pop_back();
  if (text.size() == date_size + 9 && text.ends_with(":00")) text.resize(date_size + 6);
  return text;
}

std::optional<std::string> colour_value(std::string_view text) {
  if (text.empty()) return "#000000";
  std::string lower = to_lower(text);
  if (lower.size() == 7 && lower[0] == '#' &&
      lower.find_first_not_of("0123456789abcdef", 1) == npos)
    return lower;
  return std::nullopt;
}

bool is_valid_for(std::string_view type, const std::string& value) {
  if (type == "number") return html_number(value).has_value();
  if (type == "date") return is_html_date(value);
  if (type == "month") return is_html_date(value + "-01");
  if (type == "week") return is_html_week(value);
  if (type == "time") return is_html_time(value);
  return type != "file";
}

}  // namespace

std::optional<std::string> input_value(std::string_view type, const ElementTag& tag) {
  if (type == "checkbox" || type == "radio") return std::string(tag.find("value").value_or("on"));
  if (type == "range") return range_value(tag);
  std::string value(tag["value"]);
  if (type == "color") return colour_value(value);
  if (type == "datetime-local") return normalised_date_and_time(value);
  if (!is_valid_for(type, value)) return "";
  if (type == "hidden" || type == "submit") return value;
  std::erase_if(value, [](char c) { return c == '\r' || c == '\n'; });
  if (type == "email" && tag.has("multiple")) {
    const auto addresses = split(value, ",");
    return join({addresses.begin(), addresses.end()}, ",");
  }
  return type == "email" || type == "url" ? std::string(trim(value)) : value;
}

}  // namespace webkind
