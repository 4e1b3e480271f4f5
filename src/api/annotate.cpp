#include "webkind/annotate.h"

#include "annotate/annotator.h"
#include "annotate/shard_files.h"
#include "api/model_access.h"

namespace webkind {

std::vector<std::filesystem::path> find_shards(const std::vector<std::filesystem::path>& inputs,
                                               const std::filesystem::path& output) {
  return shards_among(inputs, output);
}

AnnotationSummary annotate(const std::vector<std::filesystem::path>& inputs,
                           const AnnotateOptions& options, const std::vector<Model>& models,
                           const ClassifierOptions& reading) {
  return run_annotation(inputs, options, ModelAccess::loaded(models), reading);
}

}  // namespace webkind
