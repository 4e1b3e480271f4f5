#include "mine/page_supply.h"

#include "base/limits.h"
#include "base/strings.h"

namespace webkind {
namespace {

/// Each page is a transaction of its own, so that a killed run loses none that it has printed.
void keep(Store& store, Visit visit, std::span<const Record> records) {
  if (records.front().form || records.front().reason == reason::no_forms) {
    visit.record = {.input = records.front().input};
    visit.forms.assign(records.begin(), records.end());
  } else {
    visit.record = records.front();
  }
  const Store::Lock lock(store);
  store.begin();
  store.save(visit);
  store.commit();
}

}  // namespace

PageSupply::PageSupply(const std::filesystem::path& store, const FetchOptions& options,
                       bool can_fetch)
    : options_(options), downloader_(can_fetch ? std::make_shared<Downloader>(options) : nullptr) {
  if (!store.empty()) store_ = std::make_shared<Store>(store, can_fetch);
}

std::shared_future<Download> PageSupply::provide(Item& item, bool may_fetch) const {
  may_fetch = may_fetch && can_fetch();
  const bool has_only_address =
      !item.url.empty() && item.path.empty() && item.text.empty() && !item.bytes && !item.fault;
  if (!has_only_address || (!may_fetch && !store_)) return {};
  auto request = Request::of_user(item.url);
  if (!request) {
    item.fault = Fault::error(reason::bad_url, "not an http or https URL");
    return {};
  }
  if (!options_.trust_given_hosts) request->named.reset();
  auto stored = store_ ? store_->find(request->address, !may_fetch) : std::nullopt;
  if (WebAddress plain = request->address; store_ && !stored && request->may_fall_back) {
    plain.is_secure = false;
    stored = store_->find(plain, !may_fetch);
  }
  if (stored) load_from(store_, *stored, item);
  if (!may_fetch) return {};
  item.find_image = fetching_finder(downloader_, store_, request->named);
  return stored ? std::shared_future<Download>() : fetch(std::move(*request), item);
}

std::shared_future<Download> PageSupply::fetch(Request request, Item& item) const {
  const auto visit = std::make_shared<Visit>(Visit{.address = request.address});
  auto download = downloader_->fetch(std::move(request)).share();
  item.load = [download, visit, limit = options_.max_bytes, is_kept = store_ != nullptr] {
    auto document = download.get().document(limit);
    if (is_kept) *visit = Visit::of(visit->address, download.get(), document);
    return document;
  };
  item.shows_components = store_ != nullptr;
  if (store_)
    item.on_answered = [store = store_, visit](std::span<const Record> records) {
      keep(*store, std::move(*visit), records);
    };
  return download;
}

void load_from(const std::shared_ptr<Store>& store, std::int64_t page, Item& item) {
  item.load = [store, page] { return store->load(page); };
  item.find_image = [store](const WebAddress& address) { return store->load_image(address); };
}

ImageSupply fetching_finder(std::shared_ptr<Downloader> downloader, std::shared_ptr<Store> store,
                            std::shared_ptr<const Hosts> named) {
  return [downloader = std::move(downloader), store = std::move(store),
          named = std::move(named)](const WebAddress& address) -> std::optional<std::string> {
    if (auto stored = store ? store->load_image(address) : std::nullopt) return stored;
    auto document = downloader->fetch({.address = address, .named = named, .wants_html = false})
                        .get()
                        .document(limits::document_bytes);
    auto* image = std::get_if<Document>(&document);
    if (image == nullptr) return std::nullopt;
    if (store) store->save_image(address, image->bytes);
    return std::move(image->bytes);
  };
}

}  // namespace webkind
