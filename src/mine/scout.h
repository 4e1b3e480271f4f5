#pragma once

#include <optional>
#include <vector>

#include "mine/frontier.h"
#include "mine/link_ranker.h"
#include "mine/scope.h"
#include "mine/warc_writer.h"

namespace webkind {

/// All that came of one lead.
struct Finding {
  Lead lead;
  /// Without its body.
  Download download;
  /// Unless the lead was a sitemap.
  std::optional<Visit> visit;
  std::vector<Lead> leads;
  std::string warc_record;
};

/// The part of a crawl that runs on all cores: from a download to its records and its new leads.
struct Scout {
  const CrawlOptions* options = nullptr;
  const Pipeline* pages = nullptr;
  const Pipeline* forms = nullptr;
  Scope* scope = nullptr;
  ImageSupply find_image;
  /// These may be null.
  const LinkRanker* ranker = nullptr;
  const WarcWriter* warc = nullptr;

  [[nodiscard]] Finding examine(Lead lead, Download download) const;
  /// A lead at this depth goes before all others of it, or of any depth where that does not count.
  [[nodiscard]] double first_priority(std::size_t depth) const;

 private:
  void classify(const OrFault<Document>& document, Visit& visit) const;
  void follow(std::vector<Link> links, Finding& finding) const;
  void read_sitemap(const Document& document, Finding& finding) const;
};

}  // namespace webkind
