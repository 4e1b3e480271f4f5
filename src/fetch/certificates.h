#pragma once

#include <filesystem>

namespace webkind {

/// Gives the file of the authorities that are trusted: that of CURL_CA_BUNDLE or SSL_CERT_FILE, or
/// else the system's own below `root`. It is empty where there is none. The path that libcurl was
/// built with is of no use, since it does not move with a package.
std::filesystem::path find_certificates(const std::filesystem::path& root = "/");

}  // namespace webkind
