#include "features/document_batch.h"

#include <algorithm>
#include <ranges>

#include "features/workspace.h"

namespace webkind {

// In reverse, so that each reader of the next batch finds tokens of its own type.
DocumentBatch::~DocumentBatch() {
  for (SharedTokens& each : tokens_ | std::views::reverse)
    Workspace::of_thread().token_lists.give_back(std::move(each.slots));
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

Matrix& DocumentBatch::embeddings(const Network& network,
                                  const std::vector<const Tokens*>& tokens) {
  for (SharedEmbeddings& each : embeddings_) {
    if (network.has_embeddings_of(*each.network) && each.tokens == tokens) return each.rows;
  }
  return embeddings_.emplace_back(&network, tokens).rows;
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
