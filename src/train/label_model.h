#pragma once

#include "model/safetensors.h"
#include "train/data/dataset.h"
#include "train/labels/taxonomy.h"

namespace webkind {

/// Gives the name of the model that a file of categories makes.
std::string name_of_labels(const std::string& file_or_iab);

/// Throws Error, with the cause alone, where no name has a known word.
Archive model_from_names(const std::string& name, const Taxonomy& taxonomy,
                         const LabelOptions& options);

/// Reads the options' categories and any rows. The rows' labels get the spelling of the categories,
/// and one that is no category becomes one, with a warning.
Dataset load_with_labels(const DataOptions& data, const TrainingOptions& options);

}  // namespace webkind
