#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "nn/tensor.h"
#include "text/word_index.h"

namespace webkind {

struct Gloss {
  std::string_view english;
  /// The glosses of a word of content add up to about 1.
  float weight = 0;
};

/// The multilingual word vectors. A foreign word's vector is the weighted sum of those of three
/// English words, its glosses. So it costs nine bytes, and every part of a model that has learnt
/// English words can read it. The table is used where it is mapped.
class Glossary {
 public:
  static constexpr std::size_t glosses_of_word = 3;

  struct Entry {
    std::string word;
    float weight = 0;
    /// The first gloss has this share of the weight.
    float first_share = 0;
    std::array<std::uint16_t, glosses_of_word> english{};
  };

  /// Throws Error if the tensors are not a valid glossary.
  explicit Glossary(const Tensors& tensors);
  /// Where the table cannot tell two entries apart, the first stays.
  static void store(std::span<const Entry> entries, const WordIndex& english, Tensors& tensors);

  [[nodiscard]] bool is_english(std::string_view word) const { return english().has(word); }
  [[nodiscard]] bool has(std::string_view word) const { return find(word) != nullptr; }

  /// Prefetches what a look-up of these words needs, so that their cache misses overlap.
  void prefetch(std::span<const std::string_view> words) const;

  /// Appends the glosses of this very word, the best first. Returns false where it has no entry.
  bool gloss(std::string_view word, std::vector<Gloss>& glosses) const;
  /// Appends the glosses of the longest known words within an inflected form or a compound.
  bool gloss_parts(std::string_view word, std::vector<Gloss>& glosses) const;
  /// Appends the best gloss of each foreign word in a run of letters from a URL.
  void gloss_run(std::string_view run, std::vector<std::string_view>& best) const;

 private:
  [[nodiscard]] const std::uint8_t* find(std::string_view word) const;
  [[nodiscard]] const std::uint8_t* find(std::uint32_t hash) const;
  /// The end of the longest word with an entry that starts `text`, of at least `least` bytes; or 0.
  [[nodiscard]] std::size_t longest_word(std::string_view text, std::size_t least) const;

  /// They are indexed when they are first needed, which for plain English is never.
  [[nodiscard]] const WordIndex& english() const;

  Tensor english_lines_;
  mutable std::once_flag indexing_;
  mutable std::optional<WordIndex> english_index_;
  mutable std::atomic<const WordIndex*> english_ = nullptr;
  /// Where each bucket's entries start, and their fingerprints and contents.
  Tensor starts_;
  Tensor fingerprints_;
  Tensor contents_;
};

}  // namespace webkind
