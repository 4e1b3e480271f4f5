#include "formats/json/json_edits.h"

#include <simdjson.h>

#include <charconv>
#include <cstdint>

#include "base/strings.h"
#include "formats/json/json.h"
#include "formats/json/json_output.h"

namespace webkind {
namespace {

namespace ondemand = simdjson::ondemand;

/// A padded copy of a JSON text for simdjson to walk, and the edited text that grows meanwhile.
class JsonEditor {
 public:
  explicit JsonEditor(std::string_view json) : json_(json) {}

  simdjson::simdjson_result<ondemand::document> walk() { return parser_.iterate(json_); }

  /// `part` is a view that the walk gave, and lies behind all earlier ones.
  void replace(std::string_view part, std::string_view with) {
    const auto start = static_cast<std::size_t>(part.data() - json_.data());
    edited_.append(std::string_view(json_).substr(copied_, start - copied_)).append(with);
    copied_ = start + part.size();
  }

  [[nodiscard]] bool has_edits() const { return copied_ > 0; }

  std::string finish() {
    return std::move(edited_.append(std::string_view(json_).substr(copied_)));
  }

 private:
  simdjson::padded_string json_;
  ondemand::parser parser_;
  std::string edited_;
  std::size_t copied_ = 0;
};

template <class Number>
bool overflows(std::string_view token) {
  Number number = 0;
  const auto [end, code] = std::from_chars(token.begin(), token.end(), number);
  return code == std::errc::result_out_of_range && end == token.end();
}

bool is_too_large_a_number(std::string_view token) {
  return overflows<double>(token) || (token.starts_with('-') ? overflows<std::int64_t>(token)
                                                             : overflows<std::uint64_t>(token));
}

/// simdjson gives U+FFFD for half a surrogate pair where it is asked to.
void standardise_string(std::string_view token, std::string_view text, JsonEditor& editor) {
  if (contains(text, "\xEF\xBF\xBD")) editor.replace(trim(token), json_string(text));
}

// NOLINTNEXTLINE(misc-no-recursion): it stops at simdjson's greatest depth
void standardise(ondemand::value value, std::size_t depth, JsonEditor& editor) {
  if (depth + 2 >= simdjson::DEFAULT_MAX_DEPTH)
    throw simdjson::simdjson_error(simdjson::DEPTH_ERROR);
  const std::string_view token = trim(value.raw_json_token());
  if (token.starts_with('{')) {
    for (ondemand::field member : value.get_object()) {
      const std::string_view key = member.key_raw_json_token();
      standardise_string(key, member.unescaped_key(true), editor);
      standardise(member.value(), depth + 1, editor);
    }
  } else if (token.starts_with('[')) {
    for (auto element : value.get_array()) standardise(element.value(), depth + 1, editor);
  } else if (token.starts_with('"')) {
    standardise_string(token, value.get_string(true), editor);
  } else if (token == "NaN" || token == "Infinity" || token == "-Infinity") {
    editor.replace(token, "null");
  } else if (is_too_large_a_number(token)) {
    editor.replace(token, json_string(token));
  }
}

/// Returns false where the object lacks the key.
bool replace_member(std::string& object, std::string_view key, std::string_view json) {
  JsonEditor editor(object);
  auto document = editor.walk();
  for (ondemand::field member : document.get_object()) {
    if (member.escaped_key() == key) editor.replace(trim(member.value().raw_json().value()), json);
  }
  if (!editor.has_edits()) return false;
  object = editor.finish();
  return true;
}

}  // namespace

std::string standard_json(std::string_view json) {
  // In brackets, a text that is one scalar needs no case of its own.
  JsonEditor editor('[' + std::string(json) + ']');
  try {
    auto document = editor.walk();
    standardise(document.get_value(), 0, editor);
  } catch (const simdjson::simdjson_error&) {
    return std::string(json);
  }
  const std::string edited = editor.finish();
  return edited.substr(1, edited.size() - 2);
}

std::vector<JsonMember> members_of(std::string_view object) try {
  std::vector<JsonMember> members;
  if (!trim(object).starts_with('{')) return members;
  JsonEditor editor(object);
  auto document = editor.walk();
  for (ondemand::field member : document.get_object()) {
    std::string key(member.unescaped_key(true).value());
    members.push_back({std::move(key), std::string(trim(member.value().raw_json().value()))});
  }
  return members;
} catch (const simdjson::simdjson_error&) {
  return {};
}

std::string object_of(const std::vector<JsonMember>& members) {
  std::string object = "{";
  for (const auto& [key, json] : members) {
    if (object.size() > 1) object += ',';
    append_json_string(object, key);
    object.append(":").append(json);
  }
  return object + '}';
}

std::string with_member(std::string object, std::string_view key, std::string_view json) {
  const std::string quoted = json_string(key);
  try {
    if (contains(object, quoted) && replace_member(object, key, json)) return object;
  } catch (const simdjson::simdjson_error&) {
    return object;
  }
  std::string longer;
  append_with_new_member(longer, object, key, json);
  return longer;
}

void append_with_new_member(std::string& out, std::string_view object, std::string_view key,
                            std::string_view json) {
  const std::string_view open = object.substr(0, object.rfind('}'));
  JsonOutput text(out);
  text.raw(open);
  if (!trim(open).ends_with('{')) text.raw(',');
  text.string(key);
  text.raw(':');
  text.raw(json);
  text.raw('}');
}

}  // namespace webkind
