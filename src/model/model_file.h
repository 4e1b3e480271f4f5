#pragma once

#include <filesystem>

#include "model/safetensors.h"

namespace webkind {

/// Raise it with any change that an earlier release would misread, and keep reading the old ones.
inline constexpr int model_format_version = 5;

/// Reads a model file and checks its version and checksum. Throws Error naming file and cause.
Archive read_model_file(const std::filesystem::path& path);

/// Adds the checksum and, where it has none, the earliest version, and writes atomically.
void write_model_file(const std::filesystem::path& path, Archive archive);

}  // namespace webkind
