#include "web/content/image_list.h"

#include <algorithm>
#include <utility>

#include "web/content/image_tags.h"
#include "web/html/inline_style.h"
#include "web/html/mentions.h"

namespace webkind {
namespace {

bool is_stand_in(std::string_view address) {
  return address.empty() || address.starts_with("data:") ||
         mentions(address, {"blank.", "placeholder", "lazy", "loading", "transparent"});
}

bool are_twins(const PageImage& scripted, bool has_lazy_address, const PageImage& fallback) {
  if (scripted.address == fallback.address) return true;
  if (!scripted.alt.empty() && scripted.alt == fallback.alt) return true;
  return has_lazy_address ? scripted.alt.empty() || fallback.alt.empty()
                          : is_stand_in(scripted.address);
}

/// Most images in noscript elements count visitors or advertise, and name no picture's file.
bool shows_a_picture(const PageImage& image, const Attributes& attributes) {
  if (has_hiding_style(attributes["style"])) return false;
  const bool has_size = attributes.find("width") || attributes.find("height");
  return (has_size && !image.alt.empty()) || attributes.find("srcset") ||
         mentions(image.address, {".jpg", ".jpeg", ".png", ".webp", ".avif"});
}

/// Makes `listed` the one image that it and the next stand for, where one of the two is the other's
/// fallback in a `noscript`. Returns false where they are different images.
bool merge_twins(PageImage& listed, const PageImage& next, bool is_next_in_noscript,
                 bool has_lazy_address) {
  PageImage scripted = is_next_in_noscript ? listed : next;
  const PageImage& fallback = is_next_in_noscript ? next : listed;
  if (!are_twins(scripted, has_lazy_address, fallback)) return false;
  if (!has_lazy_address && !fallback.address.empty()) scripted.address = fallback.address;
  if (scripted.alt.empty()) scripted.alt = fallback.alt;
  listed = scripted;
  return true;
}

}  // namespace

void ImageList::add(PageImage image, const Attributes& attributes, bool is_in_noscript) {
  ImageTag tag{.is_in_noscript = is_in_noscript,
               .has_lazy_address = !lazy_address(attributes).empty()};
  const std::optional<ImageTag> before = std::exchange(last_, {});
  if ((image.address.empty() && image.alt.empty()) || is_icon(attributes, image.address)) {
    if (is_stand_in(image.address)) last_ = tag;
    return;
  }
  const bool may_be_twin = before && before->is_in_noscript != is_in_noscript;
  if (may_be_twin && before->is_listed) {
    const bool has_lazy_address = (is_in_noscript ? *before : tag).has_lazy_address;
    if (merge_twins(images_.back(), image, is_in_noscript, has_lazy_address)) return;
  }
  if (is_in_noscript) {
    const bool has_placeholder = may_be_twin && !before->is_listed && !image.alt.empty();
    if (!has_placeholder && !shows_a_picture(image, attributes)) return;
    if (std::ranges::find(images_, image.address, &PageImage::address) != images_.end()) return;
  }
  images_.push_back(image);
  tag.is_listed = true;
  last_ = tag;
}

}  // namespace webkind
