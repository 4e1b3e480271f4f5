#include "crawl/traps.h"

#include <algorithm>

#include "base/strings.h"

namespace webkind {
namespace {

using Words = std::initializer_list<std::string_view>;

constexpr std::size_t longest_target = 1500;
constexpr std::size_t deepest_path = 16;
constexpr long most_equal_segments = 3;
constexpr std::size_t most_repeats = 1000;
constexpr std::size_t most_repeats_of_dates_and_queries = 100;
constexpr std::uint16_t most_queries = 2000;

bool is_tracking(std::string_view parameter) {
  const std::string name = to_lower(parameter.substr(0, parameter.find('=')));
  return name.starts_with("utm_") || name.starts_with("aspsessionid") ||
         is_among(name, Words{"fbclid", "gclid", "msclkid", "mc_cid", "mc_eid", "phpsessid",
                              "jsessionid", "sessionid", "session_id", "replytocom"}) ||
         (is_among(name, Words{"sid", "session"}) && parameter.size() > 16);
}

std::vector<std::string_view> parameters_of(const WebAddress& address) {
  return split(std::string_view(address.target)
                   .substr(std::min(address.path().size() + 1, address.target.size())),
               "&");
}

std::string target_of(std::string_view path, const std::vector<std::string_view>& parameters) {
  std::string target(path);
  for (std::size_t i = 0; i < parameters.size(); ++i)
    target.append(i == 0 ? "?" : "&").append(parameters[i]);
  return target;
}

/// With each number as its count of digits, where that is four, and else as a zero.
std::string shape_of(std::string_view target) {
  std::string shape;
  while (!target.empty()) {
    const std::size_t digits = std::min(target.find_first_not_of("0123456789"), target.size());
    const bool is_year = digits == 4 && (target.starts_with("19") || target.starts_with('2'));
    if (digits == 0) shape += target.front();
    if (digits > 0) shape += is_year ? '4' : '0';
    target.remove_prefix(std::max<std::size_t>(digits, 1));
  }
  return shape;
}

}  // namespace

WebAddress without_tracking(WebAddress address) {
  const std::string_view path = address.path();
  if (path.size() == address.target.size() && !contains(path, ";")) return address;
  std::vector<std::string_view> parameters = parameters_of(address);
  const std::size_t session = to_lower(path).find(";jsessionid=");
  if (std::erase_if(parameters, is_tracking) > 0 || session != std::string::npos)
    address.target = target_of(path.substr(0, session), parameters);
  return address;
}

WebAddress with_sorted_query(WebAddress address) {
  if (!contains(address.target, "&")) return address;
  std::vector<std::string_view> parameters = parameters_of(address);
  std::ranges::stable_sort(parameters, {},
                           [](std::string_view each) { return each.substr(0, each.find('=')); });
  address.target = target_of(address.path(), parameters);
  return address;
}

bool is_no_page(const WebAddress& address) {
  const std::string_view path = address.path();
  const std::size_t dot = path.rfind('.');
  return dot != std::string_view::npos && path.size() - dot <= 6 &&
         contains(
             " 7z apk avi avif bmp bz2 css dmg doc docx epub exe flac gif gz ico iso jpeg jpg js "
             "m4a mkv mov mp3 mp4 msi ogg pdf png ppt"
             " pptx rar svg tar tgz tif tiff ttf wav webm webp wmv woff woff2 xls xlsx xz zip ",
             ' ' + to_lower(path.substr(dot + 1)) + ' ');
}

std::optional<std::size_t> repeats_unless_trap(const FrontierUrl& from, const WebAddress& to) {
  const std::vector<std::string_view> segments = split(to.path(), "/");
  if (to.target.size() > longest_target || segments.size() > deepest_path) return std::nullopt;
  for (const std::string_view segment : segments) {
    if (std::ranges::count(segments, segment) > most_equal_segments) return std::nullopt;
  }
  const std::string shape = shape_of(to.target);
  const auto without_years = [](std::string text) {
    std::ranges::replace(text, '4', '0');
    return text;
  };
  if (to.host != from.address.host ||
      without_years(shape) != without_years(shape_of(from.address.target)))
    return 0;
  const bool is_suspect = shape.find_first_of("?4") != std::string::npos;
  if (from.repeats >= (is_suspect ? most_repeats_of_dates_and_queries : most_repeats))
    return std::nullopt;
  return from.repeats + 1;
}

bool QueryBudget::spend(const WebAddress& address) {
  if (!contains(address.target, "&")) return true;
  auto is_counted =
      is_counted_[std::hash<std::string>()(with_sorted_query(address).text()) % is_counted_.size()];
  std::uint16_t& count =
      counts_[std::hash<std::string>()(address.host + std::string(address.path())) %
              counts_.size()];
  if (is_counted) return true;
  if (count == most_queries) return false;
  ++count;
  is_counted = true;
  return true;
}

}  // namespace webkind
