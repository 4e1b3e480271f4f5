#include "features/document_batch.h"

#include <algorithm>

namespace webkind {

std::vector<const Reading*> DocumentBatch::read(const Reader& reader,
                                                std::span<const std::size_t> places) {
  auto shared = std::ranges::find_if(
      readings_, [&](const Shared& each) { return each.reader->reads_like(reader); });
  if (shared == readings_.end()) shared = readings_.insert(shared, {&reader, Readings(size())});
  std::vector<const Reading*> readings;
  readings.reserve(places.size());
  for (const std::size_t place : places) {
    auto& reading = shared->by_place[place];
    if (!reading) reading = reader.read(*documents_[place]);
    readings.push_back(reading.get());
  }
  return readings;
}

Matrix& DocumentBatch::directions(const Network& network, std::vector<const Reading*> readings) {
  for (Directions& each : directions_) {
    if (network.has_directions_of(*each.network) && each.readings == readings) return each.rows;
  }
  return directions_.emplace_back(&network, std::move(readings)).rows;
}

const std::optional<KnownSite>& DocumentBatch::known_site(const KnownSites& sites,
                                                          std::size_t place) {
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
  return known_sites_[place];
}

}  // namespace webkind
