#include "crawl/frontier_source.h"

#include <cstdint>
#include <utility>

#include "base/limits.h"
#include "fetch/web_images.h"
#include "web/addresses/credentials.h"

namespace webkind {

FrontierSource::FrontierSource(const std::vector<Request>& seeds, const CrawlOptions& options,
                               const Scope& scope, Frontier& frontier,
                               std::shared_ptr<Downloader> downloader,
                               std::shared_ptr<const ImageSource> kept, std::string_view encoding)
    : options_(&options), scope_(&scope), frontier_(&frontier), encoding_(encoding) {
  Hosts named;
  for (const Request& seed : seeds) {
    named.emplace(seed.address.host());
    seeds_.emplace(without_credentials(seed.address.text()), seed);
  }
  named_ = std::make_shared<const Hosts>(std::move(named));
  images_ = std::make_shared<WebImages>(std::move(downloader), std::move(kept), named_);
}

bool FrontierSource::refill() {
  const std::size_t before = frontier_->under_way();
  while (frontier_->under_way() < options_->fetching.connections &&
         frontier_->pages_requested() + frontier_->under_way() <
             options_->max_pages.value_or(SIZE_MAX)) {
    auto url = frontier_->take();
    if (!url) break;
    ++queued_;
    queue_.put(std::move(*url));
  }
  if (frontier_->under_way() == 0) close();
  return frontier_->under_way() > before;
}

bool FrontierSource::next_page(Item& item, std::optional<WantedPage>& wanted) {
  auto url = queue_.take();
  if (!url) return false;
  --queued_;
  item = {.url = url->address.text()};
  wanted = {request_for(*url), images_};
  given_.emplace(item.url, std::move(*url));
  return true;
}

Request FrontierSource::request_for(const FrontierUrl& url) const {
  const auto seed = seeds_.find(url.address.text());
  Request request = seed == seeds_.end() ? Request{.address = url.address} : seed->second;
  request.named = named_;
  // The frontier knows a page by its address alone.
  request.fragment.clear();
  request.wants_html = !url.is_sitemap;
  // Frames are links, and each becomes a page of its own.
  request.follows_frames = false;
  if (url.is_sitemap) request.most_bytes = limits::sitemap_bytes;
  if (url.depth > 0) {
    request.is_in_scope = [scope = scope_,
                           host = std::string(url.address.host())](const Url& address) {
      return address.host() == host || scope->holds(address);
    };
  }
  return request;
}

}  // namespace webkind
