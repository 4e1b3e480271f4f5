#pragma once

#include <memory>
#include <string>
#include <vector>

#include "classify/evidence.h"
#include "model/description.h"
#include "nn/input.h"
#include "text/preprocessor.h"
#include "text/word_index.h"

namespace webkind {

/// An item as one model reads it, before the model's vocabulary is applied.
struct Reading {
  /// Empty where there is nothing to go on. In a URL the suffix is a word such as ".org", and
  /// "/" stands between the host and the path.
  std::vector<std::string> words;
  /// One for each word of a text; URLs have none.
  std::vector<float> weights;
  std::vector<WeightedRow> features;
};

/// Turns evidence into words and features, and those into numbers. Training and classifying
/// share it, so they cannot disagree. Model files rely on exactly what it does.
class Reader {
 public:
  /// `dictionary` may be null where the steps need none.
  Reader(Kind kind, const Preprocessing& preprocessing,
         std::shared_ptr<const Dictionary> dictionary);

  [[nodiscard]] Reading read(const Evidence& evidence) const;

  /// The network's rows are the vocabulary's, one for unknown words, then those of characters.
  [[nodiscard]] Input encode(Reading reading, const WordIndex& vocabulary) const;
  [[nodiscard]] std::size_t table_rows(const WordIndex& vocabulary) const {
    return vocabulary.size() + 1 + preprocessing_.character_rows;
  }

 private:
  [[nodiscard]] Reading read_url(const Url& url) const;
  [[nodiscard]] Reading read_text(const std::vector<Passage>& passages) const;

  Kind kind_;
  Preprocessing preprocessing_;
  Preprocessor preprocessor_;
};

}  // namespace webkind
