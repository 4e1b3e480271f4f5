#pragma once

#include "features/reader.h"

namespace webkind {

/// An image has no words: its model takes the encoder's features as they are.
struct ImageTokens final : Tokens {
  [[nodiscard]] bool is_empty() const override { return encoded.empty(); }
  [[nodiscard]] Input encode(const Preprocessing& /*preprocessing*/,
                             const WordIndex& /*vocabulary*/) const override {
    return {.image_features = encoded};
  }
  [[nodiscard]] std::unique_ptr<Tokens> without(const DecidingWord& /*word*/) const override {
    return std::make_unique<ImageTokens>(*this);
  }

  std::vector<float> encoded;
};

class ImageReader final : public Reader {
 public:
  using Reader::Reader;

  [[nodiscard]] std::unique_ptr<Tokens> read(const Document& document) const override {
    auto tokens = std::make_unique<ImageTokens>();
    if (const auto* image = dynamic_cast<const ImageDocument*>(&document))
      tokens->encoded = image->features;
    return tokens;
  }
};

}  // namespace webkind
