#pragma once

#include "features/reader.h"

namespace webkind {

/// An image has no words: its model takes the encoder's features as they are.
struct ImageReading final : Reading {
  [[nodiscard]] bool is_empty() const override { return encoded.empty(); }
  [[nodiscard]] Input encode(const Preprocessing& /*preprocessing*/,
                             const WordIndex& /*vocabulary*/) const override {
    return {.image_features = encoded};
  }
  [[nodiscard]] std::unique_ptr<Reading> without(const DecidingWord& /*word*/) const override {
    return std::make_unique<ImageReading>(*this);
  }

  std::vector<float> encoded;
};

class ImageReader final : public Reader {
 public:
  using Reader::Reader;

  [[nodiscard]] std::unique_ptr<Reading> read(const Document& document) const override {
    auto reading = std::make_unique<ImageReading>();
    if (const auto* image = dynamic_cast<const ImageDocument*>(&document))
      reading->encoded = image->features;
    return reading;
  }
};

}  // namespace webkind
