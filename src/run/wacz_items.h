#pragma once

#include "formats/streams/zip_archive.h"
#include "run/warc_items.h"

namespace webkind {

/// Gives the pages of the archives within a WACZ file. Each is unpacked into a temporary file
/// first.
class WaczItems final : public ItemSource {
 public:
  WaczItems(const std::filesystem::path& path, bool has_images);

  bool next(Item& item) override;
  [[nodiscard]] std::size_t skipped_responses() const override {
    return skipped_before_ + (items_ ? items_->skipped_responses() : 0);
  }

 private:
  ZipArchive zip_;
  bool has_images_;
  /// A stack: the last archive is read next.
  std::vector<std::string> archives_;
  /// All files are kept, since a page's images are read after later pages have been given.
  std::vector<std::unique_ptr<TemporaryFile>> files_;
  std::unique_ptr<WarcItems> items_;
  std::size_t skipped_before_ = 0;
};

}  // namespace webkind
