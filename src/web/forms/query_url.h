#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "web/addresses/url.h"
#include "web/forms/forms.h"

namespace webkind {

/// Gives the address that the form's action is relative to: that of its page or frame, or its base.
std::optional<Url> base_of_action(const ParsedForm& form, const PageHead& head,
                                  std::string_view page_url);

/// Gives the address that a browser calls when a person types into the form's search box and
/// presses Enter, with "{query}" for what is typed. It is empty unless the form has a submission
/// whose action leads to an absolute address, and where it would give a password away. The fields'
/// roles, if they have any, pick the box.
std::string query_url_of(const ParsedForm& form, const PageHead& head, std::string_view page_url);

}  // namespace webkind
