#include "store/store_sink.h"

namespace webkind {

Delivery StoreSink::prepare(const Batch& batch) {
  std::vector<Visit> visits;
  std::vector<ImageFile> images_of_stored_pages;
  for (std::size_t i = 0; i < batch.items.size(); ++i) {
    const WebPage* page = batch.items[i].web_page();
    const auto found = batch.page_parts.find(i);
    PageParts parts = found == batch.page_parts.end() ? PageParts() : found->second;
    if (page != nullptr && page->fetched) {
      visits.push_back(Visit::of(batch.items[i], batch.records_of(i), std::move(parts)));
    } else {
      std::ranges::move(parts.images, std::back_inserter(images_of_stored_pages));
    }
  }
  if (visits.empty() && images_of_stored_pages.empty()) return {};
  return [store = store_, visits = std::move(visits), images = std::move(images_of_stored_pages)] {
    const Store::Lock lock(*store);
    const bool is_own_transaction = !lock->is_in_transaction();
    if (is_own_transaction) store->begin();
    for (const Visit& visit : visits) store->save(visit);
    store->save_images(images);
    if (is_own_transaction) store->commit();
  };
}

}  // namespace webkind
