#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "text/dictionary.h"

namespace webkind {

/// Wolf Garbe's symmetric delete algorithm (SymSpell): two words are within two edits only if
/// deleting up to two letters from each can make them equal, so only deletions are indexed.
class SpellingCorrector {
 public:
  static constexpr std::size_t max_edits = 2;

  /// `dictionary` must outlive the corrector.
  explicit SpellingCorrector(const Dictionary& dictionary);

  /// The commonest of the nearest words, or `word` itself if none is within `max_edits`.
  /// Numbers and words beyond ASCII are left alone.
  [[nodiscard]] std::string_view correct(std::string_view word) const;

 private:
  const Dictionary* dictionary_;
  /// Word numbers, grouped by the hash bucket of their deletions.
  std::vector<std::uint32_t> candidates_;
  std::vector<std::uint32_t> bucket_starts_;
};

}  // namespace webkind
