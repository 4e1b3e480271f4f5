#include "formats/json/json.h"

#include <simdjson.h>

#include "formats/json/json_output.h"

namespace webkind {

void append_json_string(std::string& out, std::string_view text) { JsonOutput(out).string(text); }

double rounded_score(float score) { return ten_thousandths(score) / 10000.0; }

void append_score(std::string& out, float score) { JsonOutput(out).score(score); }

std::string json_string(std::string_view text) {
  std::string json;
  append_json_string(json, text);
  return json;
}

std::string json_array(const std::vector<std::string>& strings) {
  std::string json = "[";
  for (const auto& text : strings) {
    if (json.size() > 1) json += ',';
    append_json_string(json, text);
  }
  return json + "]";
}

std::optional<std::vector<std::string>> parse_json_array(std::string_view json) {
  simdjson::dom::parser parser;
  simdjson::dom::array array;
  if (parser.parse(json.data(), json.size()).get(array) != simdjson::SUCCESS) return std::nullopt;
  std::vector<std::string> elements;
  for (const auto element : array) {
    elements.push_back(element.is_string() ? std::string(element.get_string().value_unsafe())
                                           : simdjson::minify(element));
  }
  return elements;
}

}  // namespace webkind
