#include "formats/tables/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/files.h"
#include "base/limits.h"
#include "base/option_names.h"
#include "base/strings.h"
#include "base/suggestion.h"

namespace webkind {

bool is_same_column(std::string_view a, std::string_view b) {
  const auto plain = [](char c) { return c == ' ' || c == '-' ? '_' : to_lower(c); };
  return std::ranges::equal(trim(a), trim(b), {}, plain, plain);
}

bool is_read(std::string_view column, const std::vector<std::string>& read_columns) {
  return read_columns.empty() || std::ranges::any_of(read_columns, [&](std::string_view name) {
           return is_same_column(name, column) ||
                  is_same_column(name.substr(0, name.find('.')), column);
         });
}

std::optional<std::size_t> Table::find_column(std::string_view name) const {
  return webkind::find_column(columns_, name, name_);
}

std::optional<std::size_t> find_column(const std::vector<std::string>& columns,
                                       std::string_view name, const std::filesystem::path& file) {
  for (const bool must_be_exact : {true, false}) {
    std::optional<std::size_t> found;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (must_be_exact ? columns[i] != name : !is_same_column(columns[i], name)) {
        continue;
      }
      if (found) fail_in(file, fmt::format("two columns are named '{}'", name));
      found = i;
    }
    if (found) return found;
  }
  return std::nullopt;
}

std::size_t Table::add_column(std::string name) {
  if (columns_.size() == limits::columns) {
    fail_in(this->name(), fmt::format("more than {} columns", limits::columns));
  }
  columns_.push_back(std::move(name));
  return columns_.size() - 1;
}

std::string advice_on_columns(const std::vector<std::string>& expected,
                              const std::vector<std::string>& present) {
  for (const std::string& name : expected) {
    // A role's own name was not typed by the user, and so cannot be a typo.
    const bool is_typed = !is_among(name, std::array{"url", "text", "file", "html", "label"});
    if (std::string suggestion = did_you_mean(name, present); is_typed && !suggestion.empty())
      return suggestion;
  }
  return with_options("; say which one to use with `columns` ROLE=NAME");
}

}  // namespace webkind
