#pragma once

#include <string_view>
#include <vector>

#include "web/address.h"

/// What an address shows by its form alone.
namespace webkind {

/// The "name=value" parts of its query.
std::vector<std::string_view> parameters_of(const WebAddress& address);

/// Says whether a parameter has a name such as `session_id`, whatever its value.
bool names_session(std::string_view parameter);

/// `address` without what only tracks a visitor or a session, and without passwords in its query.
WebAddress without_tracking(WebAddress address);

/// Gives the form by which a crawl knows an address again, in whatever order its query is linked.
WebAddress with_sorted_query(WebAddress address);

/// Says whether the path ends as that of an image, a download or the like does.
bool is_file(const WebAddress& address);

}  // namespace webkind
