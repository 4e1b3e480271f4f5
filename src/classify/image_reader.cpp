#include "classify/image_reader.h"

#include "web/image_tags.h"
#include "webkind/error.h"

namespace webkind {
namespace {

/// One image costs as much as a hundred pages of text.
constexpr std::size_t most_images_seen = 12;
constexpr std::size_t most_images_sought = 40;
/// Against 1 for a word of running text.
constexpr float caption_weight = 0.5F;

}  // namespace

ImageReader::ImageReader(Kind kind, const std::vector<LoadedModel>& models,
                         const ClassifierOptions& options)
    : options_(&options) {
  for (const LoadedModel& model : models) {
    if (model.info->kind != Kind::image) continue;
    if (model.captioner && captioner_) throw UsageError("name at most one captioner");
    if (model.captioner) captioner_ = model.captioner;
    const std::string& name =
        model.captioner ? model.captioner->encoder() : model.scorer->preprocessing().encoder;
    if (!encoder_name_.empty() && name != encoder_name_)
      throw UsageError("the image models were trained on different encoders; run them apart");
    encoder_name_ = name;
  }
  if (kind == Kind::image) encoder_ = load_encoder(options.encoder, encoder_name_);
}

bool ImageReader::load_for_pages() const {
  std::call_once(is_loaded_, [&] {
    try {
      if (encoder_name_.empty()) captioner_ = load_model("captioner").captioner;
      encoder_ =
          load_encoder(options_->encoder, captioner_ ? captioner_->encoder() : encoder_name_);
      // Where the decoder's module is missing, this throws too.
      decode_image({}, encoder_->side());
    } catch (const Error& error) {
      encoder_.reset();
      if (options_->on_warning)
        options_->on_warning(std::string("going on without pixels: ") + error.what());
    }
  });
  return encoder_ != nullptr;
}

std::string ImageReader::caption_image(Evidence& image) const {
  if (!captioner_ || image.image_features.empty()) return {};
  image.passages.push_back({captioner_->caption(image.image_features, options_->beams)});
  return image.passages.back().text;
}

bool ImageReader::look_at(PageComponent& image, std::string_view bytes) const {
  const auto decoded = decode_image(bytes, encoder_->side());
  const auto* pixels = std::get_if<Image>(&decoded);
  if (pixels == nullptr) return true;
  if (is_icon_size(pixels->width, pixels->height)) return false;
  image.features = encoder_->encode(*pixels);
  if (captioner_) image.caption = captioner_->caption(image.features, options_->beams);
  return true;
}

void ImageReader::look_at_page(Evidence& page) const {
  if (!page.find_image) return;
  std::size_t sought = 0;
  std::size_t seen = 0;
  std::vector<PageComponent> kept;
  for (PageComponent& component : page.components) {
    if (!component.address.empty() && seen < most_images_seen && sought++ < most_images_sought) {
      const auto bytes = page.find_image(component.address);
      if (bytes && load_for_pages() && !look_at(component, *bytes)) continue;
    }
    if (!component.features.empty()) ++seen;
    if (!component.caption.empty()) page.passages.push_back({component.caption, caption_weight});
    kept.push_back(std::move(component));
  }
  page.components = std::move(kept);
}

}  // namespace webkind
