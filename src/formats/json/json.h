#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace webkind {

/// Appends `text` as a JSON string. Bytes that are not UTF-8 become U+FFFD.
void append_json_string(std::string& out, std::string_view text);

/// Appends a number from 0 to 1 with at most four decimals.
void append_score(std::string& out, float score);
/// The number that `append_score` writes.
double rounded_score(float score);

std::string json_string(std::string_view text);
std::string json_array(const std::vector<std::string>& strings);

/// The elements of a JSON array, those that are no strings as JSON; nothing if it is no array.
std::optional<std::vector<std::string>> parse_json_array(std::string_view json);

}  // namespace webkind
