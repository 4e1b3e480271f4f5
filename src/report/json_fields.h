#pragma once

#include <simdjson.h>

#include <string>

namespace webkind {

/// Gives the string under `key`, or an empty one where there is none.
inline std::string text_of(simdjson::simdjson_result<simdjson::dom::element> object,
                           const char* key) {
  std::string_view text;
  return object[key].get(text) == simdjson::SUCCESS ? std::string(text) : "";
}

inline std::string text_of(simdjson::dom::element object, const char* key) {
  return text_of(simdjson::simdjson_result<simdjson::dom::element>(simdjson::dom::element(object)),
                 key);
}

}  // namespace webkind
