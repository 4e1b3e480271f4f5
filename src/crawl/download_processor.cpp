#include "crawl/download_processor.h"

#include <algorithm>

#include "base/limits.h"
#include "tasks/content.h"

namespace webkind {

Visit DownloadProcessor::classify(const Item& item) const {
  Visit visit = Visit::of(*item.web_page());
  if (visit.content_hash) {
    Batch of_forms{.items = {item}};
    forms->run(of_forms);
    visit.forms = std::move(of_forms.records);
  }
  Batch of_page{.items = {item}, .is_for_store = true};
  pages->run(of_page);
  visit.record = std::move(of_page.records.front());
  visit.parts = std::move(of_page.page_parts[0]);
  visit.drop_credentials();
  return visit;
}

PageLinks DownloadProcessor::links_in(ItemBytes* page, const Download& download) const {
  const Html* html = page == nullptr ? nullptr : std::get_if<Html>(&page->html());
  PageLinks found =
      html == nullptr ? PageLinks() : links_of(*html, download.address, product_token);
  if (const auto refresh = parse_refresh(download.response.field("Refresh"))) {
    if (auto target = resolve(download.address, refresh->target))
      found.links.push_back({std::move(*target), {}});
  }
  const auto forbids = [&](std::string_view header) {
    return forbids_following(header, product_token);
  };
  if (std::ranges::any_of(download.response.fields("X-Robots-Tag"), forbids)) {
    for (Link& link : found.links) link.is_nofollow = true;
  }
  return found;
}

ProcessedDownload DownloadProcessor::process(FrontierUrl url, Download download) const {
  if (download.failure) std::rethrow_exception(download.failure);
  const auto document =
      download.decoded(url.is_sitemap ? limits::sitemap_bytes : options->fetching.max_bytes);
  const auto* whole = std::get_if<PageBytes>(&document);
  ProcessedDownload result{
      .url = std::move(url),
  };
  const bool is_response =
      download.fault ? download.fault->reason == reason::http_error : whole != nullptr;
  if (warc != nullptr && is_response)
    result.warc_record =
        warc->response_record(download.address.text(), download.response, download.truncation);
  download.response.body = std::string();
  if (result.url.is_sitemap) {
    if (whole != nullptr) result.links = sifter->of_sitemap(result.url, whole->bytes);
  } else {
    WebPage page = download.as_page(result.url.address, options->fetching.max_bytes);
    std::visit([&](const auto& body) { page.body = body; }, document);
    page.images = images;
    Item item{.url = result.url.address.text(),
              .content = std::make_shared<const WebPage>(std::move(page))};
    const auto bytes = share_bytes(item, pages->options());
    result.visit.emplace(classify(item)).depth = result.url.depth;
    if (whole != nullptr && result.url.depth == 0) scope->add_seed(download.address);
    if (whole != nullptr)
      result.links = sifter->of_page(result.url, download.address, links_in(bytes.get(), download),
                                     *result.visit);
    sifter->add_sitemaps(result.url, download, result.links);
  }
  result.download = std::move(download);
  return result;
}

}  // namespace webkind
