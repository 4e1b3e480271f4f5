#include "crawl/link_syntax.h"

#include <algorithm>
#include <string>

#include "base/strings.h"
#include "web/addresses/credentials.h"

namespace webkind {
namespace {

using Names = std::initializer_list<std::string_view>;

std::string parameter_name(std::string_view parameter) {
  return to_lower(parameter.substr(0, parameter.find('=')));
}

/// A conference has sessions too, but calls them "7" or "opening-keynote-2026".
bool is_session_key(std::string_view value) {
  const auto digits = std::ranges::count_if(value, is_digit);
  if (value.find_first_of("-_+%") != npos) return value.size() >= 20 && digits > 8;
  return value.size() >= (digits > 0 ? 12 : 20);
}

bool is_tracking(std::string_view parameter) {
  const std::string name = parameter_name(parameter);
  return name.starts_with("utm_") || name.starts_with("aspsessionid") ||
         is_among(name, Names{"fbclid", "gclid", "msclkid", "mc_cid", "mc_eid", "phpsessid",
                              "jsessionid", "replytocom"}) ||
         (names_session(parameter) && is_session_key(parameter.substr(parameter.find('=') + 1)));
}

std::string target_of(std::string_view path, const std::vector<std::string_view>& parameters) {
  std::string target(path);
  for (std::size_t i = 0; i < parameters.size(); ++i)
    target.append(i == 0 ? "?" : "&").append(parameters[i]);
  return target;
}

}  // namespace

std::vector<std::string_view> parameters_of(const Url& address) {
  return split(
      address.target().substr(std::min(address.path().size() + 1, address.target().size())), "&");
}

bool names_session(std::string_view parameter) {
  return is_among(parameter_name(parameter), Names{"sid", "sess", "sessid", "session", "sessionid",
                                                   "session_id", "session-id", "oscsid", "zenid"});
}

Url without_tracking(Url address) {
  if (address.target().find_first_of("?;@") == npos) return address;
  address = address.with_target(without_credentials(address.target()));
  const std::string_view path = address.path();
  std::vector<std::string_view> parameters = parameters_of(address);
  const std::size_t session = to_lower(path).find(";jsessionid=");
  if (std::erase_if(parameters, is_tracking) > 0 || session != npos)
    address = address.with_target(target_of(path.substr(0, session), parameters));
  return address;
}

Url with_sorted_query(Url address) {
  if (!contains(address.target(), "&")) return address;
  std::vector<std::string_view> parameters = parameters_of(address);
  std::ranges::stable_sort(parameters, {},
                           [](std::string_view each) { return each.substr(0, each.find('=')); });
  address = address.with_target(target_of(address.path(), parameters));
  return address;
}

// Scripts and style sheets are not among the endings, since an anchor that ends as they do more
// often leads to a page, such as "/topics/vue.js".
bool is_file(const Url& address) {
  const std::string_view path = address.path();
  const std::size_t slash = path.rfind('/');
  const std::size_t dot = path.rfind('.');
  if (dot == npos || path.size() - dot > 6) return false;
  // A wiki has pages about files, as "/wiki/File:Map.png" and "/wiki/Tar.gz" are.
  const bool is_wiki_page = path.substr(0, slash).ends_with("/wiki") ||
                            contains(path.substr(slash), ":") ||
                            contains(path.substr(slash), "%3A");
  return !is_wiki_page &&
         contains(
             " 7z apk avi avif bmp bz2 dmg doc docx epub exe flac gif gz ico iso jpeg jpg m4a mkv "
             "mov mp3 mp4 msi ogg pdf png ppt pptx rar svg tar tgz tif tiff ttf wav webm webp wmv "
             "woff woff2 xls xlsx xz zip ",
             ' ' + to_lower(path.substr(dot + 1)) + ' ');
}

}  // namespace webkind
