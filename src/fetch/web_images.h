#pragma once

#include "base/unordered_run.h"
#include "fetch/downloader.h"

namespace webkind {

/// Downloads the images that another source lacks.
class WebImages final : public ImageSource {
 public:
  /// `kept` may be null. The hosts in `named` may have private addresses.
  WebImages(std::shared_ptr<Downloader> downloader, std::shared_ptr<const ImageSource> kept,
            std::shared_ptr<const Hosts> named)
      : downloader_(std::move(downloader)), kept_(std::move(kept)), named_(std::move(named)) {}

  [[nodiscard]] std::optional<std::string> find(const Url& address) const override {
    if (auto bytes = kept_ ? kept_->find(address) : std::nullopt) return bytes;
    const BlockingWait waiting;
    auto image = downloader_->fetch({.address = address, .named = named_, .wants_html = false})
                     .get()
                     .decoded(limits::document_bytes);
    auto* whole = std::get_if<PageBytes>(&image);
    return whole == nullptr ? std::nullopt : std::optional(std::move(whole->bytes));
  }

 private:
  std::shared_ptr<Downloader> downloader_;
  std::shared_ptr<const ImageSource> kept_;
  std::shared_ptr<const Hosts> named_;
};

}  // namespace webkind
