#include "run/page_supply.h"

#include "fetch/web_images.h"
#include "render/plain_page.h"
#include "store/store_sink.h"
#include "store/store_source.h"
#include "web/addresses/fragment.h"

namespace webkind {
namespace {

std::optional<std::int64_t> find_stored(Store& store, const Request& request,
                                        std::string_view fragment, bool with_passing_failures) {
  const auto stored = store.find(request.address, with_passing_failures, fragment);
  if (stored || !request.may_fall_back) return stored;
  return store.find(request.address.without_tls(), with_passing_failures, fragment);
}

/// A page as it was served is the same under any fragment, but a drawn one shows a single view.
std::optional<WebPage> stored_page(Store& store, const Request& request, bool with_passing_failures,
                                   bool may_draw) {
  const std::string& fragment = request.fragment;
  if (const auto own = find_stored(store, request, fragment, with_passing_failures))
    return store.load(*own);
  const auto plain =
      fragment.empty() ? std::nullopt : find_stored(store, request, "", with_passing_failures);
  if (!plain) return std::nullopt;
  WebPage page = store.load(*plain);
  if (page.is_rendered && (may_draw || is_route(fragment))) return std::nullopt;
  return page;
}

}  // namespace

PageSupply::PageSupply(const std::filesystem::path& store, const FetchOptions& options,
                       bool can_fetch)
    : options_(options), fetches_pages_(can_fetch) {
  if (can_fetch || options.rendering.when != Rendering::never)
    downloader_ = std::make_shared<Downloader>(options);
  if (store.empty()) return;
  if (can_fetch) {
    store_ = claim_.emplace(store, options, "").store();
    downloader_->obey(claim_->pauses());
  } else {
    store_ = std::make_shared<Store>(store, false);
  }
  stored_images_ = std::make_shared<StoredImages>(store_);
}

std::unique_ptr<Sink> PageSupply::store_sink() const {
  return store_ && fetches_pages_ ? std::make_unique<StoreSink>(store_) : nullptr;
}

std::optional<WantedPage> PageSupply::provide(Item& item, bool may_fetch, bool is_from_log) const {
  may_fetch = may_fetch && fetches_pages_;
  const bool has_only_address =
      !item.url.empty() && std::holds_alternative<std::monostate>(item.content) && !item.fault;
  if (!has_only_address || (!may_fetch && !store_)) return std::nullopt;
  auto request = Request::of_user(item.url);
  if (!request) {
    item.fault = Fault::error(reason::bad_url, "not an http or https URL");
    return std::nullopt;
  }
  if (is_from_log || !options_.trust_given_hosts) request->named.reset();
  const bool may_draw = may_fetch && options_.rendering.when != Rendering::never;
  auto stored = store_ ? stored_page(*store_, *request, !may_fetch, may_draw) : std::nullopt;
  auto images = stored_images_;
  if (may_fetch) images = std::make_shared<WebImages>(downloader_, stored_images_, request->named);
  if (stored) {
    stored->images = images;
    item.content = std::make_shared<const WebPage>(std::move(*stored));
  }
  // A page that was stored without a browser is fetched again, so that the store gets it drawn.
  if (stored && may_fetch && PlainPage::to_draw(item, options_.rendering.when)) {
    item.content = {};
    stored.reset();
  }
  if (stored || !may_fetch) return std::nullopt;
  return WantedPage{std::move(*request), std::move(images)};
}

}  // namespace webkind
