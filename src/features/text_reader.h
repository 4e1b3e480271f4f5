#pragma once

#include "features/reader.h"
#include "features/wording.h"

namespace webkind {

struct TextTokens : Tokens {
  /// Also gives the linear part its first group of features, which are the words.
  void encode_words(const Preprocessing& preprocessing, const Vocabulary& vocabulary,
                    Input& input) const override;
  void clear() override;
  [[nodiscard]] std::unique_ptr<Tokens> without(const DecidingWord& word) const override;
  [[nodiscard]] std::vector<std::string> other_words() const override {
    return wording.tokens().strings();
  }

  /// The foreign words that `words` has glosses for, and their weights. The linear part learns them
  /// too, for they say more than their glosses.
  Passages glossed_words;
  /// Empty unless the model reads verbatim.
  Wording wording;
  /// The document must outlive its tokens.
  const TextDocument* document = nullptr;

 protected:
  void add_features(const Preprocessing& preprocessing, FeatureList& features) const override;
};

/// Reads the weighted words of a text or a page, and those of other languages by their glosses.
class TextReader : public Reader {
 public:
  using Reader::Reader;

  void read_into(const Document& document, std::unique_ptr<Tokens>& slot) const override;

 protected:
  void append_passages(const TextDocument& document, TextTokens& tokens) const;
  void append_words(std::string_view text, float weight, TextTokens& tokens) const;
  /// Says whether the words of an English text are looked up in the glossary too.
  [[nodiscard]] virtual bool glosses_english() const { return false; }

 private:
  [[nodiscard]] std::string_view language_in(const TextDocument& document) const;
  /// Shares the model's limit of words among equal parts of the passage.
  void append_throughout(Passage passage, TextTokens& tokens) const;
  /// These four stop once the tokens have `limit` words.
  void append_up_to(std::size_t limit, Passage passage, TextTokens& tokens) const;
  void append_english(std::size_t limit, Passage passage, Tokens& tokens) const;
  void append_folded_words(std::size_t limit, Passage folded, Tokens& tokens) const;
  void append_glossed(std::size_t limit, Passage passage, TextTokens& tokens) const;

  bool only_drops_stop_words_ = preprocessing().steps == WordSteps{.drop_stop_words = true};
};

}  // namespace webkind
