#pragma once

#include <map>
#include <span>

#include "features/reader.h"
#include "text/extension.h"
#include "webkind/options.h"

namespace webkind {

struct FittedExtension {
  ExtensionLibrary library;
  /// They are measured on every tenth text by a model of the others, and are missing where the
  /// texts are too few.
  std::map<Smoothing, double> perplexities;
};

/// Fits the bigram model to the training rows' `readings`, and to the options' further texts as
/// `reader` reads them.
FittedExtension fit_extension(const Readings& readings, const Reader& reader,
                              const TrainingOptions& options);

}  // namespace webkind
