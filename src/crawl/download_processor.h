#pragma once

#include <optional>
#include <vector>

#include "crawl/frontier.h"
#include "crawl/link_ranker.h"
#include "crawl/scope.h"
#include "formats/warc_writer.h"
#include "tasks/task.h"

namespace webkind {

/// All that came of one url.
struct ProcessedDownload {
  FrontierUrl url;
  /// Its body has been dropped, to save memory.
  Download download;
  /// Unless the url was a sitemap.
  std::optional<Visit> visit;
  std::vector<FrontierUrl> urls;
  std::string warc_record;
};

/// The part of a crawl that runs on all cores: from a download to its records and its new urls.
struct DownloadProcessor {
  const CrawlOptions* options = nullptr;
  const Task* pages = nullptr;
  const Task* forms = nullptr;
  Scope* scope = nullptr;
  std::shared_ptr<const ImageSource> images;
  /// These may be null.
  const LinkRanker* ranker = nullptr;
  const WarcWriter* warc = nullptr;
  std::string_view product_token;

  [[nodiscard]] ProcessedDownload process(FrontierUrl url, Download download) const;
  /// A url at this depth goes before all others of it, or of any depth where that does not count.
  [[nodiscard]] double first_priority(std::size_t depth) const;

 private:
  [[nodiscard]] Visit classify(std::shared_ptr<const WebPage> page) const;
  void follow(std::vector<Link> links, ProcessedDownload& result) const;
  void read_sitemap(const PageBytes& document, ProcessedDownload& result) const;
};

}  // namespace webkind
