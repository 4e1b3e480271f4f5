#include "train/label_model.h"

#include <fmt/format.h>

#include <map>

#include "base/files.h"
#include "base/hash.h"
#include "base/option_names.h"
#include "base/strings.h"
#include "base/suggestion.h"
#include "model/description.h"
#include "model/kind_traits.h"
#include "train/labels/prototypes.h"
#include "train/trainer.h"
#include "webkind/error.h"

namespace webkind {
namespace {

void add_prototypes(const Taxonomy& taxonomy, bool has_other,
                    const std::function<void(const std::string&)>& warn, Dataset& dataset) {
  if (!traits_of(dataset.kind).takes_label_names)
    throw UsageError(with_options("`labels` is for URLs, texts, pages and forms"));
  dataset.prototypes = std::make_shared<const Prototypes>(taxonomy, dataset.kind, has_other);
  dataset.credit = taxonomy.credit;
  const std::vector<std::string>& unknown = dataset.prototypes->unknown;
  if (unknown.empty() || !dataset.samples.empty()) return;
  const std::string message =
      "no word of '" + join(unknown, "', '") + "' is known; add a description in plain words";
  if (unknown.size() == taxonomy.categories().size()) throw Error(message);
  if (warn) warn(message);
}

std::string spelling_of(const std::string& cell, const DataOptions& data, Taxonomy& taxonomy) try {
  if (auto label = taxonomy.find(cell)) return std::move(*label);
  std::vector<std::string> labels;
  for (const Category& category : taxonomy.categories()) labels.push_back(category.label);
  warn(data,
       "'" + cell + "' is none of the categories, and becomes one" + did_you_mean(cell, labels));
  return taxonomy.add(cell);
} catch (const Error& error) {
  fail_in(data.path, error.what());
}

}  // namespace

std::string name_of_labels(const std::string& file_or_iab) {
  if (equal_ignoring_case(file_or_iab, "iab")) return "iab";
  std::filesystem::path path = file_or_iab;
  if (path.extension() == ".gz" || path.extension() == ".zst") path = path.stem();
  return path.stem();
}

Archive model_from_names(const std::string& name, const Taxonomy& taxonomy,
                         const LabelOptions& options) {
  Dataset dataset{.kind = options.kind};
  add_prototypes(taxonomy, options.use_other, options.on_warning, dataset);
  Archive archive =
      train_model(dataset, {}, {}, {.architecture = std::string(labels_architecture), .name = name})
          .archive;
  // The model has no file to checksum, but a resumed run must still tell it from a model of other
  // categories.
  RunningHash hash;
  hash.add(archive.entry("labels")).add(archive.tensors.at("network.output.weight").bytes);
  archive.metadata["checksum"] = fmt::format("{:016x}", hash.state());
  return archive;
}

Dataset load_with_labels(const DataOptions& data, const TrainingOptions& options) {
  Taxonomy taxonomy = Taxonomy::load(options.labels, data.reading.encoding);
  Dataset dataset = data.path.empty() ? Dataset{.kind = data.kind.value_or(Kind::text)}
                                      : load_dataset(data, options.on_progress);
  std::map<std::string, std::string> spellings;
  bool has_other = options.use_other;
  for (Sample& sample : dataset.samples) {
    for (std::string& label : sample.labels) {
      if (!spellings.contains(label)) spellings.emplace(label, spelling_of(label, data, taxonomy));
      label = spellings.at(label);
      has_other = has_other || label == taxonomy.other();
    }
  }
  add_prototypes(taxonomy, has_other, data.on_warning, dataset);
  return dataset;
}

}  // namespace webkind
