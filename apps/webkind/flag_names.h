#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <string_view>

namespace webkind::command {

/// Gives the flag that sets an option of the library, for the library's messages.
inline std::string flag_of(std::string_view field) {
  static const std::map<std::string_view, std::string_view> renamed{
      {"architecture", "arch"},
      {"columns", "column"},
      {"component_models", "model"},
      {"fetch_rows", "fetch"},
      {"files", "input"},
      {"labels_from_keywords", "from-keywords"},
      {"learned_weights", "weights"},
      {"models", "model"},
      {"outlier_z", "drop-outliers"},
      {"pretraining_texts", "pretrain"},
      {"tags", "tag"},
      {"use_other", "no-other"}};
  const auto found = renamed.find(field);
  std::string flag = "--" + std::string(found == renamed.end() ? field : found->second);
  std::ranges::replace_if(flag, [](char c) { return c == '_' || c == '.'; }, '-');
  return flag;
}

}  // namespace webkind::command
