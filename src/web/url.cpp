#include "web/url.h"

#include <arpa/inet.h>
#include <libpsl.h>
#include <unicode/bytestream.h>
#include <unicode/idna.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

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
bool is_control_or_space(char c) { return static_cast<unsigned char>(c) <= ' '; }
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

/// Gives what follows the scheme and its slashes, or nothing for a scheme that has no hosts.
std::optional<std::string_view> skip_scheme(std::string_view text) {
  const auto* end = std::ranges::find_if_not(
      text, [](char c) { return is_letter(c) || is_digit(c) || c == '+' || c == '-' || c == '.'; });
  if (end == text.end() || *end != ':') return text.starts_with("//") ? text.substr(2) : text;
  const std::string scheme = to_lower({text.begin(), end});
  const std::string_view rest(end + 1, text.end());
  if (is_among(scheme, hostless_schemes)) return std::nullopt;
  if (is_among(scheme, web_schemes)) {
    return std::string_view(std::ranges::find_if_not(rest, is_slash), rest.end());
  }
  return rest.starts_with("//") ? rest.substr(2) : text;
}

std::string unescaped_text(std::string_view text) {
  std::string bytes = percent_decode(text);
  return is_ascii(bytes) ? bytes : to_utf8(bytes);
}

/// Returns false for what is no port. An empty text leaves the URL without one.
bool read_port(std::string_view text, Url& url) {
  if (text.empty()) return true;
  const auto [end, code] = std::from_chars(text.begin(), text.end(), url.port.emplace());
  return code == std::errc() && end == text.end();
}

/// UTS 46: maps case and width, and decodes or encodes punycode.
std::optional<std::string> map_host(const std::string& host, bool to_ascii) {
  if (is_ascii(host) && (to_ascii || !contains(host, "xn--"))) return host;
  UErrorCode status = U_ZERO_ERROR;
  static const std::unique_ptr<const icu::IDNA> idna(icu::IDNA::createUTS46Instance(
      UIDNA_NONTRANSITIONAL_TO_UNICODE | UIDNA_NONTRANSITIONAL_TO_ASCII, status));
  std::string mapped;
  icu::StringByteSink<std::string> sink(&mapped);
  icu::IDNAInfo info;
  if (to_ascii) {
    idna->nameToASCII_UTF8(host, sink, info, status);
  } else {
    idna->nameToUnicodeUTF8(host, sink, info, status);
  }
  constexpr std::uint32_t fatal =
      UIDNA_ERROR_DISALLOWED | UIDNA_ERROR_PUNYCODE | UIDNA_ERROR_INVALID_ACE_LABEL;
  if (U_FAILURE(status) != 0 || (info.getErrors() & fatal) != 0) return std::nullopt;
  return mapped;
}

/// The URL Standard takes such a host for an IPv4 address, in any of its notations.
bool ends_in_number(std::string_view host) {
  const std::string_view last = host.substr(host.rfind('.') + 1);
  return last.starts_with("0x") ? std::ranges::all_of(last.substr(2), is_hex_digit)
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

std::optional<Fault> read_host(std::string_view text, Url& url) {
  if (text.size() > longest_host) return bad_url("the host is too long");
  if (text.size() > 2 && text.front() == '[' && text.back() == ']') {
    const auto address = normal_ip_address(AF_INET6, std::string(text.substr(1, text.size() - 2)));
    if (!address) return bad_url("the IPv6 address is malformed");
    url.host = '[' + *address + ']';
    url.host_is_ip_address = true;
    return std::nullopt;
  }
  auto host = map_host(to_lower(unescaped_text(text)), false);
  if (!host) return bad_url("the host is not a valid international name");
  url.host = std::move(*host);
  // Block lists write a whole site as ".example.org" or "*.example.org".
  url.host.erase(0, url.host.find_first_not_of("*."));
  url.host.erase(url.host.find_last_not_of('.') + 1);
  if (url.host.empty()) return bad_url("the URL has no host");
  if (std::ranges::any_of(url.host, is_forbidden_in_host)) {
    return bad_url("the host holds a space or another character that no host can");
  }
  url.host_is_ip_address = ends_in_number(url.host);
  if (url.host_is_ip_address) url.host = normal_ip_address(AF_INET, url.host).value_or(url.host);
  return std::nullopt;
}

std::string read_path(std::string_view text) {
  text = text.substr(0, text.find('#'));
  if (!text.empty() && is_slash(text.front())) text.remove_prefix(1);
  const std::size_t query = std::min(text.find('?'), text.size());
  std::string path(text.substr(0, query));
  std::ranges::replace(path, '\\', '/');
  if (path.starts_with('.') || contains(path, "/.")) path = without_dot_segments(path);
  if (query + 1 < text.size()) path += text.substr(query);
  return unescaped_text(path);
}

}  // namespace

OrFault<Url> parse_url(std::string_view text) {
  if (text.size() > limits::url_bytes) {
    return Fault::error(reason::too_large, "the URL is longer than 64 KiB");
  }
  // What starts with two slashes is part of a link, which is read as it stands.
  const std::string clean = without_blanks(text.starts_with("//") ? text : bare_url(text));
  if (clean.empty()) return Fault::empty(reason::blank);
  const auto rest = skip_scheme(clean);
  if (!rest) return bad_url("the URL has no host");

  const auto* authority_end =
      std::ranges::find_if(*rest, [](char c) { return is_slash(c) || c == '?' || c == '#'; });
  std::string_view host(rest->begin(), authority_end);
  host.remove_prefix(host.rfind('@') + 1);
  Url url;
  if (const std::size_t colon = host.rfind(':'); colon != npos && host.back() != ']') {
    if (!read_port(host.substr(colon + 1), url))
      return bad_url("the port is not a number up to 65535");
    host = host.substr(0, colon);
  }
  if (auto fault = read_host(host, url)) return std::move(*fault);
  const std::string_view target(authority_end, rest->end());
  url.path = read_path(target);
  url.target = target.substr(0, target.find('#'));
  return url;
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

std::string percent_decode(std::string_view text) {
  std::string bytes(text.substr(0, text.find('%')));
  for (std::size_t i = bytes.size(); i < text.size(); ++i) {
    auto byte = static_cast<unsigned char>(text[i]);
    if (byte == '%' && i + 2 < text.size() && is_hex_digit(text[i + 1]) &&
        is_hex_digit(text[i + 2])) {
      std::from_chars(&text[i + 1], &text[i + 2] + 1, byte, 16);
      i += 2;
    }
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

std::string without_blanks(std::string_view text) {
  while (!text.empty() && is_control_or_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_control_or_space(text.back())) text.remove_suffix(1);
  std::string clean(text);
  std::erase_if(clean, [](char c) { return c == '\t' || c == '\n' || c == '\r'; });
  return clean;
}

std::string without_dot_segments(std::string_view path) {
  std::vector<std::string> segments;
  for (std::size_t start = 0; start <= path.size();) {
    const std::size_t end = std::min(path.find('/', start), path.size());
    const std::string_view segment = path.substr(start, end - start);
    if (segment == ".." && !segments.empty()) segments.pop_back();
    if (segment != "." && segment != "..") {
      segments.emplace_back(segment);
    } else if (end == path.size()) {
      segments.emplace_back();
    }
    start = end + 1;
  }
  return join(segments, "/");
}

bool is_public_suffix(std::string_view host) {
  return psl_is_public_suffix(psl_builtin(), std::string(host).c_str()) != 0;
}

std::size_t domain_size_of(const Url& url) {
  const char* domain =
      url.host_is_ip_address ? nullptr : psl_registrable_domain(psl_builtin(), url.host.c_str());
  return url.host.size() -
         (domain == nullptr ? 0 : static_cast<std::size_t>(domain - url.host.c_str()));
}

std::string_view without_www(std::string_view host) {
  return host.starts_with("www.") && contains(host.substr(4), ".") ? host.substr(4) : host;
}

std::string_view listed_host(std::string_view host) {
  return host.starts_with("www.") && !is_public_suffix(host.substr(4)) ? host.substr(4) : host;
}

std::string ascii_host(const Url& url) { return map_host(url.host, true).value_or(""); }

std::string site_of(const Url& url) {
  return url.host.substr(url.host.size() - domain_size_of(url));
}

}  // namespace webkind
