#include "annotate/shard_files.h"

#include <fmt/format.h>

#include <fstream>
#include <iomanip>
#include <sstream>

#include "base/draft_file.h"
#include "base/limits.h"
#include "base/option_names.h"
#include "base/strings.h"
#include "formats/byte_stream.h"
#include "formats/folder_walk.h"

namespace webkind {

namespace fs = std::filesystem;

std::optional<ShardType> shard_type_of(const fs::path& path) {
  const std::string extension = content_extension(path);
  if (extension == ".jsonl" || extension == ".json" || extension == ".ndjson")
    return ShardType::json_lines;
  if (extension == ".parquet") return ShardType::parquet;
  return has_archive_extension(path) ? std::optional(ShardType::archive) : std::nullopt;
}

std::vector<fs::path> shards_among(const std::vector<fs::path>& inputs, const fs::path& output) {
  std::vector<fs::path> shards;
  for (const fs::path& input : inputs) {
    const std::size_t before = shards.size();
    if (is_folder(input)) {
      FolderWalk walk;
      walk.enter(input);
      while (const auto path = walk.next()) {
        // The output folder may lie within this one, and a run that resumes must not read its own
        // shards.
        std::error_code ignored;
        const bool is_ours = equivalent(path->parent_path(), output, ignored) &&
                             exists(OutputFolder::note_of(*path), ignored);
        if (shard_type_of(*path) && !is_ours && !path->filename().string().starts_with('_'))
          shards.push_back(*path);
      }
    } else if (const InputFile readable(input); shard_type_of(input)) {
      shards.push_back(input);
    }
    if (shards.size() == before)
      fail_in(input, "expected JSON Lines, Parquet, WARC or WET, by its extension");
  }
  return shards;
}

std::string output_name_of(const fs::path& input, std::optional<ShardFormat> format) {
  const auto type = shard_type_of(input);
  const bool wants_parquet = format ? format == ShardFormat::parquet : type == ShardType::parquet;
  if (type == (wants_parquet ? ShardType::parquet : ShardType::json_lines)) return input.filename();
  fs::path stem = input.filename();
  while (shard_type_of(stem)) stem = stem.stem();
  if (wants_parquet) return stem.string() + ".parquet";
  return stem.string() + (type == ShardType::archive ? ".jsonl.zst" : ".jsonl");
}

OutputFolder::OutputFolder(fs::path path, const std::string& settings) : path_(std::move(path)) {
  const fs::path own = path_ / ".webkind";
  std::error_code code;
  create_directories(own, code);
  if (code) fail_in(path_, code.message());
  const auto is_note = [](const fs::path& each) { return each.extension() == ".done"; };
  const std::string earlier =
      exists(own / "settings") ? read_file(own / "settings", limits::mebibyte).value_or("") : "";
  if (earlier == settings) return;
  if (earlier.empty() || std::ranges::none_of(list_folder(own), is_note)) {
    write_atomically(own / "settings", settings);
    return;
  }
  const auto lines = split(earlier, "\n");
  const auto wanted = split(settings, "\n");
  const auto differing = std::ranges::mismatch(lines, wanted).in1;
  fail_in(path_, fmt::format("it holds results of other models or options ({}); ",
                             differing == lines.end() ? "" : *differing) +
                     with_options("choose another `output`"));
}

fs::path OutputFolder::note_of(const fs::path& shard) {
  return shard.parent_path() / ".webkind" / (shard.filename().string() + ".done");
}

std::optional<AnnotationSummary> OutputFolder::finished(const std::string& name,
                                                        const fs::path& input) const {
  if (!exists(path_ / name)) return std::nullopt;
  std::ifstream note(note_of(path_ / name));
  AnnotationSummary counts{.shards_found_done = 1};
  std::uint64_t input_bytes = 0;
  if (!(note >> input_bytes >> counts.all.documents >> counts.all.words >> counts.errors) ||
      input_bytes != FileStamp::of(input).size)
    fail_in(path_ / name,
            "it is there already, and was not made from " + input.string() + " as that is now");
  Tally tally;
  for (std::string model, label;
       note >> std::quoted(model) >> std::quoted(label) >> tally.documents >> tally.words;)
    counts.labels[model][label] = tally;
  return counts;
}

void OutputFolder::write_note(const std::string& name, const fs::path& input,
                              const AnnotationSummary& counts) const {
  std::ostringstream note;
  note << FileStamp::of(input).size << ' ' << counts.all.documents << ' ' << counts.all.words << ' '
       << counts.errors << '\n';
  for (const auto& [model, labels] : counts.labels) {
    for (const auto& [label, tally] : labels)
      note << std::quoted(model) << ' ' << std::quoted(label) << ' ' << tally.documents << ' '
           << tally.words << '\n';
  }
  write_atomically(note_of(path_ / name), note.str());
}

}  // namespace webkind
