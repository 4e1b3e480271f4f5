#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace webkind {

/// The page within an MHTML file (RFC 2557), which is how browsers save one whole.
struct SavedPage {
  std::string html;
  /// These are empty where the file does not give them.
  std::string charset;
  std::string url;
};

/// Gives nothing where the bytes are no MHTML with a page in it.
std::optional<SavedPage> read_mhtml(std::string_view bytes);

}  // namespace webkind
