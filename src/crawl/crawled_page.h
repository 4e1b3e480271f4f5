#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "crawl/frontier_source.h"
#include "tasks/batch.h"
#include "tasks/task_options.h"

namespace webkind {

/// What a crawl needs to make an item of a download. All must outlive the crawl's run.
struct CrawlContext {
  const CrawlOptions* options = nullptr;
  const ReadingOptions* reading = nullptr;
  Scope* scope = nullptr;
  Store* store = nullptr;
};

/// The input of one batch of a crawl: a page or a sitemap as it was downloaded. A batch has only
/// one, so that no host waits for the images of another.
class CrawledPage final : public RawInput {
 public:
  CrawledPage(FrontierUrl url, Download download, std::shared_ptr<const ImageSource> images,
              const CrawlContext& context)
      : url_(std::move(url)),
        download_(std::move(download)),
        images_(std::move(images)),
        context_(context) {}

  static const CrawledPage& of(const Batch& batch) {
    return dynamic_cast<const CrawledPage&>(*batch.raw);
  }

  /// Decodes the body, once for the tasks and all sinks. A sitemap gives no item.
  void parse(std::vector<Item>& items) override;

  [[nodiscard]] const FrontierUrl& url() const { return url_; }
  [[nodiscard]] const Download& download() const { return download_; }
  /// Says whether the download gave a body that could be decoded.
  [[nodiscard]] bool has_body() const { return has_body_; }
  /// Says whether another page has the very same bytes.
  [[nodiscard]] bool is_duplicate() const { return is_duplicate_; }
  /// Says whether it is a sitemap of which a later run may get more.
  [[nodiscard]] bool is_failed_sitemap() const { return is_failed_sitemap_; }
  /// The decoded body of a sitemap.
  [[nodiscard]] const std::string& sitemap() const { return sitemap_; }

 private:
  FrontierUrl url_;
  Download download_;
  std::shared_ptr<const ImageSource> images_;
  CrawlContext context_;
  bool has_body_ = false;
  bool is_duplicate_ = false;
  bool is_failed_sitemap_ = false;
  std::string sitemap_;
};

/// Gives each download of a frontier's urls as a batch.
class CrawledPages final : public BatchSource {
 public:
  CrawledPages(FrontierSource& source, FetchStage& fetching, const CrawlContext& context)
      : source_(&source), fetching_(&fetching), context_(context) {}

  std::optional<Batch> next() override;

 private:
  FrontierSource* source_;
  FetchStage* fetching_;
  CrawlContext context_;
};

}  // namespace webkind
