#include "features/language.h"

#include "base/utf8.h"

namespace webkind {

std::string_view language_of(const TextDocument& text, const Multilingual& tables) {
  if (text.passages.empty()) return {};
  constexpr std::size_t sample_bytes = 700;
  constexpr std::size_t characters_of_passage = 250;
  // Short passages are mostly menus and names, so they are used only to fill up the sample.
  constexpr std::size_t sentence_bytes = 40;
  const bool is_alone = text.passages.size() == 1;
  thread_local std::string sample;
  sample.clear();
  for (const bool takes_sentences : {true, false}) {
    for (const Passage& passage : text.passages) {
      if (sample.size() >= sample_bytes) break;
      if ((passage.text.size() >= sentence_bytes) == takes_sentences)
        sample.append(
            first_characters(passage.text, is_alone ? sample_bytes : characters_of_passage)) += ' ';
    }
  }
  return tables.language_of(sample);
}

}  // namespace webkind
