#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/fault.h"

namespace webkind {

/// The page within an MHTML file (RFC 2557), which is how browsers save one whole.
struct SavedPage {
  std::string html;
  /// Charset and address are empty where the file does not give them.
  std::string charset;
  std::string url;
  /// Whether the file ends within the page's part.
  bool is_truncated = false;
};

/// Reads the root part, and none of the frames and resources. Gives nothing for other bytes than
/// MHTML or a mail in HTML, and a fault for MHTML without a page.
std::optional<OrFault<SavedPage>> read_mhtml(std::string_view bytes);

}  // namespace webkind
