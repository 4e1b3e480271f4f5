#pragma once

#include <optional>
#include <vector>

#include "crawl/found_links.h"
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
  FoundLinks links;
  std::string warc_record;
};

/// The part of a crawl that runs on all cores: from a download to its records and its new urls.
struct DownloadProcessor {
  const CrawlOptions* options = nullptr;
  const Task* pages = nullptr;
  const Task* forms = nullptr;
  Scope* scope = nullptr;
  std::shared_ptr<const ImageSource> images;
  const LinkSifter* sifter = nullptr;
  /// It may be null.
  const WarcWriter* warc = nullptr;
  std::string_view product_token;

  [[nodiscard]] ProcessedDownload process(FrontierUrl url, Download download) const;

 private:
  [[nodiscard]] Visit classify(const Item& item) const;
  [[nodiscard]] PageLinks links_in(ItemBytes* page, const Download& download) const;
};

}  // namespace webkind
