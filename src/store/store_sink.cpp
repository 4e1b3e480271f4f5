#include "store/store_sink.h"

namespace webkind {
namespace {

Visit visit_of(const WebPage& page, std::span<const Record> records) {
  Visit visit = Visit::of(page);
  if (records.front().form || records.front().reason == reason::no_forms) {
    visit.record = {.input = records.front().input};
    visit.forms.assign(records.begin(), records.end());
  } else {
    visit.record = records.front();
  }
  return visit;
}

}  // namespace

Delivery StoreSink::prepare(const Batch& batch) {
  std::vector<Visit> visits;
  std::vector<ImageFile> images_of_stored_pages;
  for (std::size_t i = 0; i < batch.items.size(); ++i) {
    const WebPage* page = batch.items[i].web_page();
    const auto found = batch.page_parts.find(i);
    PageParts parts = found == batch.page_parts.end() ? PageParts() : found->second;
    if (page != nullptr && page->fetched) {
      visits.emplace_back(visit_of(*page, batch.records_of(i))).parts = std::move(parts);
      visits.back().drop_credentials();
    } else {
      std::ranges::move(parts.images, std::back_inserter(images_of_stored_pages));
    }
  }
  if (visits.empty() && images_of_stored_pages.empty()) return {};
  return [store = store_, visits = std::move(visits), images = std::move(images_of_stored_pages)] {
    const Store::Lock lock(*store);
    store->begin();
    for (const Visit& visit : visits) store->save(visit);
    store->save_images(images);
    store->commit();
  };
}

}  // namespace webkind
