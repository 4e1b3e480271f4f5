#include "formats/json/json_parser.h"

#include "base/limits.h"
#include "formats/json/json_edits.h"

namespace webkind {

ParsedJson::ParsedJson(std::string_view json) {
  thread_local simdjson::dom::parser shared_parser;
  simdjson::dom::parser& parser =
      json.size() > limits::mebibyte ? own_parser_.emplace() : shared_parser;
  root_ = parser.parse(json.data(), json.size());
  if (root_.error() == simdjson::MEMALLOC) throw std::bad_alloc();
  if (root_.error() != simdjson::SUCCESS) root_ = parser.parse(standard_json(json));
}

}  // namespace webkind
