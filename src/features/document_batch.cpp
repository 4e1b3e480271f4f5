#include "features/document_batch.h"

#include <algorithm>

namespace webkind {

std::vector<const Tokens*> DocumentBatch::read(const Reader& reader,
                                               std::span<const std::size_t> indices) {
  auto shared = std::ranges::find_if(
      token_lists_, [&](const Shared& each) { return each.reader->reads_like(reader); });
  if (shared == token_lists_.end())
    shared = token_lists_.insert(shared, {&reader, TokenLists(size())});
  std::vector<const Tokens*> token_lists;
  token_lists.reserve(indices.size());
  for (const std::size_t index : indices) {
    auto& tokens = shared->by_place[index];
    if (!tokens) tokens = reader.read(*documents_[index]);
    token_lists.push_back(tokens.get());
  }
  return token_lists;
}

Matrix& DocumentBatch::embeddings(const Network& network, std::vector<const Tokens*> token_lists) {
  for (Embeddings& each : embeddings_) {
    if (network.has_embeddings_of(*each.network) && each.token_lists == token_lists)
      return each.rows;
  }
  return embeddings_.emplace_back(&network, std::move(token_lists)).rows;
}

const std::optional<KnownSite>& DocumentBatch::known_site(const KnownSites& sites,
                                                          std::size_t index) {
  if (known_sites_.empty()) {
    for (const Document* document : documents_) {
      if (document == nullptr || document->url() == nullptr) continue;
      for (const SiteTable& table : sites.tables())
        table.prefetch(without_www(document->url()->unicode_host()));
    }
    for (const Document* document : documents_) {
      const Url* url = document == nullptr ? nullptr : document->url();
      known_sites_.push_back(url == nullptr ? std::nullopt : sites.find(*url));
    }
  }
  return known_sites_[index];
}

}  // namespace webkind
