#pragma once

#include <string_view>
#include <vector>

#include "web/addresses/url.h"

/// What an address shows by its text alone, before it is fetched.
namespace webkind {

/// Gives the "name=value" parts of an address's query.
std::vector<std::string_view> parameters_of(const Url& address);

/// Says whether a parameter has a name such as `session_id`, whatever its value.
bool names_session(std::string_view parameter);

/// `address` without what only tracks a visitor or a session, and without passwords in its query.
Url without_tracking(Url address);

/// Gives the form by which a crawl knows an address again, in whatever order its query is linked.
Url with_sorted_query(Url address);

/// Says whether the path ends as that of an image, a download or the like does.
bool is_file(const Url& address);

}  // namespace webkind
