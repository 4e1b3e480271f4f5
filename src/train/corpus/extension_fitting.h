#pragma once

#include <map>
#include <span>

#include "features/reader.h"
#include "text/extension.h"
#include "webkind/options.h"

namespace webkind {

struct FittedExtension {
  ExtensionLibrary library;
  /// Perplexity of every tenth text under a model of the others. It is missing where the
  /// texts are too few.
  std::map<Smoothing, double> perplexities;
};

/// Fits the bigram model to the training rows' tokens, and to the options' further texts as
/// `reader` reads them.
FittedExtension fit_extension(const TokenLists& token_lists, const Reader& reader,
                              const TrainingOptions& options);

}  // namespace webkind
