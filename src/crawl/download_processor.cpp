#include "crawl/download_processor.h"

#include <algorithm>

#include "base/limits.h"
#include "tasks/content.h"
#include "web/charset.h"
#include "web/page.h"

namespace webkind {

Visit DownloadProcessor::classify(std::shared_ptr<const WebPage> page) const {
  Visit visit = Visit::of(*page);
  const Item item{.url = visit.fetched.requested.text(), .content = std::move(page)};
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

PageLinks DownloadProcessor::links_in(const PageBytes& page, const Download& download) const {
  const std::string_view given = encoding_of(page.bytes, page.charset, pages->options());
  const std::string charset =
      given.empty() ? declared_charset(page.bytes).value_or("UTF-8") : require_charset(given);
  std::string buffer;
  const auto html = html_of(page.bytes, charset, buffer);
  const auto* text = std::get_if<std::string_view>(&html);
  PageLinks found =
      text == nullptr ? PageLinks() : links_of(*text, download.address, product_token, charset);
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
    result.visit.emplace(classify(std::make_shared<const WebPage>(std::move(page)))).depth =
        result.url.depth;
    if (whole != nullptr && result.url.depth == 0) scope->add_seed(download.address);
    if (whole != nullptr)
      result.links =
          sifter->of_page(result.url, download.address, links_in(*whole, download), *result.visit);
    sifter->add_sitemaps(result.url, download, result.links);
  }
  result.download = std::move(download);
  return result;
}

}  // namespace webkind
