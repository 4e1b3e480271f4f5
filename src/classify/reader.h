#pragma once

#include <string_view>

#include "classify/reading.h"
#include "model/description.h"
#include "model/word_tables.h"
#include "nn/input.h"
#include "text/preprocessor.h"
#include "text/word_index.h"

namespace webkind {

/// Stands in a reading that has no word of its own.
inline constexpr const char* no_word = "-";

/// Turns evidence into words and features, and those into numbers. Training and classifying
/// share it, so they cannot disagree. Model files rely on exactly what it does.
class Reader {
 public:
  Reader(Kind kind, Preprocessing preprocessing, WordTables tables);

  /// Whether it has learnt the language, or has glosses for it. A model without a glossary does not
  /// know.
  [[nodiscard]] bool covers(std::string_view language) const;

  [[nodiscard]] Reading read(const Evidence& evidence) const;
  /// The last step of `read`, for readings that were made before the extension library was.
  void extend(Reading& reading) const;

  /// The network's rows are the vocabulary's, one for unknown words, then those of characters.
  [[nodiscard]] Input encode(const Reading& reading, const WordIndex& vocabulary) const;
  [[nodiscard]] std::size_t table_rows(const WordIndex& vocabulary) const {
    return vocabulary.size() + 1 + preprocessing_.character_rows;
  }

 private:
  [[nodiscard]] Reading read_url(const Url& url) const;
  [[nodiscard]] Reading read_text(const Evidence& evidence) const;
  void append_words(std::string_view text, float weight, Reading& reading) const;
  void append_english(std::string_view folded, float weight, Reading& reading) const;
  void append_glossed(std::string_view text, float weight, Reading& reading) const;
  /// The words of a part of a URL, and then the glosses of those that are foreign.
  void append_runs(std::string_view folded, std::vector<std::string>& words) const;
  [[nodiscard]] std::vector<Mark> with_glosses(const std::vector<Mark>& marks) const;

  Kind kind_;
  Preprocessing preprocessing_;
  WordTables tables_;
  Preprocessor preprocessor_;
};

}  // namespace webkind
