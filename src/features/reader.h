#pragma once

#include <memory>
#include <string_view>
#include <typeinfo>

#include "features/document_tokens.h"
#include "features/documents.h"
#include "model/word_tables.h"
#include "text/preprocessor.h"

namespace webkind {

/// Turns documents into words. Training and classifying share it, so they cannot disagree.
/// Model files rely on exactly what it does.
class Reader {
 public:
  /// Makes the reader for a model of this kind.
  static std::unique_ptr<const Reader> make(Kind kind, Preprocessing preprocessing,
                                            WordTables tables);

  Reader(Preprocessing preprocessing, WordTables tables);
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  virtual ~Reader() = default;

  /// Leaves the document's tokens in `slot`, in the memory of any that it holds. They are empty
  /// where the document has nothing for this reader.
  virtual void read_into(const Document& document, std::unique_ptr<Tokens>& slot) const = 0;
  [[nodiscard]] std::unique_ptr<Tokens> read(const Document& document) const {
    std::unique_ptr<Tokens> tokens;
    read_into(document, tokens);
    return tokens;
  }
  /// Applies feature extension, the last step of `read`, to tokens that were made before the
  /// extension library existed.
  void extend(Tokens& tokens) const;
  /// Says whether both make the same tokens of any document.
  [[nodiscard]] bool reads_like(const Reader& other) const;

  /// Says whether it has learnt the language or has glosses for it. A model without a glossary
  /// cannot tell, and claims all.
  [[nodiscard]] bool covers(std::string_view language) const;

  [[nodiscard]] const Preprocessing& preprocessing() const { return preprocessing_; }
  [[nodiscard]] const WordTables& tables() const { return tables_; }

 protected:
  /// Makes `slot` hold empty tokens of this type.
  template <class OfKind>
  static OfKind& start(std::unique_ptr<Tokens>& slot) {
    if (Tokens* used = slot.get(); used != nullptr && typeid(*used) == typeid(OfKind)) {
      used->clear();
    } else {
      slot = std::make_unique<OfKind>();
    }
    return static_cast<OfKind&>(*slot);
  }

  [[nodiscard]] const Preprocessor& preprocessor() const { return preprocessor_; }

 private:
  Preprocessing preprocessing_;
  WordTables tables_;
  Preprocessor preprocessor_;
};

/// Counts the rows of a network's table: the vocabulary's, one for unknown words, and those of
/// character n-grams.
inline std::size_t table_rows(const Preprocessing& preprocessing, std::size_t vocabulary_size) {
  return vocabulary_size + 1 + preprocessing.character_rows;
}

}  // namespace webkind
