#include "mine/scout.h"

#include <unordered_set>

#include "base/limits.h"
#include "mine/sitemap.h"
#include "mine/traps.h"
#include "web/charset.h"

namespace webkind {
namespace {

/// An index of sitemaps may name indexes, but not for ever.
constexpr std::size_t deepest_index = 3;

}  // namespace

double Scout::first_priority(std::size_t depth) const {
  if (options->order == CrawlOrder::best_first) return 2;
  return static_cast<double>(depth) * (options->order == CrawlOrder::depth_first ? 1 : -1);
}

void Scout::classify(const OrFault<Document>& document, Visit& visit) const {
  Item item{.url = visit.address.text(), .find_image = find_image, .shows_components = true};
  if (const auto* page = std::get_if<Document>(&document)) {
    item.load = [page] { return *page; };
    visit.forms = forms->classify({&item, 1});
  } else {
    item.fault = std::get<Fault>(document);
  }
  visit.record = std::move(pages->classify({&item, 1}).front());
}

void Scout::follow(std::vector<Link> links, Finding& finding) const {
  const Lead& from = finding.lead;
  const std::size_t depth = from.is_sitemap ? from.depth : from.depth + 1;
  const std::size_t first = finding.leads.size();
  std::vector<Link> kept;
  for (Link& link : links) {
    if (!scope->holds(link.address) || is_no_page(link.address)) continue;
    link.address = without_tracking(std::move(link.address));
    const auto repeats = repeats_unless_trap(from, link.address);
    if (!repeats) continue;
    finding.leads.push_back({link.address, false, depth, first_priority(depth), *repeats});
    kept.push_back(std::move(link));
  }
  if (options->order != CrawlOrder::best_first) return;
  std::span<const Record> records;
  if (finding.visit)
    records = ranker->seeks_forms() ? finding.visit->forms : std::span(&finding.visit->record, 1);
  const std::vector<double> promises = ranker->promise(kept, records);
  for (std::size_t i = 0; i < kept.size(); ++i) finding.leads[first + i].priority = promises[i];
}

void Scout::read_sitemap(const Document& document, Finding& finding) const {
  const Sitemap sitemap = parse_sitemap(document.bytes);
  for (const std::string& text : sitemap.sitemaps) {
    const auto address = parse_address(text);
    if (!address || !scope->holds(*address) || finding.lead.repeats == deepest_index) continue;
    finding.leads.push_back(
        {*address, true, finding.lead.depth, finding.lead.priority, finding.lead.repeats + 1});
  }
  std::vector<Link> links;
  for (const std::string& text : sitemap.pages) {
    if (auto address = parse_address(text)) links.push_back({std::move(*address), {}});
  }
  follow(std::move(links), finding);
}

Finding Scout::examine(Lead lead, Download download) const {
  const auto document =
      download.document(lead.is_sitemap ? limits::sitemap_bytes : options->fetching.max_bytes);
  const auto* whole = std::get_if<Document>(&document);
  Finding finding{.lead = std::move(lead),
                  .warc_record = warc == nullptr ? "" : warc->response_record(download)};
  if (finding.lead.is_sitemap) {
    if (whole != nullptr) read_sitemap(*whole, finding);
  } else {
    Visit& visit = finding.visit.emplace(Visit::of(finding.lead.address, download, document));
    visit.depth = finding.lead.depth;
    classify(document, visit);
    if (whole != nullptr && finding.lead.depth == 0) scope->add_seed(download.address);
    if (whole != nullptr && !forbids_following(download.response.field("X-Robots-Tag"))) {
      std::string room;
      const auto html =
          html_of(whole->bytes, encoding_of(whole->bytes, whole->charset, pages->options()), room);
      if (const auto* text = std::get_if<std::string_view>(&html))
        follow(links_of(*text, download.address), finding);
    }
  }
  download.response.body = std::string();
  finding.download = std::move(download);
  return finding;
}

}  // namespace webkind
