#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "text/dictionary.h"

namespace webkind {

/// Splits run-together words ("coolmath") into the likeliest sequence of dictionary words.
class WordSplitter {
 public:
  /// `dictionary` must outlive the splitter.
  explicit WordSplitter(const Dictionary& dictionary) : dictionary_(&dictionary) {}

  /// Appends the pieces of a folded token. What the dictionary cannot explain stays in one piece,
  /// as do numbers, tokens beyond ASCII and tokens longer than a host name's label can be. Returns
  /// true where the token fell into words that leave no doubt of its language.
  bool split(std::string_view token, std::vector<std::string_view>& pieces) const;

 private:
  struct Piece;

  /// Gives the pieces that may be words. They last until the thread's next call.
  [[nodiscard]] std::span<const Piece> likely_words(std::string_view token) const;

  const Dictionary* dictionary_;
};

}  // namespace webkind
