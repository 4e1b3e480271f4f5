#pragma once

#include <memory>
#include <optional>
#include <string>

#include "formats/archives/warc_reader.h"
#include "tasks/item.h"

namespace webkind {

/// An archive's HTML responses and resources, and its texts. Damage is an item with a fault.
class WarcItems final : public ItemSource {
 public:
  /// The images of its pages are found in the same archive, if `has_images`.
  WarcItems(const std::filesystem::path& path, bool has_images, std::size_t threads = 1);

  bool next(Item& item) override;
  [[nodiscard]] std::optional<double> fraction_read() const override {
    return reader_.fraction_read();
  }
  [[nodiscard]] std::size_t skipped_responses() const override { return skipped_; }

 private:
  bool next_record(WarcRecord& record);
  /// Common Crawl states a page's charset in a metadata record right after the response.
  std::string charset_in_metadata_of(const WarcRecord& response);
  /// Returns false for a record that is no item.
  bool take_content(WarcRecord& record, Item& item);

  /// A record that has been read, and not been used.
  std::optional<WarcRecord> ahead_;
  std::size_t skipped_ = 0;
  bool has_warned_of_wat_ = false;
  std::filesystem::path path_;
  WarcReader reader_;
  std::shared_ptr<const ImageSource> images_;
};

}  // namespace webkind
