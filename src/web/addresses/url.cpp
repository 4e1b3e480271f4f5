#include "web/addresses/url.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "base/limits.h"
#include "base/strings.h"
#include "base/utf8.h"

namespace webkind {
namespace {

constexpr std::size_t longest_host = 1024;
constexpr std::array<std::string_view, 5> web_schemes{"http", "https", "ftp", "ws", "wss"};
constexpr std::array<std::string_view, 9> hostless_schemes{
    "about", "blob", "data", "file", "javascript", "mailto", "sms", "tel", "urn"};

Fault bad_url(std::string message) { return Fault::error(reason::bad_url, std::move(message)); }

bool is_slash(char c) { return c == '/' || c == '\\'; }
bool is_hex_digit(char c) { return is_digit(c) || (to_lower(c) >= 'a' && to_lower(c) <= 'f'); }

bool is_forbidden_in_host(char c) {
  static constexpr auto forbidden = [] {
    std::array<bool, 256> set{};
    std::fill_n(set.begin(), ' ' + 1, true);
    for (const char each : std::string_view("\x7F\"#%,/:;<>?@[\\]^|"))
      set[static_cast<unsigned char>(each)] = true;
    return set;
  }();
  return forbidden[static_cast<unsigned char>(c)];
}

struct AfterScheme {
  std::string_view scheme = "https";
  /// What follows the scheme and its slashes.
  std::string_view rest;
};

std::string_view after_slashes(std::string_view text) {
  return {std::ranges::find_if_not(text, is_slash), text.end()};
}

/// Gives nothing for a scheme that has no hosts.
std::optional<AfterScheme> split_scheme(std::string_view text) {
  const auto* end = std::ranges::find_if_not(
      text, [](char c) { return is_letter(c) || is_digit(c) || c == '+' || c == '-' || c == '.'; });
  if (end == text.end() || *end != ':')
    return AfterScheme{.rest = text.starts_with("//") ? text.substr(2) : text};
  const std::string_view scheme(text.begin(), end);
  const std::string_view rest(end + 1, text.end());
  const auto is_it = [&](std::string_view each) { return equal_ignoring_case(each, scheme); };
  if (std::ranges::any_of(web_schemes, is_it)) return AfterScheme{scheme, after_slashes(rest)};
  if (std::ranges::any_of(hostless_schemes, is_it)) return std::nullopt;
  return rest.starts_with("//") ? AfterScheme{scheme, rest.substr(2)} : AfterScheme{.rest = text};
}

/// The rest keeps its slashes, of which browsers take any number, as in "http:\\a.example".
std::optional<AfterScheme> split_http_scheme(std::string_view text) {
  for (const std::string_view scheme : {"https", "http"}) {
    if (starts_ignoring_case(text, scheme) && text.substr(scheme.size()).starts_with(':'))
      return AfterScheme{scheme, text.substr(scheme.size() + 1)};
  }
  return std::nullopt;
}

/// Does what `without_blanks` does, and copies the text into `buffer` only if it has any.
std::string_view unblanked(std::string_view text, std::string& buffer) {
  if (std::ranges::none_of(text, [](unsigned char c) { return c <= ' '; })) return text;
  return buffer = without_blanks(text);
}

std::string unescaped_text(std::string_view text) {
  std::string bytes = percent_decode(text);
  return is_ascii(bytes) ? bytes : to_utf8(bytes);
}

/// The URL Standard takes such a host for an IPv4 address, in any of its notations.
bool ends_in_number(std::string_view host) {
  const std::string_view last = host.substr(host.rfind('.') + 1);
  return starts_ignoring_case(last, "0x") ? std::ranges::all_of(last.substr(2), is_hex_digit)
                                          : std::ranges::all_of(last, is_digit);
}

/// The usual notation of an address that may be short, octal or hexadecimal.
std::optional<std::string> normal_ip_address(int family, const std::string& text) {
  in6_addr bytes{};
  const int status = family == AF_INET
                         ? ::inet_aton(text.c_str(), reinterpret_cast<in_addr*>(&bytes))
                         : ::inet_pton(family, text.c_str(), &bytes);
  std::array<char, INET6_ADDRSTRLEN> normal{};
  if (status != 1 || contains(text, {"\0", 1})) return std::nullopt;
  return ::inet_ntop(family, &bytes, normal.data(), normal.size());
}

bool is_normal_target(std::string_view target) {
  return !target.ends_with('?') && !contains(target, "/.") &&
         std::ranges::none_of(target, [](char c) { return needs_url_escape(c) || c == '\\'; });
}

struct TargetParts {
  /// Its backslashes have become slashes, as browsers read them.
  std::string path;
  /// It starts with its question mark, and is empty where nothing follows that.
  std::string_view query;
};

TargetParts split_target(std::string_view text) {
  const std::size_t mark = std::min(text.find('?'), text.size());
  TargetParts parts{std::string(text.substr(0, mark)), text.substr(mark)};
  std::ranges::replace(parts.path, '\\', '/');
  if (parts.query == "?") parts.query = {};
  return parts;
}

std::string normal_target(const TargetParts& parts) {
  std::string path = with_normal_escapes(parts.path.empty() ? "/" : parts.path);
  if (contains(path, "/.")) path = '/' + without_dot_segments(std::string_view(path).substr(1));
  return path.append(with_normal_escapes(parts.query));
}

/// Unlike `normal_target`, it resolves no escaped dots. The models learnt from paths in this form.
std::string target_for_models(const TargetParts& parts) {
  std::string path = parts.path.substr(parts.path.starts_with('/') ? 1 : 0);
  if (path.starts_with('.') || contains(path, "/.")) path = without_dot_segments(path);
  return unescaped_text(path.append(parts.query));
}

}  // namespace

/// Writes a URL's parts into its buffer, from left to right.
class UrlParser {
 public:
  static OrFault<Url> parse(std::string_view scheme, std::string_view authority,
                            std::string_view target) {
    Url url;
    url.text_.reserve(scheme.size() + authority.size() + target.size() + 4);
    append_in_lower_case(url.text_, scheme);
    url.text_ += "://";
    std::string_view host = authority.substr(authority.rfind('@') + 1);
    url.had_user_ = host.size() < authority.size();
    if (const std::size_t colon = host.rfind(':'); colon != npos && host.back() != ']') {
      if (!read_port(host.substr(colon + 1), url))
        return bad_url("the port is not a number up to 65535");
      host = host.substr(0, colon);
    }
    url.host_start_ = static_cast<std::uint32_t>(url.text_.size());
    if (auto fault = append_host(host, url)) return std::move(*fault);
    url.host_end_ = static_cast<std::uint32_t>(url.text_.size());
    if (url.port_ && *url.port_ != (url.is_secure() ? 443 : 80))
      url.text_ += ':' + std::to_string(*url.port_);
    url.target_start_ = static_cast<std::uint32_t>(url.text_.size());
    url.append_target(target);
    return url;
  }

  /// `rest` follows the scheme, and has no fragment.
  static std::optional<Url> parse_fetchable(std::string_view scheme, std::string_view rest) {
    rest = after_slashes(rest);
    const std::size_t end = std::min(rest.find_first_of("/\\?"), rest.size());
    std::string_view authority = rest.substr(0, end);
    while (!authority.empty() && static_cast<unsigned char>(authority.back()) <= ' ')
      authority.remove_suffix(1);
    auto parsed = parse(scheme, authority, rest.substr(end));
    auto* url = std::get_if<Url>(&parsed);
    return url == nullptr || url->host().empty() ? std::nullopt : std::optional(std::move(*url));
  }

 private:
  static void append_in_lower_case(std::string& out, std::string_view text) {
    const auto start = static_cast<std::ptrdiff_t>(out.size());
    out += text;
    std::transform(out.begin() + start, out.end(), out.begin() + start,
                   [](char c) { return to_lower(c); });
  }

  /// Returns false for what is no port. An empty text leaves the URL without one.
  static bool read_port(std::string_view text, Url& url) {
    if (text.empty()) return true;
    const auto [end, code] = std::from_chars(text.begin(), text.end(), url.port_.emplace());
    return code == std::errc() && end == text.end();
  }

  static std::optional<Fault> append_host(std::string_view host, Url& url) {
    if (host.size() > longest_host) return bad_url("the host is too long");
    if (host.size() > 2 && host.front() == '[' && host.back() == ']') {
      const auto address =
          normal_ip_address(AF_INET6, std::string(host.substr(1, host.size() - 2)));
      if (!address) return bad_url("the IPv6 address is malformed");
      url.text_ += '[' + *address + ']';
      url.host_is_ip_address_ = true;
      return std::nullopt;
    }
    std::optional<std::string> mapped;
    if (!is_ascii(host) || contains(host, "%") || contains(host, "--")) {
      mapped = to_unicode_host(unescaped_text(host));
      if (!mapped) return bad_url("the host is not a valid international name");
      host = *mapped;
    }
    // Block lists write a whole site as ".example.org" or "*.example.org".
    host.remove_prefix(std::min(host.find_first_not_of("*."), host.size()));
    host = host.substr(0, host.find_last_not_of('.') + 1);
    if (host.empty()) return bad_url("the URL has no host");
    if (std::ranges::any_of(host, is_forbidden_in_host))
      return bad_url("the host holds a space or another character that no host can");
    append_name(host, url);
    return std::nullopt;
  }

  static void append_name(std::string_view name, Url& url) {
    url.host_is_ip_address_ = is_ascii(name) && ends_in_number(name);
    if (!is_ascii(name)) {
      url.variants_ = name;
      url.unicode_host_size_ = static_cast<std::uint32_t>(name.size());
      url.text_ += to_ascii_host(name).value_or("");
    } else if (url.host_is_ip_address_) {
      url.text_ += normal_ip_address(AF_INET, std::string(name)).value_or(to_lower(name));
    } else {
      append_in_lower_case(url.text_, name);
    }
  }
};

void Url::append_target(std::string_view target) {
  if (is_normal_target(target)) {
    text_.append(target.starts_with('/') ? "" : "/").append(target);
    return;
  }
  const TargetParts parts = split_target(target);
  text_ += normal_target(parts);
  variants_.append(target).append(target_for_models(parts));
  written_target_size_ = static_cast<std::uint32_t>(target.size());
}

Url Url::with_target(std::string_view target) const {
  Url url;
  url.text_.reserve(target_start_ + target.size() + 1);
  url.text_.append(text_, 0, target_start_);
  url.variants_.append(variants_, 0, unicode_host_size_);
  url.host_start_ = host_start_;
  url.host_end_ = host_end_;
  url.target_start_ = target_start_;
  url.unicode_host_size_ = unicode_host_size_;
  url.port_ = port_;
  url.host_is_ip_address_ = host_is_ip_address_;
  url.append_target(target);
  return url;
}

Url Url::without_tls() const {
  Url url = *this;
  if (!is_secure()) return url;
  url.text_.erase(std::string_view("http").size(), 1);
  for (std::uint32_t* offset : {&url.host_start_, &url.host_end_, &url.target_start_}) --*offset;
  return url;
}

OrFault<Url> parse_url(std::string_view text) {
  if (text.size() > limits::url_bytes)
    return Fault::error(reason::too_large, "the URL is longer than 64 KiB");
  std::string buffer;
  // What starts with two slashes is part of a link, which is read as it stands.
  text = unblanked(text.starts_with("//") ? text : bare_url(text), buffer);
  if (text.empty()) return Fault::empty(reason::blank);
  const auto parts = split_scheme(text);
  if (!parts) return bad_url("the URL has no host");
  const std::string_view rest = parts->rest.substr(0, parts->rest.find('#'));
  const auto* end = std::ranges::find_if(rest, [](char c) { return is_slash(c) || c == '?'; });
  return UrlParser::parse(parts->scheme, {rest.begin(), end}, {end, rest.end()});
}

std::optional<Url> parse_address(std::string_view text) {
  if (text.size() > limits::url_bytes) return std::nullopt;
  std::string buffer;
  text = unblanked(text.substr(0, text.find('#')), buffer);
  if (const auto web = split_http_scheme(text))
    return UrlParser::parse_fetchable(web->scheme, web->rest);
  const bool has_other_scheme = text.substr(0, text.find('/')).ends_with(':');
  if (has_other_scheme || text.starts_with('/') || !split_scheme(bare_url(text)))
    return std::nullopt;
  return UrlParser::parse_fetchable("https", text);
}

std::optional<Url> resolve(const Url& base, std::string_view link) {
  if (link.size() > limits::url_bytes) return std::nullopt;
  std::string buffer;
  link = unblanked(link.substr(0, link.find('#')), buffer);
  const std::string_view scheme = base.is_secure() ? "https" : "http";
  if (const auto web = split_http_scheme(link)) {
    if (web->scheme != scheme) return UrlParser::parse_fetchable(web->scheme, web->rest);
    link = web->rest;
  } else if (const std::size_t end = link.find_first_of(":/\\?");
             end != npos && link[end] == ':' && is_letter(link[0])) {
    return std::nullopt;
  }
  if (link.empty()) return base;
  const std::size_t slashes = link.size() - after_slashes(link).size();
  if (slashes > 1) return UrlParser::parse_fetchable(scheme, link);
  if (slashes == 1) return base.with_target(link);
  const std::string_view path = base.path();
  const std::string_view kept = link.starts_with('?') ? path : path.substr(0, path.rfind('/') + 1);
  return base.with_target(std::string(kept).append(link));
}

std::string_view bare_url(std::string_view text) {
  using Marks = std::pair<std::string_view, std::string_view>;
  constexpr auto enclosures = std::to_array<Marks>({{"\"", "\""},
                                                    {"'", "'"},
                                                    {"<", ">"},
                                                    {"(", ")"},
                                                    {"`", "`"},
                                                    {"“", "”"},
                                                    {"‘", "’"},
                                                    {"„", "“"},
                                                    {"«", "»"}});
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    text = trim_unicode(text);
    if (text.ends_with(',') || text.ends_with(';')) text.remove_suffix(1);
    if (text.empty() || is_letter(text.front())) continue;
    for (const auto& [open, close] : enclosures) {
      if (text.size() >= open.size() + close.size() && text.starts_with(open) &&
          text.ends_with(close))
        text = text.substr(open.size(), text.size() - open.size() - close.size());
    }
  }
  return text;
}

}  // namespace webkind
