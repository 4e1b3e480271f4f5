#pragma once

#include <string>

namespace webkind {

/// Such as "0.3.0". Only version.cpp is compiled with it, so a new version compiles one file again.
const std::string& release_version();

}  // namespace webkind
