#include "text/word_splitter.h"

#include <algorithm>
#include <array>
#include <climits>

#include "base/strings.h"

namespace webkind {
namespace {

constexpr std::size_t longest_token = 63;
constexpr std::size_t prefix_bit_count = std::size_t{1} << 21U;
// An unknown piece costs as much as a rare word, and each of its letters 2.6 nats more.
constexpr int unknown_piece_cost = 14 * Dictionary::cost_units_per_nat;
constexpr int unknown_letter_cost = 21;

/// The cheapest way to reach a place in the token, by where its last piece starts.
struct Path {
  int cost = INT_MAX / 2;
  std::uint32_t last_start = 0;

  void consider(Path other) {
    if (other.cost < cost) *this = other;
  }
};

struct Piece {
  std::uint32_t start;
  std::uint32_t end;
  RunningHash hash;
};

}  // namespace

WordSplitter::WordSplitter(const Dictionary& dictionary)
    : dictionary_(&dictionary), prefix_bits_(prefix_bit_count / 64) {
  for (std::size_t number = 0; number < dictionary.words.size(); ++number) {
    RunningHash hash;
    for (const char letter : dictionary.words[number]) {
      const std::uint32_t bit = bucket_of(hash.add(letter).value(), prefix_bit_count);
      prefix_bits_[bit / 64] |= std::uint64_t{1} << (bit % 64);
    }
  }
}

bool WordSplitter::may_start_a_word(std::uint32_t hash) const {
  const std::uint32_t bit = bucket_of(hash, prefix_bit_count);
  return ((prefix_bits_[bit / 64] >> (bit % 64)) & 1U) != 0;
}

void WordSplitter::split(std::string_view token, std::vector<std::string>& pieces) const {
  const WordIndex& words = dictionary_->words;
  if (token.size() > longest_token || !std::ranges::all_of(token, is_lower) || words.find(token)) {
    pieces.emplace_back(token);
    return;
  }
  // All pieces that may be words are listed first, so that their look-ups wait for memory together.
  thread_local std::vector<Piece> candidates;
  candidates.clear();
  for (std::uint32_t start = 0; start < token.size(); ++start) {
    RunningHash hash;
    for (std::uint32_t end = start + 1;
         end <= token.size() && may_start_a_word(hash.add(token[end - 1]).value()); ++end) {
      words.prefetch(hash);
      candidates.push_back({start, end, hash});
    }
  }
  std::array<Path, longest_token + 1> best;
  best[0].cost = 0;
  Path unknown;
  auto piece = candidates.begin();
  for (std::uint32_t start = 0; start < token.size(); ++start) {
    unknown.consider({best[start].cost + unknown_piece_cost, start});
    unknown.cost += unknown_letter_cost;
    best[start + 1].consider(unknown);
    for (; piece != candidates.end() && piece->start == start; ++piece) {
      if (const auto word = words.find(token.substr(start, piece->end - start), piece->hash))
        best[piece->end].consider({best[start].cost + dictionary_->costs[*word], start});
    }
  }
  const auto first_piece = static_cast<std::ptrdiff_t>(pieces.size());
  for (std::size_t end = token.size(); end > 0; end = best[end].last_start) {
    pieces.emplace_back(token.substr(best[end].last_start, end - best[end].last_start));
  }
  std::reverse(pieces.begin() + first_piece, pieces.end());
}

}  // namespace webkind
