#include "web/html/raw_text.h"

#include <utility>

#include "base/strings.h"
#include "web/html/mentions.h"

namespace webkind {
namespace {

/// Says whether `text` starts with `name`, and that is all of a tag's name.
bool starts_with_name(std::string_view text, std::string_view name) {
  return text.size() > name.size() && starts_ignoring_case(text, name) &&
         contains(" \t\n\f\r/>", text.substr(name.size(), 1));
}

std::size_t find_end_tag(std::string_view text, std::string_view name) {
  for (std::size_t at = text.find('<'); at != npos; at = text.find('<', at + 1)) {
    if (starts_with_end_tag(text.substr(at), name)) return at;
  }
  return text.size();
}

}  // namespace

bool starts_with_end_tag(std::string_view text, std::string_view name) {
  return text.starts_with("</") && starts_with_name(text.substr(2), name);
}

bool has_own_end_tag(std::string_view content, std::string_view name) {
  for (std::size_t at = content.find('<'); at != npos; at = content.find('<', at + 1)) {
    if (starts_with_end_tag(content.substr(at), name)) return true;
    if (starts_with_name(content.substr(at + 1), name))
      return at > 0 && (content[at - 1] == '"' || content[at - 1] == '\'');
  }
  return false;
}

std::size_t end_of_script(std::string_view text) {
  std::size_t end_of_escape = 0;
  bool is_in_written_script = false;
  for (std::size_t at = text.find('<'); at != npos; at = text.find('<', at + 1)) {
    const std::string_view rest = text.substr(at + 1);
    const bool is_escaped = at < end_of_escape;
    is_in_written_script = is_in_written_script && is_escaped;
    if (starts_with_end_tag(text.substr(at), "script")) {
      if (!std::exchange(is_in_written_script, false)) return at;
    } else if (is_escaped) {
      is_in_written_script = is_in_written_script || starts_with_name(rest, "script");
    } else if (rest.starts_with("!--")) {
      // Looking no further than the next end tag keeps a page of many scripts linear.
      const std::size_t next_end = at + find_end_tag(text.substr(at), "script");
      const std::string_view near = text.substr(0, next_end);
      const std::size_t close = near.find("-->", at + 2);
      if (close == npos && !mentions(near.substr(at), {"<script"})) return next_end;
      end_of_escape = close == npos ? text.find("-->", at + 2) : close;
    }
  }
  return text.size();
}

}  // namespace webkind
