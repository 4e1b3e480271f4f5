#include "web/extraction/markdown.h"

#include <algorithm>

#include "base/strings.h"

namespace webkind::extraction {
namespace {

bool is_in_word(char c) { return is_letter(c) || is_digit(c) || !is_ascii(c); }

/// Gives the offset of the character that would make a line a heading, a list or the like.
std::size_t block_mark_in(std::string_view line) {
  const std::size_t digits = line.find_first_not_of("0123456789");
  if (digits == npos) return npos;
  const std::size_t after = line.find_first_not_of(line[digits], digits);
  const bool stands_alone = after == npos || line[after] == ' ';
  if (digits > 0) return stands_alone && contains(".)", line.substr(digits, 1)) ? digits : npos;
  return line[0] == '>' || (stands_alone && contains("#-+*=_", line.substr(0, 1))) ? 0 : npos;
}

/// Only what could be markup is escaped, since a backslash is noise to whoever trains on the text.
bool could_be_markup(std::string_view text, std::size_t at) {
  const char before = at > 0 ? text[at - 1] : '\0';
  const char after = at + 1 < text.size() ? text[at + 1] : '\0';
  switch (text[at]) {
    case '`':
      return true;
    case '*':
      return before != ' ' || after != ' ';
    case '_':
      // After a letter it can only close emphasis, which nothing has opened.
      return !is_in_word(before) || (!is_ascii(before) && !is_in_word(after));
    case '\\':
      return !is_in_word(after) && after != ' ';
    case '<':
      return is_letter(after) || after == '/' || after == '!' || after == '?';
    case ']':
      return after == '(' || after == ':';
    case '~':
      return after == '~';
    case '&': {
      const std::string_view name = text.substr(at + 1, 32);
      const std::size_t end = name.find_first_of("; ");
      return end != npos && end > 0 && name[end] == ';';
    }
    default:
      return false;
  }
}

/// Gives the length of the TeX that `text` starts with, with its delimiters, or 0.
std::size_t length_of_formula(std::string_view text) {
  constexpr std::size_t longest = 1000;
  if (text[0] != '\\' && text[0] != '$') return 0;
  std::string_view closer = text.starts_with("$$") ? "$$" : "";
  if (text.starts_with("\\(")) closer = "\\)";
  if (text.starts_with("\\[")) closer = "\\]";
  if (closer.empty()) return 0;
  text = text.substr(0, longest);
  if (text[0] == '\\') text = text.substr(0, text.find(text.substr(0, 2), 2));
  const std::size_t end = text.find(closer, 3);
  return end == npos || text[2] == '$' ? 0 : end + 2;
}

}  // namespace

void append_escaped(std::string& out, std::string_view text, bool starts_line) {
  const std::size_t block_mark = starts_line ? block_mark_in(text) : npos;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (const std::size_t length = length_of_formula(text.substr(at)); length > 0) {
      append_formula(out, trim(text.substr(at + 2, length - 4)), text[at + 1] != '(');
      at += length - 1;
      continue;
    }
    if (at == block_mark || could_be_markup(text, at)) out += '\\';
    out += text[at];
  }
}

void append_inline_code(std::string& out, std::string_view code) {
  const std::string fence = fence_for(code, 1);
  // A fence that touched another backtick would be a longer one.
  const std::string_view gap = fence.size() > 1 ? " " : "";
  out.append(out.ends_with('`') ? " " : "").append(fence).append(gap).append(code);
  out.append(gap).append(fence);
}

void append_formula(std::string& out, std::string_view tex, bool is_displayed) {
  const std::string_view dollars = is_displayed ? "$$" : "$";
  out += dollars;
  for (std::size_t at = 0; at < tex.size(); ++at) {
    out += tex[at] == '`' ? '\'' : tex[at];
    // TeX ignores the space, which keeps a reader without formulas from seeing a tag or a link.
    const std::string_view rest = tex.substr(at);
    if (rest.starts_with("](") || (rest.size() > 1 && rest[0] == '<' && rest[1] != ' ')) out += ' ';
  }
  out += dollars;
}

std::string fence_for(std::string_view code, std::size_t least) {
  std::size_t run = 0;
  for (const char c : code) {
    run = c == '`' ? run + 1 : 0;
    least = std::max(least, run + 1);
  }
  std::string fence(least, '`');
  return fence;
}

std::string_view language_in(std::string_view classes) {
  for (const std::string_view prefix :
       {"language-", "lang-", "highlight-source-", "highlight-", "brush: ", "brush:"}) {
    const std::size_t at = classes.find(prefix);
    if (at == npos) continue;
    const std::string_view rest = classes.substr(at + prefix.size());
    const std::string_view name =
        rest.substr(0, rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+#-"));
    const bool starts_class = at == 0 || classes[at - 1] == ' ';
    // Sphinx has its languages here, and other sites have "highlight-box" and the like.
    if (prefix != "highlight-" ||
        (starts_class && contains(classes, "notranslate") && name != "default" && name != "none"))
      return name;
  }
  return {};
}

}  // namespace webkind::extraction
