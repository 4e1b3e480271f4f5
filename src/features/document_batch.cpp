#include "features/document_batch.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "features/workspace.h"
#include "nn/layers.h"

namespace webkind {

// In reverse, so that each reader of the next batch finds tokens of its own type.
DocumentBatch::~DocumentBatch() {
  for (SharedTokens& each : tokens_ | std::views::reverse)
    Workspace::of_thread().token_lists.give_back(std::move(each.slots));
  if (!encodings_.empty())
    Workspace::of_thread().encoded_words.give_back(std::move(encoded_words_));
}

void DocumentBatch::read(const Reader& reader, std::span<const std::size_t> indices,
                         std::vector<const Tokens*>& tokens) {
  auto shared = std::ranges::find_if(
      tokens_, [&](const SharedTokens& each) { return each.reader->reads_like(reader); });
  if (shared == tokens_.end()) {
    shared = tokens_.insert(
        shared, {&reader, Workspace::of_thread().token_lists.take(), std::vector<bool>(size())});
    shared->slots.resize(std::max(shared->slots.size(), size()));
  }
  tokens.clear();
  for (const std::size_t index : indices) {
    if (!shared->is_read[index]) reader.read_into(*documents_[index], shared->slots[index]);
    shared->is_read[index] = true;
    tokens.push_back(shared->slots[index].get());
  }
}

void DocumentBatch::encode(std::size_t index, const Tokens& tokens,
                           const Preprocessing& preprocessing, const Vocabulary& vocabulary,
                           Input& input) {
  constexpr std::size_t words_worth_a_copy = 16;
  if (tokens.words.size() < words_worth_a_copy) {
    tokens.encode(preprocessing, vocabulary, input);
    return;
  }
  if (encodings_.empty()) {
    encodings_.resize(size());
    encoded_words_ = Workspace::of_thread().encoded_words.take();
    encoded_words_.resize(std::max(encoded_words_.size(), size()));
  }
  const WordEncoding wanted{&tokens, &vocabulary, preprocessing.hash_bits,
                            preprocessing.character_rows};
  if (std::exchange(encodings_[index], wanted) != wanted)
    tokens.encode_words(preprocessing, vocabulary, encoded_words_[index]);
  input = encoded_words_[index];
  tokens.encode_rest(preprocessing, input);
}

Matrix& DocumentBatch::embeddings(const Network& network,
                                  const std::vector<const Tokens*>& tokens) {
  const auto earlier = std::ranges::find_if(embeddings_, [&](const SharedEmbeddings& each) {
    return network.has_embeddings_of(*each.network);
  });
  if (earlier == embeddings_.end()) return embeddings_.emplace_back(&network, tokens).rows;
  if (earlier->tokens == tokens) return earlier->rows;
  // A model may leave some documents out, but all keep their order.
  Matrix rows(tokens.size(), earlier->rows.width());
  auto next = earlier->tokens.begin();
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const auto found = std::find(next, earlier->tokens.end(), tokens[i]);
    if (found == earlier->tokens.end()) continue;
    set_row(rows, i, earlier->rows[static_cast<std::size_t>(found - earlier->tokens.begin())]);
    next = found;
  }
  return embeddings_.emplace_back(&network, tokens, std::move(rows)).rows;
}

const std::optional<KnownSite>& DocumentBatch::known_site(const KnownSites& sites,
                                                          std::size_t index) {
  if (known_sites_.empty()) {
    known_sites_.reserve(size());
    for (const Document* document : documents_) {
      if (document != nullptr && document->url() != nullptr) sites.prefetch(*document->url());
    }
    for (const Document* document : documents_) {
      const Url* url = document == nullptr ? nullptr : document->url();
      known_sites_.push_back(url == nullptr ? std::nullopt : sites.find(*url));
    }
  }
  return known_sites_[index];
}

}  // namespace webkind
