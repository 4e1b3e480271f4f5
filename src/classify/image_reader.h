#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "classify/evidence.h"
#include "classify/loaded_model.h"
#include "vision/encoder.h"

namespace webkind {

/// The encoder and the captioner of a run. For pages they are loaded when the first image is at
/// hand, since most runs never see one. Threads share it.
class ImageReader {
 public:
  /// `options` must outlive it. For images, throws Error where the encoder is missing.
  ImageReader(Kind kind, const std::vector<LoadedModel>& models, const ClassifierOptions& options);

  /// For images. The captioner is null where none was named.
  [[nodiscard]] const ImageEncoder* encoder() const { return encoder_.get(); }
  [[nodiscard]] const Captioner* captioner() const { return captioner_.get(); }

  /// Gives the caption of an image's evidence, and makes it the text of that evidence.
  std::string caption_image(Evidence& image) const;
  /// Reads the pixels of a page's first images, and drops those that turn out to be icons.
  /// Captions become text of the page.
  void look_at_page(Evidence& page) const;

 private:
  /// False, after one warning, where the encoder cannot be had.
  bool load_for_pages() const;
  /// False for an icon.
  bool look_at(PageComponent& image, std::string_view bytes) const;

  const ClassifierOptions* options_;
  std::string encoder_name_;
  mutable std::once_flag is_loaded_;
  mutable std::shared_ptr<const Captioner> captioner_;
  mutable std::shared_ptr<const ImageEncoder> encoder_;
};

}  // namespace webkind
