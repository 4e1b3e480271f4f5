#include "annotate/settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "annotate/file_digest.h"
#include "base/hash.h"
#include "base/strings.h"

namespace webkind {

std::string settings_of(const LoadedModels& models, const ClassifierOptions& reading,
                        const AnnotateOptions& options) {
  std::string settings = "version 2\n";
  for (const auto& model : models) {
    const ModelInfo& info = *model->info();
    settings += fmt::format("model {} {}\n", info.name, info.checksum);
    // The checksum of a model that was made from labels does not cover their ids.
    if (!info.ids.empty())
      settings += fmt::format("ids {:016x}\n", RunningHash().add(join(info.ids, "\n")).state());
  }
  if (!options.where.empty()) settings += fmt::format("where {}\n", options.where);
  if (!reading.use_other) settings += "use_other false\n";
  for (const auto& path : reading.known)
    settings += fmt::format("known {} {:016x}\n", path.filename().string(), digest_of(path));
  return settings + fmt::format(
                        "format {}\ncolumns {}\nonly {}\nmin_score {}\ntop {}\nexplain {}\ntags "
                        "{}\nuse_url {}\nuse_known {}\nencoding {}\nmain_text {}\n",
                        options.format ? static_cast<int>(*options.format) : -1, options.columns,
                        options.only, options.min_score.value_or(0), reading.top, reading.explain,
                        reading.tags, reading.use_url, reading.use_known, reading.encoding,
                        reading.main_text);
}

}  // namespace webkind
