#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tasks/batch.h"

namespace webkind {

/// Finds the images of one page: in `data:` URLs, and then in the page's ImageSource or beside its
/// file. Nothing outside that file's folder is read, through links neither.
class PageImages {
 public:
  /// `item` must outlive it. `base` is the address in the page's base element.
  explicit PageImages(const Item& item, std::string_view page_url = {}, std::string_view base = {});

  /// `address` is as the page gives it.
  std::optional<std::string> find(const std::string& address);
  /// Gives those that came from the ImageSource, which a store can keep.
  std::vector<ImageFile> take_found() { return std::move(found_); }

 private:
  const Item* item_;
  std::optional<Url> base_;
  std::vector<ImageFile> found_;
};

}  // namespace webkind
