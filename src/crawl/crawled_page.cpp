#include "crawl/crawled_page.h"

#include <utility>
#include <variant>

#include "base/limits.h"
#include "tasks/content.h"

namespace webkind {

void CrawledPage::parse(std::vector<Item>& items) {
  auto decoded = download_.decoded(url_.is_sitemap ? limits::sitemap_bytes
                                                   : context_.options->fetching.max_bytes);
  auto* body = std::get_if<PageBytes>(&decoded);
  has_body_ = body != nullptr;
  if (url_.is_sitemap) {
    is_failed_sitemap_ = body == nullptr ? download_.is_passing_failure() : body->is_truncated;
    if (body != nullptr) sitemap_ = std::move(body->bytes);
    return;
  }
  if (body != nullptr) {
    is_duplicate_ = !context_.store->claim_content(hash_of(body->bytes), url_.address);
    if (url_.depth == 0) context_.scope->add_seed(download_.address);
  }
  WebPage page{.final_url = download_.address.text(),
               .images = images_,
               .fetched = download_.report(url_.address, url_.depth),
               .is_rendered = download_.drawn.has_value()};
  std::visit([&](auto& content) { page.body = std::move(content); }, decoded);
  Item& item = items.emplace_back(Item{
      .url = url_.address.text(), .content = std::make_shared<const WebPage>(std::move(page))});
  share_bytes(item, *context_.reading);
  if (is_duplicate_) item.fault = Fault::empty(reason::duplicate);
}

std::optional<Batch> CrawledPages::next() {
  auto arrival = fetching_->next_arrival();
  if (!arrival || !arrival->download) return std::nullopt;
  Batch batch{.bytes = arrival->download->response.body.size()};
  batch.raw = std::make_shared<CrawledPage>(source_->take_url_of(arrival->item),
                                            std::move(*arrival->download),
                                            std::move(arrival->wanted.images), context_);
  return batch;
}

}  // namespace webkind
