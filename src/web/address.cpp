#include "web/address.h"

#include <algorithm>

#include "base/limits.h"
#include "base/strings.h"
#include "web/url.h"

namespace webkind {
namespace {

bool is_unreserved(char c) { return is_letter(c) || is_digit(c) || contains("-._~", {&c, 1}); }

/// Parses what follows the scheme.
std::optional<WebAddress> from_authority(bool is_secure, std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of("/\\"), text.size()));
  const std::string_view authority = text.substr(0, text.find_first_of("/\\?"));
  const auto parsed = parse_url("//" + std::string(authority));
  const auto* url = std::get_if<Url>(&parsed);
  if (url == nullptr) return std::nullopt;
  WebAddress address{.is_secure = is_secure,
                     .host = ascii_host(*url),
                     .target = normal_target(text.substr(authority.size()))};
  if (url->port && *url->port != (is_secure ? 443 : 80))
    address.port = ':' + std::to_string(*url->port);
  return address.host.empty() ? std::nullopt : std::optional(std::move(address));
}

struct AfterScheme {
  bool is_secure;
  std::string_view rest;
};

/// With any number of slashes, as in the mistyped "http:\\a.example" that browsers follow.
std::optional<AfterScheme> after_web_scheme(std::string_view text) {
  const bool is_secure = starts_ignoring_case(text, "https:");
  if (!is_secure && !starts_ignoring_case(text, "http:")) return std::nullopt;
  return AfterScheme{is_secure, text.substr(text.find(':') + 1)};
}

std::string without_fragment(std::string_view text) {
  return without_blanks(text.substr(0, text.find('#')));
}

}  // namespace

std::string normal_target(std::string_view text) {
  const std::size_t query = std::min(text.find('?'), text.size());
  std::string path(text.substr(0, query));
  std::ranges::replace(path, '\\', '/');
  path = with_normal_escapes(path.empty() ? "/" : path);
  if (contains(path, "/.")) path = '/' + without_dot_segments(std::string_view(path).substr(1));
  return query + 1 < text.size() ? path + with_normal_escapes(text.substr(query)) : path;
}

std::string WebAddress::site() const {
  const auto parsed = parse_url(host);
  const auto* url = std::get_if<Url>(&parsed);
  return url == nullptr ? host : site_of(*url);
}

std::optional<WebAddress> parse_address(std::string_view text) {
  if (text.size() > limits::url_bytes) return std::nullopt;
  const std::string clean = without_fragment(text);
  const std::string_view view = clean;
  if (const auto web = after_web_scheme(view)) return from_authority(web->is_secure, web->rest);
  const bool has_other_scheme = view.substr(0, view.find('/')).ends_with(':');
  if (has_other_scheme || view.starts_with('/') || std::holds_alternative<Fault>(parse_url(view)))
    return std::nullopt;
  return from_authority(true, view);
}

std::optional<WebAddress> resolve(const WebAddress& base, std::string_view link) {
  if (link.size() > limits::url_bytes) return std::nullopt;
  const std::string clean = without_fragment(link);
  std::string_view view = clean;
  if (const auto web = after_web_scheme(view)) {
    if (web->is_secure != base.is_secure) return parse_address(view);
    view = web->rest;
  } else if (const std::size_t end = view.find_first_of(":/\\?");
             end != std::string_view::npos && view[end] == ':' && is_letter(view[0])) {
    return std::nullopt;
  }
  if (view.empty()) return base;
  const std::size_t slashes = std::min(view.find_first_not_of("/\\"), view.size());
  if (slashes > 1) return from_authority(base.is_secure, view);
  const std::string_view path = base.path();
  const std::string_view kept = view.starts_with('?') ? path : path.substr(0, path.rfind('/') + 1);
  return WebAddress{base.is_secure, base.host, base.port,
                    normal_target(std::string(slashes == 1 ? "" : kept).append(view))};
}

std::string with_normal_escapes(std::string_view text) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string out;
  out.reserve(text.size());
  for (std::size_t i = 0; i < text.size(); ++i) {
    char c = text[i];
    bool is_escaped = c <= ' ' || c >= '\x7F' || (!is_letter(c) && contains("\"%<>`{}", {&c, 1}));
    if (const std::string byte = c == '%' ? percent_decode(text.substr(i, 3)) : "";
        byte.size() == 1 && i + 2 < text.size()) {
      c = byte[0];
      is_escaped = !is_unreserved(c);
      i += 2;
    }
    const auto code = static_cast<unsigned char>(c);
    if (is_escaped) {
      out.append({'%', digits[code / 16], digits[code % 16]});
    } else {
      out += c;
    }
  }
  return out;
}

}  // namespace webkind
