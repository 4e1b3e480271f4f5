#pragma once

#include <mutex>

#include "combine/page_document.h"
#include "tasks/image_models.h"
#include "tasks/page_images.h"

namespace webkind {

/// Reads the pixels of pages' images. The encoder and the captioner are loaded when the first image
/// is at hand, since most runs never see one. Threads share it.
class PagePixels {
 public:
  PagePixels(const LoadedModels& models, const ClassifierOptions& options)
      : encoder_(options.encoder),
        beams_(options.beams),
        warn_(options.on_warning),
        models_(ImageModels::among(models)) {}

  /// Looks at a page's first images, and drops those that turn out to be icons. Captions become
  /// text of the page.
  void look_at(PageImages& images, PageDocument& page) const;

 private:
  /// Returns false, after one warning, where the encoder cannot be had.
  bool load() const;
  /// Returns false for an icon.
  bool look_at(std::string_view bytes, PageComponent& image) const;

  std::filesystem::path encoder_;
  std::size_t beams_;
  std::function<void(const std::string&)> warn_;
  mutable std::once_flag is_loaded_;
  mutable ImageModels models_;
};

}  // namespace webkind
