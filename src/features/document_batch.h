#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "features/reader.h"
#include "model/known_sites.h"
#include "nn/network.h"

namespace webkind {

/// Documents that several models are about to score. Each is read at most once for all the models
/// whose readers agree. One thread uses it, and the documents and readers must outlive it.
class DocumentBatch {
 public:
  /// A null document stands for an item that has nothing to score.
  explicit DocumentBatch(std::vector<const Document*> documents)
      : documents_(std::move(documents)) {}
  DocumentBatch(const DocumentBatch&) = delete;
  DocumentBatch& operator=(const DocumentBatch&) = delete;
  ~DocumentBatch();

  template <class OfKind>
  static DocumentBatch of(const std::vector<OfKind>& documents) {
    std::vector<const Document*> pointers;
    pointers.reserve(documents.size());
    for (const OfKind& document : documents) pointers.push_back(&document);
    return DocumentBatch(std::move(pointers));
  }

  [[nodiscard]] std::size_t size() const { return documents_.size(); }
  [[nodiscard]] const Document* operator[](std::size_t index) const { return documents_[index]; }

  /// Sets `tokens` to what `reader` makes of the documents at these indices, none of which may be
  /// null.
  void read(const Reader& reader, std::span<const std::size_t> indices,
            std::vector<const Tokens*>& tokens);

  /// Encodes the tokens of the document at this index. Models that agree in their words look them
  /// up once between them.
  void encode(std::size_t index, const Tokens& tokens, const Preprocessing& preprocessing,
              const Vocabulary& vocabulary, Input& input);

  /// Gives the matrix for the embeddings of these tokens. It has the rows that another network has
  /// found for them in the same way, or no rows at all.
  Matrix& embeddings(const Network& network, const std::vector<const Tokens*>& tokens);

  /// Looks up the document at this index, which must have a URL, once for all models.
  const std::optional<KnownSite>& known_site(const KnownSites& sites, std::size_t index);

 private:
  struct SharedTokens {
    const Reader* reader = nullptr;
    /// By document index. A slot holds the tokens of an earlier batch until it has been read.
    TokenLists slots;
    std::vector<bool> is_read;
  };

  struct SharedEmbeddings {
    const Network* network = nullptr;
    std::vector<const Tokens*> tokens;
    Matrix rows;
  };

  /// What the last call of `Tokens::encode_words` for a document was given.
  struct WordEncoding {
    const Tokens* tokens = nullptr;
    const Vocabulary* vocabulary = nullptr;
    std::size_t hash_bits = 0;
    std::size_t character_rows = 0;

    bool operator==(const WordEncoding&) const = default;
  };

  std::vector<const Document*> documents_;
  std::vector<SharedTokens> tokens_;
  /// Both go by document index, and the second holds what that call gave.
  std::vector<WordEncoding> encodings_;
  std::vector<Input> encoded_words_;
  std::vector<SharedEmbeddings> embeddings_;
  std::vector<std::optional<KnownSite>> known_sites_;
};

}  // namespace webkind
