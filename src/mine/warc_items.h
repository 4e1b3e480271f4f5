#pragma once

#include <memory>

#include "mine/warc_reader.h"

namespace webkind {

/// An archive's HTML responses and resources, and its texts. Damage is an item with a fault.
class WarcItems final : public ItemSource {
 public:
  /// The images of its pages are found in the same archive, if `has_images`.
  WarcItems(const std::filesystem::path& path, bool has_images);

  bool next(Item& item) override;

 private:
  std::filesystem::path path_;
  WarcReader reader_;
  ImageSupply finder_for_;
};

}  // namespace webkind
