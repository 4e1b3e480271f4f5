#include "predict/fasttext_dictionary.h"

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <utility>

#include "base/hash.h"
#include "base/reused.h"
#include "base/strings.h"

namespace webkind {
namespace {

/// fastText ends each line with this word, and stops reading where a text has it.
constexpr std::string_view end_of_line = "</s>";
constexpr std::uint32_t group_buckets = 32;

constexpr bool parts_words(char c) {
  return static_cast<unsigned char>(c) <= ' ' && (is_space(c) || c == '\0');
}

constexpr bool continues_character(char c) {
  return (static_cast<unsigned char>(c) & 0xC0U) == 0x80;
}

}  // namespace

struct FastTextDictionary::Word {
  std::string_view text;
  FastTextHash hash;
  RunningHash key;
};

FastTextDictionary::FastTextDictionary(const FastTextFile& file)
    : entries_(file.dictionary),
      words_(file.words),
      buckets_(file.buckets),
      word_ngrams_(file.word_ngrams),
      shortest_subword_(file.shortest_subword),
      longest_subword_(file.longest_subword) {
  if (!file.kept_buckets) return;
  groups_.resize((buckets_ / group_buckets) + 1);
  for (const auto& [bucket, row] : *file.kept_buckets) {
    BucketGroup& group = groups_[bucket / group_buckets];
    if (group.kept == 0) group.kept_before = static_cast<std::uint32_t>(kept_rows_.size());
    group.kept |= 1U << (bucket % group_buckets);
    kept_rows_.push_back(row);
  }
}

/// Gathers rows, and adds them up many at a time.
class FastTextDictionary::Sum {
 public:
  Sum(const FastTextDictionary& dictionary, const FastTextVectors& vectors, std::span<float> total)
      : dictionary_(&dictionary),
        groups_(dictionary.groups_),
        vectors_(&vectors),
        total_(total),
        words_(dictionary.words_) {}

  void add_word(std::uint32_t number) {
    waiting_[waiting_count_++] = number;
    if (waiting_count_ == waiting_.size()) flush();
  }
  void add_bucket(std::uint32_t bucket) { add_word(words_ + bucket); }

  /// Gives the number of rows so far.
  [[gnu::noinline]] std::size_t flush() {
    std::span<std::uint32_t> rows(waiting_.data(), std::exchange(waiting_count_, 0));
    if (!groups_.empty()) rows = pruned(rows);
    vectors_->add_up(rows, total_);
    return added_ += rows.size();
  }

  /// Room for a word between its brackets.
  Reused<std::vector<char>> bracketed;

 private:
  static constexpr std::size_t most_waiting = 512;

  /// Leaves the rows that pruning has, under their own numbers. Which those are cannot be
  /// predicted, so they are all looked up first, and no branch depends on them.
  [[nodiscard]] std::span<std::uint32_t> pruned(std::span<std::uint32_t> rows) const {
    const std::uint32_t words = words_;
    const BucketGroup* const groups = groups_.data();
    std::array<std::uint32_t, most_waiting> is_kept{};
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::uint32_t bucket = std::max(rows[i], words) - words;
      is_kept[i] = static_cast<std::uint32_t>(rows[i] < words) |
                   ((groups[bucket / group_buckets].kept >> (bucket % group_buckets)) & 1U);
    }
    std::size_t count = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      rows[count] = rows[i];
      count += is_kept[i];
    }
    for (std::uint32_t& row : rows.first(count)) row = row < words ? row : row_of_kept(row - words);
    return rows.first(count);
  }

  [[nodiscard]] std::uint32_t row_of_kept(std::uint32_t bucket) const {
    const auto [kept, kept_before] = groups_[bucket / group_buckets];
    const auto in_group =
        static_cast<std::uint32_t>(std::popcount(kept & ((1U << (bucket % group_buckets)) - 1)));
    return words_ + dictionary_->kept_rows_[kept_before + in_group];
  }

  const FastTextDictionary* dictionary_;
  std::span<const BucketGroup> groups_;
  const FastTextVectors* vectors_;
  std::span<float> total_;
  std::uint32_t words_;
  /// Buckets are numbered as if none had been pruned.
  std::array<std::uint32_t, most_waiting> waiting_{};
  std::size_t waiting_count_ = 0;
  std::size_t added_ = 0;
};

inline FastTextDictionary::Word FastTextDictionary::next_word(std::string_view text,
                                                              std::size_t& position) {
  std::size_t start = position;
  while (start < text.size() && parts_words(text[start])) ++start;
  if (start == text.size()) {
    text = end_of_line;
    start = 0;
  }
  Word word;
  std::size_t end = start;
  for (; end < text.size() && !parts_words(text[end]); ++end) {
    word.hash.add(text[end]);
    word.key.add(text[end]);
  }
  word.text = text.substr(start, end - start);
  position = end;
  return word;
}

void FastTextDictionary::add_subwords(std::string_view word, Sum& sum) const {
  const std::size_t size = word.size() + 2;
  if (sum.bracketed->size() <= size) sum.bracketed->resize(2 * size);
  char* const bytes = sum.bracketed->data();
  bytes[0] = '<';
  // The zero ends the search for the end of the last character.
  std::ranges::copy(std::array{'>', '\0'}, std::ranges::copy(word, bytes + 1).out);
  const std::size_t shortest = shortest_subword_;
  const std::size_t longest = longest_subword_;
  const std::uint32_t buckets = buckets_;
  for (std::size_t start = 0; start + 1 < size; ++start) {
    if (continues_character(bytes[start])) continue;
    // A bracket alone is no subword.
    const std::size_t least = start == 0 ? std::max<std::size_t>(shortest, 2) : shortest;
    FastTextHash hash;
    for (std::size_t end = start, length = 1; end < size && length <= longest; ++length) {
      hash.add(bytes[end++]);
      while (continues_character(bytes[end])) hash.add(bytes[end++]);
      if (length >= least) sum.add_bucket(hash.value % buckets);
    }
  }
}

inline bool FastTextDictionary::add_word(const Word& word, Sum& sum) const {
  const std::uint32_t number = entries_.number_of(word.key);
  if (number < words_) {
    sum.add_word(number);
  } else if (number < entries_.size() || word.text.starts_with(fasttext_label_prefix)) {
    return false;
  }
  if (longest_subword_ > 0 && word.text != end_of_line) add_subwords(word.text, sum);
  return true;
}

// fastText keeps the hashes signed, and extends their signs here too.
void FastTextDictionary::add_word_ngrams(const std::vector<std::int32_t>& hashes, Sum& sum) const {
  constexpr std::uint64_t multiplier = 116049371;
  for (std::size_t first = 0; first < hashes.size(); ++first) {
    auto hash = static_cast<std::uint64_t>(hashes[first]);
    const std::size_t end = std::min(first + word_ngrams_, hashes.size());
    for (std::size_t next = first + 1; next < end; ++next) {
      hash = (hash * multiplier) + static_cast<std::uint64_t>(hashes[next]);
      sum.add_bucket(static_cast<std::uint32_t>(hash % buckets_));
    }
  }
}

std::size_t FastTextDictionary::add_rows(std::string_view text, const FastTextVectors& vectors,
                                         std::span<float> total) const {
  Sum sum(*this, vectors, total);
  const Reused<std::vector<std::int32_t>> hashes;
  // Words are looked up in runs, so that the cache misses of their slots overlap.
  std::array<Word, 32> run;
  std::size_t position = 0;
  for (bool has_ended = false; !has_ended;) {
    std::size_t count = 0;
    for (; count < run.size() && !has_ended; ++count) {
      run[count] = next_word(text, position);
      entries_.prefetch(run[count].key);
      has_ended = run[count].text == end_of_line;
    }
    for (const Word& word : std::span(run).first(count)) {
      if (add_word(word, sum) && word_ngrams_ > 1)
        hashes->push_back(static_cast<std::int32_t>(word.hash.value));
    }
  }
  add_word_ngrams(*hashes, sum);
  return sum.flush();
}

}  // namespace webkind
