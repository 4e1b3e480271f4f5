#include "text/word_splitter.h"

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <utility>

#include "base/strings.h"

namespace webkind {
namespace {

constexpr std::size_t longest_token = 63;
// An unknown piece costs as much as a rare word, and each of its letters 2.6 nats more.
constexpr int unknown_piece_cost = 14 * Dictionary::cost_units_per_nat;
constexpr int unknown_letter_cost = 21;
/// Any run of letters falls into words that are short or rare, and those cost more than this.
constexpr int plain_letter_cost = 18;

/// The cheapest way to reach a position in the token, by where its last piece starts.
struct Path {
  int cost = INT_MAX / 2;
  std::uint32_t last_start = 0;

  void consider(Path other) {
    const std::uint32_t is_cheaper = -static_cast<std::uint32_t>(other.cost < cost);
    last_start ^= (last_start ^ other.last_start) & is_cheaper;
    cost = std::min(cost, other.cost);
  }
};

}  // namespace

struct WordSplitter::Piece {
  RunningHash hash;
  std::uint32_t start = 0;
  std::uint32_t end = 0;
};

/// All starts grow by a letter at a time. So no look-up waits for another, and none is branched on.
std::span<const WordSplitter::Piece> WordSplitter::likely_words(std::string_view token) const {
  thread_local std::vector<Piece> buffer(longest_token * (longest_token + 3) / 2);
  Piece* const growing = buffer.data();
  Piece* const found = growing + longest_token;
  const WordMarks& marks = dictionary_->marks;
  std::size_t found_count = 0;
  for (std::uint32_t start = 0; start < token.size(); ++start)
    growing[start] = {RunningHash(), start, start};
  for (std::size_t count = token.size(); count > 0;) {
    for (Piece piece : std::span(growing, std::exchange(count, 0))) {
      const unsigned mark = marks.of(piece.hash.add(token[piece.end++]));
      found[found_count] = growing[count] = piece;
      found_count += (mark / WordMarks::is_word) & 1U;
      count +=
          mark & WordMarks::starts_longer_word & static_cast<unsigned>(piece.end < token.size());
    }
  }
  return {found, found_count};
}

bool WordSplitter::split(std::string_view token, std::vector<std::string_view>& pieces) const {
  const WordIndex& words = dictionary_->words;
  const RunningHash whole = RunningHash().add(token);
  if (token.size() > longest_token || !std::ranges::all_of(token, is_lower) ||
      ((dictionary_->marks.of(whole) & WordMarks::is_word) != 0 && words.has(whole))) {
    pieces.emplace_back(token);
    return false;
  }
  const std::span<const Piece> candidates = likely_words(token);
  for (const Piece& piece : candidates) words.prefetch(piece.hash);
  // For each start, a bit at the end of each word, and that word's cost.
  std::array<std::uint64_t, longest_token> ends;
  std::array<std::array<std::uint8_t, longest_token + 1>, longest_token> costs;
  std::fill_n(ends.begin(), token.size(), 0);
  for (const auto& [hash, start, end] : candidates) {
    if (const std::uint32_t word = words.number_of(hash); word < words.size()) {
      ends[start] |= std::uint64_t{1} << end;
      costs[start][end] = dictionary_->costs[word];
    }
  }
  std::array<Path, longest_token + 1> best;
  best[0].cost = 0;
  Path unknown;
  for (std::uint32_t start = 0; start < token.size(); ++start) {
    unknown.consider({best[start].cost + unknown_piece_cost, start});
    unknown.cost += unknown_letter_cost;
    best[start + 1].consider(unknown);
    for (std::uint64_t rest = ends[start]; rest != 0; rest &= rest - 1) {
      const auto end = static_cast<std::size_t>(std::countr_zero(rest));
      best[end].consider({best[start].cost + costs[start][end], start});
    }
  }
  const auto first_piece = static_cast<std::ptrdiff_t>(pieces.size());
  for (std::size_t end = token.size(); end > 0; end = best[end].last_start) {
    pieces.emplace_back(token.substr(best[end].last_start, end - best[end].last_start));
  }
  std::reverse(pieces.begin() + first_piece, pieces.end());
  return best[token.size()].cost <= plain_letter_cost * std::ssize(token);
}

}  // namespace webkind
