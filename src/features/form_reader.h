#pragma once

#include "features/text_reader.h"

namespace webkind {

/// Reads a form's words and, where the model asks for them, its markup and its page's title.
class FormReader final : public TextReader {
 public:
  using TextReader::TextReader;

  void read_into(const Document& document, std::unique_ptr<Tokens>& slot) const override;

 private:
  /// The few words of a form do not show its language, so each is looked up.
  [[nodiscard]] bool glosses_english() const override { return true; }
  /// Gives the marks that the model reads, each followed by its English gloss if it has one.
  [[nodiscard]] std::vector<Mark> with_glosses(const std::vector<Mark>& marks) const;
};

}  // namespace webkind
