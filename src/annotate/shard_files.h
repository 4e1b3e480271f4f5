#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "webkind/annotate.h"

namespace webkind {

enum class ShardType : std::uint8_t { json_lines, parquet, archive };

/// Goes by the extension, and gives nothing for another kind of file.
std::optional<ShardType> shard_type_of(const std::filesystem::path& path);

/// Does what `find_shards` says. The list includes what should be a shard and cannot be read, such
/// as a broken link, so that it fails aloud. `warn` names the other files of a folder. Throws Error
/// for an input that is missing or holds no shard.
std::vector<std::filesystem::path> shards_among(
    const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output,
    const std::function<void(const std::string&)>& warn = {});

/// Throws Error for a file of that list which is no shard that can be opened.
ShardType require_shard(const std::filesystem::path& path);

/// Gives the name of the shard that is made from `input`.
std::string output_name_of(const std::filesystem::path& input, std::optional<ShardFormat> format);

}  // namespace webkind
