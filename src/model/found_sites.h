#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "web/addresses/url.h"
#include "webkind/options.h"

namespace webkind {

struct FoundSite {
  Url address;
  /// The best comes first. There are none where the row is unsure, or is a guess from a name.
  std::vector<std::string> labels;
  /// Score of the first label.
  float score = 1;
};

using TakeFoundSite = std::function<void(FoundSite site)>;

/// Reads a table of records, as `site` writes them, and gives the rows that have an answer. Returns
/// false for any other table. The file must be one that can be opened twice.
bool read_found_sites(const std::filesystem::path& path, InputFormat format,
                      const std::string& encoding, const TakeFoundSite& take);

}  // namespace webkind
