#pragma once

#include <optional>
#include <vector>

#include "web/content/page.h"
#include "web/html/tag.h"

namespace webkind {

/// Gathers a page's images. Where a script loads an image, a placeholder often has a twin in a
/// noscript element before or after it, and the two are one image.
class ImageList {
 public:
  explicit ImageList(std::vector<PageImage>& images) : images_(images) {}

  [[nodiscard]] bool is_full() const { return images_.size() == max_images; }

  /// `attributes` are those of the image's tag.
  void add(PageImage image, const Attributes& attributes, bool is_in_noscript);
  /// Two tags with text between them are no twins.
  void note_text() { last_.reset(); }

 private:
  static constexpr std::size_t max_images = 200;

  struct ImageTag {
    bool is_in_noscript = false;
    /// Whether it gave the last image of the list. A bare placeholder gives none.
    bool is_listed = false;
    /// Whether its address is from an attribute such as `data-src`, and so no stand-in.
    bool has_lazy_address = false;
  };

  std::vector<PageImage>& images_;
  /// The tag before, if it may still get a twin.
  std::optional<ImageTag> last_;
};

}  // namespace webkind
