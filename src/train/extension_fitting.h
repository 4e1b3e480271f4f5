#pragma once

#include <map>
#include <span>

#include "classify/reader.h"
#include "text/extension.h"
#include "webkind/options.h"

namespace webkind {

struct FittedExtension {
  ExtensionLibrary library;
  /// On every tenth text, by a model of the others. Empty where there are too few.
  std::map<Smoothing, double> perplexities;
};

/// Fits the bigram model to the training rows' `readings`, and to the options' further texts as
/// `reader` reads them.
FittedExtension fit_extension(std::span<const Reading> readings, const Reader& reader,
                              const TrainingOptions& options);

}  // namespace webkind
