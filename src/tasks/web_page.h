#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "base/limits.h"
#include "formats/archives/http_message.h"
#include "web/addresses/url.h"

namespace webkind {

/// Where the images of pages can be read: an archive, a store or the web. Threads share it.
class ImageSource {
 public:
  ImageSource() = default;
  ImageSource(const ImageSource&) = delete;
  ImageSource& operator=(const ImageSource&) = delete;
  virtual ~ImageSource() = default;

  [[nodiscard]] virtual std::optional<std::string> find(const Url& address) const = 0;
};

/// A page in zstd, as a store keeps it.
struct CompressedPage {
  PageBytes packed;
  /// How a message about damage names the page.
  std::string name;
};

/// Says how a download that has just been made went.
struct FetchReport {
  Url requested;
  int http_status = 0;
  /// Says whether a later run should ask again.
  bool is_passing_failure = false;
  /// In a crawl, the links from a seed to the page.
  std::optional<std::size_t> depth;
};

/// A page from an archive, a store or the web.
struct WebPage {
  std::variant<Fault, HttpResponse, CompressedPage, PageBytes> body;
  /// Where redirects led. Empty where the item's own address holds.
  std::string final_url;
  /// The most bytes that the body may decode to.
  std::size_t limit = limits::document_bytes;
  /// Null where the page's images cannot be had.
  std::shared_ptr<const ImageSource> images;
  std::optional<FetchReport> fetched;
  /// Says whether a browser has drawn the body.
  bool is_rendered = false;
  /// The file that it was drawn from, if any. Its images lie beside that.
  std::filesystem::path file;

  [[nodiscard]] OrFault<PageBytes> decoded() const;
};

}  // namespace webkind
