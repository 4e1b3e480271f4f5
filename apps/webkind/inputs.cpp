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

}  // namespace

void sort_inputs(InputOptions& input, bool takes_files,
                 const std::function<void(const std::string&)>& warn) {
  const auto is_list = [&](const std::string& argument) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(argument, ignored) &&
           (!takes_files || has_list_extension(argument));
  };
  if (!input.files.empty()) {
    std::ranges::copy_if(input.arguments, std::back_inserter(input.files), is_list);
    std::erase_if(input.arguments, is_list);
  } else if (const auto file = std::ranges::find_if(input.arguments, is_list);
             file != input.arguments.end() && !takes_files) {
    warn("the name '" + *file + "' is classified itself; to read that file, put --input before it");
  }
}

}  // namespace webkind::command
