#pragma once

#include "webkind/annotate.h"

namespace webkind {

enum class ShardType : std::uint8_t { json_lines, parquet, archive };

/// Goes by the extension, and gives nothing for another kind of file.
std::optional<ShardType> shard_type_of(const std::filesystem::path& path);

/// Does what `find_shards` says. Throws Error for an input that is missing or holds no shard.
std::vector<std::filesystem::path> shards_among(const std::vector<std::filesystem::path>& inputs,
                                                const std::filesystem::path& output);

/// Gives the name of the shard that is made from `input`.
std::string output_name_of(const std::filesystem::path& input, std::optional<ShardFormat> format);

/// The folder that a run writes to. Its hidden folder ".webkind" has the settings of the first run,
/// the drafts, and a note for each finished shard with the size of its input and its counts.
class OutputFolder {
 public:
  /// Makes the folder. Throws Error where it was made with other settings.
  OutputFolder(std::filesystem::path path, const std::string& settings);

  static std::filesystem::path note_of(const std::filesystem::path& shard);

  /// Gives the counts of a shard that is finished. Throws Error where a file of that name is not
  /// the shard of this input.
  [[nodiscard]] std::optional<AnnotationSummary> finished(const std::string& name,
                                                          const std::filesystem::path& input) const;
  /// Must come before the shard is published.
  void write_note(const std::string& name, const std::filesystem::path& input,
                  const AnnotationSummary& counts) const;

 private:
  std::filesystem::path path_;
};

}  // namespace webkind
