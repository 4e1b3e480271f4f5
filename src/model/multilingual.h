#pragma once

#include <memory>

#include "model/glossary.h"
#include "model/language_table.h"

namespace webkind {

/// All that reading other languages takes. Its tensors are those whose names start with
/// "glossary.".
struct Multilingual {
  explicit Multilingual(const Tensors& all);

  /// From the shipped file, which is read once.
  static std::shared_ptr<const Multilingual> shipped();
  /// The shipped one where the tensors are its own, so that models share it.
  static std::shared_ptr<const Multilingual> of(const Tensors& all);

  [[nodiscard]] std::string_view language_of(std::string_view text) const {
    return languages.identify(text, glossary);
  }

  Tensors tensors;
  Glossary glossary;
  LanguageTable languages;
};

}  // namespace webkind
