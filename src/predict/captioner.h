#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/safetensors.h"
#include "nn/merge_network.h"
#include "predict/loaded_model.h"
#include "text/word_index.h"

namespace webkind {

/// Says in a sentence what an image shows (the pages paper, section 4.2).
class Captioner final : public LoadedModel {
 public:
  static constexpr std::string_view architecture = "merge";

  /// Throws Error, with the cause alone, where the archive is no whole captioner.
  explicit Captioner(const Archive& archive);

  /// The name of the encoder whose features it reads.
  [[nodiscard]] const std::string& encoder() const { return encoder_; }
  [[nodiscard]] std::string caption(std::span<const float> features, std::size_t beams) const;

 private:
  std::string encoder_;
  WordIndex vocabulary_;
  MergeNetwork network_;
};

/// A caption as it is learnt and scored: in lower case, without punctuation.
std::vector<std::string> caption_words(std::string_view caption);

}  // namespace webkind
