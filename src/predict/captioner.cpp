#include "predict/captioner.h"

#include "base/strings.h"
#include "model/word_tables.h"
#include "text/preprocessor.h"
#include "text/tokens.h"

namespace webkind {

Captioner::Captioner(const Archive& archive)
    : LoadedModel(std::make_shared<const ModelInfo>(read_info(archive))),
      encoder_(archive.entry("encoder")),
      vocabulary_(read_vocabulary(archive.tensors)),
      network_(archive.tensors, vocabulary_.size()) {}

std::string Captioner::caption(std::span<const float> features, std::size_t beams) const {
  std::vector<std::string> words;
  for (const std::uint32_t row : network_.search(features, beams))
    words.emplace_back(vocabulary_[row]);
  return join(words, " ");
}

std::vector<std::string> caption_words(std::string_view caption) {
  constexpr std::size_t most_words = 100;
  WordList words;
  Preprocessor({}, nullptr).append_words(fold(caption), most_words, words);
  return words.strings();
}

}  // namespace webkind
