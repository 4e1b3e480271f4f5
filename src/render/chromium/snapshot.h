#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "render/browser.h"

namespace webkind {

/// Sends a command to a tab, and gives the JSON of its reply.
using TabCall = std::function<std::string(std::string_view method, std::string_view parameters)>;

/// Writes a tab's document as HTML. Gives nothing where the tab has moved on to another document
/// meanwhile. Throws BrowserFailure where it is too large.
std::optional<Snapshot> take_snapshot(const TabCall& call, const std::string& main_frame);

}  // namespace webkind
