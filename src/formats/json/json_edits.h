#pragma once

#include <string>
#include <string_view>
#include <vector>

// Edits of single values in a JSON text, which leave every other byte as it was written.

namespace webkind {

/// Makes standard JSON of what Python's `json` writes, as `to_standard_json` says. Invalid JSON
/// stays invalid.
std::string standard_json(std::string_view json);

struct JsonMember {
  std::string key;
  /// The value as it was written.
  std::string json;
};

/// Gives none for what is no object.
std::vector<JsonMember> members_of(std::string_view object);
std::string object_of(const std::vector<JsonMember>& members);

/// Gives an object with `json` as the value of `key`, in place of any that it has. The object must
/// be one that ParsedJson accepts.
std::string with_member(std::string object, std::string_view key, std::string_view json);
/// Appends what `with_member` gives for an object that lacks the key.
void append_with_new_member(std::string& out, std::string_view object, std::string_view key,
                            std::string_view json);

}  // namespace webkind
