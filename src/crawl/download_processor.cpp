#include "crawl/download_processor.h"

#include <unordered_set>

#include "base/limits.h"
#include "crawl/sitemap.h"
#include "crawl/traps.h"
#include "tasks/content.h"
#include "web/page.h"

namespace webkind {
namespace {

/// An index of sitemaps may name indexes, but not for ever.
constexpr std::size_t deepest_index = 3;

}  // namespace

double DownloadProcessor::first_priority(std::size_t depth) const {
  if (options->order == CrawlOrder::best_first) return 2;
  return static_cast<double>(depth) * (options->order == CrawlOrder::depth_first ? 1 : -1);
}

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
  return visit;
}

void DownloadProcessor::follow(std::vector<Link> links, ProcessedDownload& result) const {
  const FrontierUrl& from = result.url;
  const std::size_t depth = from.is_sitemap ? from.depth : from.depth + 1;
  const std::size_t first = result.urls.size();
  std::vector<Link> kept;
  for (Link& link : links) {
    if (!scope->holds(link.address) || is_no_page(link.address)) continue;
    link.address = without_tracking(std::move(link.address));
    const auto repeats = repeats_unless_trap(from, link.address);
    if (!repeats) continue;
    result.urls.push_back({link.address, false, depth, first_priority(depth), *repeats});
    kept.push_back(std::move(link));
  }
  if (options->order != CrawlOrder::best_first) return;
  std::span<const Record> records;
  if (result.visit)
    records = ranker->seeks_forms() ? result.visit->forms : std::span(&result.visit->record, 1);
  const std::vector<double> promises = ranker->promise(kept, records);
  for (std::size_t i = 0; i < kept.size(); ++i) result.urls[first + i].priority = promises[i];
}

void DownloadProcessor::read_sitemap(const PageBytes& document, ProcessedDownload& result) const {
  const Sitemap sitemap = parse_sitemap(document.bytes);
  for (const std::string& text : sitemap.sitemaps) {
    const auto address = parse_address(text);
    if (!address || result.url.repeats == deepest_index) continue;
    if (!scope->holds(*address) && address->host != result.url.address.host) continue;
    result.urls.push_back(
        {*address, true, result.url.depth, result.url.priority, result.url.repeats + 1});
  }
  std::vector<Link> links;
  for (const std::string& text : sitemap.pages) {
    if (auto address = parse_address(text)) links.push_back({std::move(*address), {}});
  }
  follow(std::move(links), result);
}

ProcessedDownload DownloadProcessor::process(FrontierUrl url, Download download) const {
  if (download.failure) std::rethrow_exception(download.failure);
  const auto document =
      download.decoded(url.is_sitemap ? limits::sitemap_bytes : options->fetching.max_bytes);
  const auto* whole = std::get_if<PageBytes>(&document);
  ProcessedDownload result{
      .url = std::move(url),
  };
  const bool is_response = !download.fault || download.fault->reason == reason::http_error;
  if (warc != nullptr && is_response)
    result.warc_record = warc->response_record(download.address.text(), download.response);
  download.response.body = std::string();
  if (result.url.is_sitemap) {
    if (whole != nullptr) read_sitemap(*whole, result);
  } else {
    WebPage page = download.as_page(result.url.address, options->fetching.max_bytes);
    std::visit([&](const auto& body) { page.body = body; }, document);
    page.images = images;
    result.visit.emplace(classify(std::make_shared<const WebPage>(std::move(page)))).depth =
        result.url.depth;
    if (whole != nullptr && result.url.depth == 0) scope->add_seed(download.address);
    const auto forbids = [&](std::string_view header) {
      return forbids_following(header, product_token);
    };
    if (whole != nullptr &&
        std::ranges::none_of(download.response.fields("X-Robots-Tag"), forbids)) {
      std::string buffer;
      const auto html = html_of(
          whole->bytes, encoding_of(whole->bytes, whole->charset, pages->options()), buffer);
      if (const auto* text = std::get_if<std::string_view>(&html))
        follow(links_of(*text, download.address, product_token), result);
    }
  }
  result.download = std::move(download);
  return result;
}

}  // namespace webkind
