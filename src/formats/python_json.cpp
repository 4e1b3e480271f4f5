#include "formats/python_json.h"

#include <charconv>
#include <cstdint>

#include "base/strings.h"

namespace webkind {
namespace {

constexpr std::size_t escape_size = 6;

/// Gives 0xD800 or 0xDC00 where the text starts with the escape of that half of a pair.
unsigned surrogate_at(std::string_view text) {
  unsigned code = 0;
  if (text.size() >= escape_size && text.starts_with("\\u"))
    std::from_chars(text.begin() + 2, text.begin() + escape_size, code, 16);
  return code & 0xFC00U;
}

/// Moves the string at the start of `json`, with its quotes, to `out`.
void move_string(std::string_view& json, std::string& out) {
  const auto move = [&](std::size_t count) {
    out += json.substr(0, count);
    json.remove_prefix(std::min(count, json.size()));
  };
  for (move(1); !json.empty() && json.front() != '"';) {
    const unsigned half = surrogate_at(json);
    if (half == 0xD800 && surrogate_at(json.substr(escape_size)) == 0xDC00) {
      move(2 * escape_size);
    } else if (half == 0xD800 || half == 0xDC00) {
      out += "\\ufffd";
      json.remove_prefix(escape_size);
    } else {
      move(json.front() == '\\' ? 2 : json.find_first_of("\"\\"));
    }
  }
  move(1);
}

template <class Number>
bool overflows(std::string_view word) {
  Number number = 0;
  const auto [end, code] = std::from_chars(word.begin(), word.end(), number);
  return code == std::errc::result_out_of_range && end == word.end();
}

}  // namespace

std::string standard_json(std::string_view json) {
  std::string out;
  out.reserve(json.size());
  while (!json.empty()) {
    if (json.front() == '"') {
      move_string(json, out);
      continue;
    }
    const std::string_view word =
        json.substr(0, std::max<std::size_t>(json.find_first_of("\",:[]{} \t\r\n"), 1));
    json.remove_prefix(word.size());
    if (word == "NaN" || word == "Infinity" || word == "-Infinity") {
      out += "null";
    } else if (overflows<double>(word) ||
               (word.starts_with('-') ? overflows<std::int64_t>(word)
                                      : overflows<std::uint64_t>(word))) {
      out.append("\"").append(word) += '"';
    } else {
      out += word;
    }
  }
  return out;
}

}  // namespace webkind
