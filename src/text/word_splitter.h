#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "text/dictionary.h"

namespace webkind {

/// Splits run-together words ("coolmath") into the likeliest sequence of dictionary words.
class WordSplitter {
 public:
  /// `dictionary` must outlive the splitter.
  explicit WordSplitter(const Dictionary& dictionary);

  /// Appends the pieces of a folded token. What the dictionary cannot explain stays in one piece,
  /// as do numbers, tokens beyond ASCII and tokens longer than a host name's label can be.
  void split(std::string_view token, std::vector<std::string>& pieces) const;

 private:
  [[nodiscard]] bool may_start_a_word(std::uint32_t hash) const;

  const Dictionary* dictionary_;
  /// One bit for the hash of each prefix of each word, to end a search early.
  std::vector<std::uint64_t> prefix_bits_;
};

}  // namespace webkind
