#pragma once

#include <simdjson.h>

#include <optional>
#include <string_view>

namespace webkind {

/// One JSON text, parsed. It accepts what Python's `json` writes, as `standard_json` says. A small
/// text uses its thread's parser, so its values last only until that thread parses the next.
class ParsedJson {
 public:
  explicit ParsedJson(std::string_view json);
  ParsedJson(const ParsedJson&) = delete;
  ParsedJson& operator=(const ParsedJson&) = delete;
  ~ParsedJson() = default;

  /// Holds the error where the text is no JSON.
  [[nodiscard]] simdjson::simdjson_result<simdjson::dom::element> root() const { return root_; }

 private:
  /// A parser keeps buffers of many times its longest text, so a long text gets its own.
  std::optional<simdjson::dom::parser> own_parser_;
  simdjson::simdjson_result<simdjson::dom::element> root_;
};

}  // namespace webkind
