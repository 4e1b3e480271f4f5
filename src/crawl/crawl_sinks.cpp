#include "crawl/crawl_sinks.h"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "crawl/crawled_page.h"
#include "store/visit.h"
#include "tasks/content.h"

namespace webkind {
namespace {

const PageParts& parts_of(const Batch& batch) {
  static const PageParts none;
  return batch.page_parts.empty() ? none : batch.page_parts.begin()->second;
}

}  // namespace

Delivery ArchiveSink::prepare(const Batch& batch) {
  const CrawledPage& page = CrawledPage::of(batch);
  const Download& download = page.download();
  const bool is_error_page = download.fault && download.fault->reason == reason::http_error;
  if (!page.has_body() && (!is_error_page || download.is_passing_failure())) return {};
  const Url& address = download.drawn ? download.drawn->served_at : download.address;
  return [this, record = writer_.response_record(address.text(), download.response,
                                                 download.truncation)]() mutable {
    journal_.add(std::move(record));
  };
}

PageLinks LinkSink::links_in(const Item& item, const Download& download) const {
  const Html* html = item.shared_bytes ? std::get_if<Html>(&item.shared_bytes->html()) : nullptr;
  PageLinks found =
      html == nullptr ? PageLinks() : links_of(*html, download.address, product_token_);
  if (const auto refresh = parse_refresh(download.response.field("Refresh"))) {
    if (auto target = resolve(download.address, refresh->target))
      found.links.push_back({std::move(*target), {}});
  }
  if (download.forbids_following(product_token_)) {
    for (Link& link : found.links) link.is_nofollow = true;
  }
  return found;
}

Delivery LinkSink::prepare(const Batch& batch) {
  const CrawledPage& page = CrawledPage::of(batch);
  const Download& download = page.download();
  FoundLinks found;
  if (page.url().is_sitemap) {
    found = sifter_.of_sitemap(page.url(), page.sitemap());
  } else {
    if (page.has_body())
      found = sifter_.of_page(page.url(), download.address, links_in(batch.items.front(), download),
                              batch.records.front(), parts_of(batch));
    sifter_.add_sitemaps(page.url(), download, found);
  }
  Frontier::Outcome outcome = Frontier::Outcome::of(download);
  if (page.is_failed_sitemap()) outcome = {.is_passing_failure = true};
  return [this, url = page.url(), found = std::move(found), is_duplicate = page.is_duplicate(),
          outcome = std::move(outcome)]() mutable {
    gate_.admit(url, std::move(found), is_duplicate);
    frontier_->settle(url, outcome);
  };
}

Delivery CrawlPrinter::prepare(const Batch& batch) {
  struct PrintedLine {
    std::string text;
    bool is_found = false;
    /// A form that a site repeats is printed once.
    std::optional<std::size_t> form;
  };
  std::vector<PrintedLine> lines;
  for (const Record& record : prints_forms_ ? parts_of(batch).forms : batch.records) {
    const bool is_found = ranker_ != nullptr && ranker_->is_found(record);
    if (prints_forms_ && (!record.form || (ranker_->seeks_forms() && !is_found))) continue;
    PrintedLine& line = lines.emplace_back(PrintedLine{.is_found = is_found});
    if (prints_forms_) line.form = form_key(record, record.input);
    writer_.append(line.text, record);
  }
  return
      [this, lines = std::move(lines), shells = std::ranges::count_if(batch.items, awaits_browser),
       failures = std::ranges::count(batch.records, Status::error, &Record::status) +
                  (CrawledPage::of(batch).is_failed_sitemap() ? 1 : 0)] {
        shells_ += static_cast<std::size_t>(shells);
        failed_ += static_cast<std::size_t>(failures);
        for (const PrintedLine& line : lines) {
          if (line.form && !printed_forms_.insert(*line.form).second) continue;
          if (line.is_found) ++found_;
          unprinted_ += line.text;
        }
      };
}

}  // namespace webkind
