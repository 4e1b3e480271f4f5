#pragma once

#include "features/reader.h"

namespace webkind {

/// An image has no words: its model takes the encoder's features as they are.
struct ImageTokens final : Tokens {
  [[nodiscard]] bool is_empty() const override { return encoded.empty(); }
  void encode_words(const Preprocessing& /*preprocessing*/, const Vocabulary& /*vocabulary*/,
                    Input& input) const override {
    input.clear();
    input.image_features = encoded;
  }
  void clear() override { encoded.clear(); }
  [[nodiscard]] std::unique_ptr<Tokens> without(const DecidingWord& /*word*/) const override {
    return std::make_unique<ImageTokens>(*this);
  }

  std::vector<float> encoded;
};

class ImageReader final : public Reader {
 public:
  using Reader::Reader;

  void read_into(const Document& document, std::unique_ptr<Tokens>& slot) const override {
    auto& tokens = start<ImageTokens>(slot);
    if (const auto* image = dynamic_cast<const ImageDocument*>(&document))
      tokens.encoded = image->features;
  }
};

}  // namespace webkind
