#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/glossary.h"
#include "nn/layers.h"

namespace webkind {

/// Identifies the language of a text: naive Bayes on its words, their letters and their trigrams.
class LanguageTable {
 public:
  struct WordShare {
    std::string language;
    std::string word;
    double share = 0;
  };

  /// Throws Error if the tensors are not a valid language table.
  explicit LanguageTable(const Tensors& tensors);
  /// The first language must be English. `glossed` are those that the glossary covers.
  static void store(std::span<const WordShare> words, const WordIndex& glossed, Tensors& tensors);

  /// Gives an ISO 639-1 code, or "und" for a text with hardly any words of a known language.
  [[nodiscard]] std::string_view identify(std::string_view text, const Glossary& glossary) const;
  [[nodiscard]] bool is_glossed(std::string_view language) const {
    return glossed_.find(language).has_value();
  }

 private:
  WordIndex languages_;
  WordIndex glossed_;
  RowTable likelihoods_;
};

inline constexpr std::string_view unknown_language = "und";

}  // namespace webkind
