#include "features/content_words.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/strings.h"
#include "features/feature_list.h"
#include "text/runs.h"
#include "text/stop_words.h"
#include "text/tokens.h"

namespace webkind {
namespace {

/// Knows most of the stop words that fit into one number, without a loop over their letters.
class ShortStopWords {
 public:
  ShortStopWords() {
    // The commonest come first in the list, and keep their slots.
    for (const std::string_view word : split(stop_words(), " ")) {
      std::uint64_t letters = 0;
      if (word.size() >= sizeof letters) continue;
      std::memcpy(&letters, word.data(), word.size());
      if (slots_[slot_of(letters)] == 0) slots_[slot_of(letters)] = letters;
    }
  }

  [[nodiscard]] bool has(std::string_view text, Run run) const {
    std::uint64_t letters = 0;
    if (run.start + sizeof letters > text.size()) return false;
    std::memcpy(&letters, &text[run.start], sizeof letters);
    letters &=
        UINT64_MAX >> (64 - (8 * std::min<std::size_t>(run.end - run.start, sizeof letters)));
    return slots_[slot_of(letters)] == letters;
  }

 private:
  static std::size_t slot_of(std::uint64_t letters) {
    return (letters * 0x9E3779B97F4A7C15) >> 54U;
  }

  std::array<std::uint64_t, 1024> slots_{};
};

}  // namespace

void append_content_words(std::string_view text, std::size_t limit, Tokens& tokens) {
  static const ShortStopWords short_stop_words;
  const std::span runs = find_runs(text, Marks::dropped);
  std::size_t kept = 0;
  for (const Run run : runs) {
    runs[kept] = run;
    kept += static_cast<std::size_t>(!short_stop_words.has(text, run));
  }

  const WordIndex& stop_words = stop_word_index();
  const auto append = [&](std::string_view word, WordHashes hashes) {
    if (tokens.words.size() >= limit || stop_words.has(hashes.in_vocabulary)) return;
    tokens.words.add(word);
    tokens.hashes.push_back(hashes);
  };
  for (const auto [start, end] : runs.first(kept)) {
    if (tokens.words.size() >= limit) break;
    const std::string_view run(&text[start], end - start);
    WordHashes hashes{.as_feature = hash_of(Feature::word)};
    char bits = 0;
    for (const char byte : run) {
      hashes.in_vocabulary.add(byte);
      hashes.as_feature.add(byte);
      bits = static_cast<char>(bits | byte);
    }
    if (is_ascii(bits)) {
      append(run, hashes);
      continue;
    }
    // Only Tokenizer can tell which characters beyond ASCII are letters.
    Tokenizer tokenizer(run);
    for (auto word = tokenizer.next(); !word.empty(); word = tokenizer.next())
      append(word, {RunningHash().add(word), hash_of(Feature::word).add(word)});
  }
}

}  // namespace webkind
