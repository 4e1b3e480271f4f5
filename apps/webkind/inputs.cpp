#include "inputs.h"

#include <algorithm>
#include <array>

#include "serve/access.h"

namespace webkind::command {
namespace {

bool has_list_extension(const std::string& name) {
  std::filesystem::path path = lower_case(name);
  if (path.extension() == ".gz" || path.extension() == ".zst") path = path.stem();
  constexpr std::array extensions{".txt",    ".csv",  ".tsv",  ".tab",     ".jsonl",
                                  ".ndjson", ".json", ".xlsx", ".parquet", ".warc",
                                  ".wet",    ".arc",  ".wacz"};
  return std::ranges::find(extensions, path.extension()) != extensions.end();
}

/// Says whether a word beside --input was meant as a further file, though there is none: a rotated
/// log, or a pattern that matched nothing. No host has such an ending.
bool names_missing_list(const std::string& word) {
  const std::filesystem::path path = word;
  const std::string extension = lower_case(path.extension().string());
  const bool is_rotated = extension.size() > 1 &&
                          extension.find_first_not_of("0123456789", 1) == std::string::npos &&
                          word.find_first_not_of("0123456789.") != std::string::npos;
  std::error_code ignored;
  return word.find_first_of(" :") == std::string::npos && !exists(path, ignored) &&
         (!path.has_parent_path() || is_directory(path.parent_path(), ignored)) &&
         (has_list_extension(word) || is_rotated || extension == ".gz" || extension == ".zst" ||
          extension.starts_with(".log") || word.ends_with('*'));
}

}  // namespace

void sort_inputs(InputOptions& input, bool takes_files,
                 const std::function<void(const std::string&)>& warn) {
  const auto is_list = [&](const std::string& argument) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(argument, ignored) &&
           (!takes_files || has_list_extension(argument));
  };
  if (!input.files.empty()) {
    const auto is_meant_as_list = [&](const std::string& word) {
      return is_list(word) || names_missing_list(word);
    };
    std::ranges::copy_if(input.arguments, std::back_inserter(input.files), is_meant_as_list);
    std::erase_if(input.arguments, is_meant_as_list);
  } else if (const auto file = std::ranges::find_if(input.arguments, is_list);
             file != input.arguments.end() && !takes_files) {
    warn("the name '" + *file + "' is classified itself; to read that file, put --input before it");
  }
}

}  // namespace webkind::command
