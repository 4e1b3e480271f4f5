#include "tasks/page_pixels.h"

#include "model/catalogue.h"
#include "tasks/models.h"
#include "web/content/image_tags.h"
#include "webkind/error.h"

namespace webkind {
namespace {

/// One image costs as much as a hundred pages of text.
constexpr std::size_t most_images_seen = 12;
constexpr std::size_t most_images_sought = 40;
/// A word of running text has a weight of 1.
constexpr float caption_weight = 0.5F;

}  // namespace

bool PagePixels::load() const {
  std::call_once(is_loaded_, [&] {
    try {
      if (models_.encoder_name.empty())
        models_ = ImageModels::among(load_models(default_model_names(Kind::image)));
      models_.encoder = load_encoder(encoder_, models_.encoder_name);
      // Where the decoder's module is missing, this throws too.
      decode_image({}, models_.encoder->side());
    } catch (const Error& error) {
      models_.encoder.reset();
      if (warn_) warn_(std::string("going on without pixels: ") + error.what());
    }
  });
  return models_.encoder != nullptr;
}

bool PagePixels::look_at(std::string_view bytes, PageComponent& image) const {
  const auto decoded = decode_image(bytes, models_.encoder->side());
  const auto* pixels = std::get_if<Image>(&decoded);
  if (pixels == nullptr) return true;
  if (is_icon_size(pixels->width, pixels->height)) return false;
  image.features = models_.encoder->encode(*pixels);
  if (models_.captioner) image.caption = models_.captioner->caption(image.features, beams_);
  return true;
}

void PagePixels::look_at(PageImages& images, PageDocument& page) const {
  std::size_t sought = 0;
  std::size_t seen = 0;
  std::vector<PageComponent> kept;
  for (PageComponent& component : page.components) {
    if (!component.address.empty() && seen < most_images_seen && sought++ < most_images_sought) {
      const auto bytes = images.find(component.address);
      if (bytes && load() && !look_at(*bytes, component)) continue;
    }
    if (!component.features.empty()) ++seen;
    if (!component.caption.empty()) page.passages.push_back({component.caption, caption_weight});
    kept.push_back(std::move(component));
  }
  page.components = std::move(kept);
}

}  // namespace webkind
