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
constexpr std::size_t mark_count = std::size_t{1} << 20U;
constexpr unsigned starts_longer_word = 1;
constexpr unsigned is_word = 2;
// An unknown piece costs as much as a rare word, and each of its letters 2.6 nats more.
constexpr int unknown_piece_cost = 14 * Dictionary::cost_units_per_nat;
constexpr int unknown_letter_cost = 21;
/// Any run of letters falls into words that are short or rare, and those cost more than this.
constexpr int plain_letter_cost = 18;

/// The cheapest way to reach a place in the token, by where its last piece starts.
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

WordSplitter::WordSplitter(const Dictionary& dictionary)
    : dictionary_(&dictionary), marks_(mark_count / 4) {
  const std::string& lines = dictionary.words.lines();
  RunningHash hash;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    hash.add(lines[i]).restart_if(lines[i] == '\n');
    const std::uint32_t place = bucket_of(hash.value(), mark_count);
    const unsigned mark = lines[i + 1] == '\n' ? is_word : starts_longer_word;
    marks_[place / 4] |= static_cast<std::uint8_t>(mark << (2 * (place % 4)));
  }
}

unsigned WordSplitter::mark_of(RunningHash hash) const {
  const std::uint32_t place = bucket_of(hash.value(), mark_count);
  return unsigned{marks_[place / 4]} >> (2 * (place % 4));
}

/// All starts grow by a letter at a time. So no look-up waits for another, and none is branched on.
std::span<const WordSplitter::Piece> WordSplitter::likely_words(std::string_view token) const {
  thread_local std::vector<Piece> room(longest_token * (longest_token + 3) / 2);
  Piece* const growing = room.data();
  Piece* const found = growing + longest_token;
  std::size_t found_count = 0;
  for (std::uint32_t start = 0; start < token.size(); ++start)
    growing[start] = {RunningHash(), start, start};
  for (std::size_t count = token.size(); count > 0;) {
    for (Piece piece : std::span(growing, std::exchange(count, 0))) {
      const unsigned mark = mark_of(piece.hash.add(token[piece.end++]));
      found[found_count] = growing[count] = piece;
      found_count += (mark / is_word) & 1U;
      count += mark & starts_longer_word & static_cast<unsigned>(piece.end < token.size());
    }
  }
  return {found, found_count};
}

bool WordSplitter::split(std::string_view token, std::vector<std::string>& pieces) const {
  const WordIndex& words = dictionary_->words;
  const RunningHash whole = RunningHash().add(token);
  if (token.size() > longest_token || !std::ranges::all_of(token, is_lower) ||
      ((mark_of(whole) & is_word) != 0 && words.has(whole))) {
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
