// Finds the user names and passwords of addresses in any text. No parser is asked, since a password
// with an unescaped "/" or "#" is just what makes an address unparsable.

#include "web/addresses/credentials.h"

#include <algorithm>
#include <array>

#include "base/strings.h"
#include "base/utf8.h"

namespace webkind {
namespace {

/// How far an "@" is sought behind a character that would end a well-formed authority.
constexpr std::size_t longest_credentials = 256;

constexpr std::string_view authority_ends = "/\\?# \t\r\n\"<>";

bool is_in_user_name(char c) {
  return is_letter(c) || is_digit(c) || !is_ascii(c) || contains("-._~%+$", {&c, 1});
}

/// Says whether `rest`, which follows "`host`:", starts with a port rather than a password.
bool starts_with_port(std::string_view host, std::string_view rest) {
  const std::size_t digits = std::min(rest.find_first_not_of("0123456789"), rest.size());
  if (digits == rest.size() || is_space(rest[digits])) return true;
  if (digits > 5 || is_letter(rest[digits])) return false;
  return contains(host, ".") || host == "localhost" || (digits > 0 && rest[digits] == '/');
}

/// The size of a leading "user:password@" whose password holds what should have been escaped.
std::size_t unescaped_credentials_size(std::string_view text) {
  text = text.substr(0, longest_credentials);
  text = text.substr(0, text.find_first_of("\r\n"));
  const std::size_t colon = text.find_first_of(":/\\?#@[");
  if (colon == npos || text[colon] != ':') return 0;
  const std::size_t at = text.find('@', colon);
  const std::string_view user = text.substr(0, colon);
  const std::string_view password = text.substr(colon + 1, at - colon - 1);
  const bool is_prose = contains(user, " ") && (contains(user, ".") || contains(password, " "));
  if (at == npos || is_prose || contains(password, "://") ||
      starts_with_port(user, text.substr(colon + 1)))
    return 0;
  return at + 1;
}

/// The size of the credentials at the start of an authority, with their "@".
std::size_t credentials_size(std::string_view text) {
  for (std::size_t size = 0;;) {
    const std::string_view rest = text.substr(size);
    std::size_t more = rest.substr(0, rest.find_first_of(authority_ends)).rfind('@') + 1;
    if (more == 0) more = unescaped_credentials_size(rest);
    if (more == 0) return size;
    size += more;
  }
}

/// The size of the credentials in an address that is percent-encoded within another.
std::size_t encoded_credentials_size(std::string_view text) {
  std::size_t size = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string_view rest = text.substr(i);
    if (rest[0] == '&' || contains(authority_ends, rest.substr(0, 1)) ||
        starts_ignoring_case(rest, "%2F"))
      break;
    if (rest[0] == '@') size = i + 1;
    if (rest.starts_with("%40")) size = i + 3;
  }
  return size;
}

/// The size of the credentials in "user:password@host" without a scheme. Among other words it needs
/// a port or a path as well, or it could be a label and a mail address.
std::size_t bare_credentials_size(std::string_view text, bool starts_text) {
  constexpr auto labels = std::to_array<std::string_view>(
      {"mailto", "mail", "email", "e-mail", "contact", "sip", "sips", "xmpp", "acct", "data",
       "javascript", "file", "blob", "urn", "about", "tel", "sms", "view-source"});
  const std::string_view user(text.begin(), std::ranges::find_if_not(text, is_in_user_name));
  const bool is_drive = user.size() == 1 && text.substr(1).find_first_of("/\\") == 1;
  if (user.empty() || is_drive || !text.substr(user.size()).starts_with(':') ||
      text.substr(user.size()).starts_with("://") || is_among(to_lower(user), labels))
    return 0;
  text = text.substr(0, 2 * longest_credentials);
  const std::string_view word = text.substr(0, text.find_first_of(" \t\r\n"));
  const std::size_t size = credentials_size(word);
  const bool is_whole_text = starts_text && trim(text).size() == word.size();
  return word.find_first_of(is_whole_text ? ".:/" : ":/", size) == npos ? 0 : size;
}

/// The size of a leading "//" or "http:" with any slashes after it, as browsers read those.
std::size_t authority_mark_size(std::string_view text) {
  std::size_t scheme = 0;
  for (const std::string_view name : {"http:", "https:", "ftp:"}) {
    if (starts_ignoring_case(text, name)) scheme = name.size();
  }
  if (scheme == 0 && !text.starts_with("//")) return 0;
  return std::min(text.find_first_not_of("/\\", scheme), text.size());
}

/// Most bytes of a text are such letters, at which no scheme and no user's name can start.
bool is_within_a_word(char before, char c) {
  return is_lower(before) && (c == ' ' || (is_lower(c) && c != 'h' && c != 'f'));
}

}  // namespace

bool may_hold_credentials(std::string_view text) {
  return contains(text, "@") || contains(text, "%40");
}

std::string without_credentials(std::string_view text, std::size_t wanted_characters) {
  if (!may_hold_credentials(text)) return std::string(text);
  constexpr std::string_view encoded_mark = "%3A%2F%2F";
  const std::size_t first = text.find_first_not_of(" \t\r\n\"'<(");
  std::string kept;
  // Up to here a word has been searched already, which keeps the work linear.
  std::size_t searched = 0;
  for (std::size_t i = 0; i < text.size();) {
    const char before = i == 0 ? ' ' : text[i - 1];
    if (is_within_a_word(before, text[i])) {
      kept += text[i++];
      continue;
    }
    if (kept.size() > wanted_characters && count_characters(kept) > wanted_characters) break;
    const std::string_view rest = text.substr(i);
    const bool starts_word = is_space(before) || contains("\"'<(=\\", {&before, 1});
    std::size_t mark = 0;
    std::size_t secret = 0;
    if (starts_ignoring_case(rest, encoded_mark)) {
      mark = encoded_mark.size();
      secret = encoded_credentials_size(rest.substr(mark));
    } else if (i >= searched && (rest[0] != '/' || starts_word || before == ':')) {
      mark = authority_mark_size(rest);
      if (mark > 0) {
        secret = credentials_size(rest.substr(mark));
        searched = std::min(text.find_first_of(authority_ends, i + mark + secret), text.size());
      } else if (starts_word) {
        secret = bare_credentials_size(rest, i == first);
      }
    }
    if (mark + secret == 0) mark = 1;
    kept.append(rest.substr(0, mark));
    i += mark + secret;
  }
  return kept;
}

}  // namespace webkind
