#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "classify/evidence.h"

namespace webkind {

/// An item as one model reads it, before it is turned into numbers.
struct Reading {
  /// In a URL the suffix is a word such as ".org", and
  /// "/" stands between the host and the path.
  std::vector<std::string> words;
  /// One for each word of a text; URLs have none.
  std::vector<float> weights;
  /// How many words, from the end, were added by extension.
  std::size_t added_words = 0;

  /// The foreign words that `words` has glosses for, each with its weight. The linear part learns
  /// them too, for they say more than their glosses.
  std::vector<Passage> glossed_words;
  /// Where the model reads other languages.
  std::string_view language;

  /// Of a URL, as its n-grams are taken from them; and how many words the host has.
  std::string host;
  std::string path;
  std::size_t host_words = 0;

  /// Of a form.
  std::vector<Mark> marks;
  /// Of an image, in place of all the above.
  std::vector<float> image_features;

  /// Whether there is nothing to go on.
  [[nodiscard]] bool is_empty() const { return words.empty() && image_features.empty(); }
};

}  // namespace webkind
