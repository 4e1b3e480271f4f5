#include "text/text_profile.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/reused.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "text/byte_block.h"
#include "text/kernels.h"
#include "text/word_key.h"

namespace webkind {
namespace {

/// Lengths are counted in quarters of a word, so that scripts without spaces can count characters.
constexpr std::size_t quarters_of_word = 4;
constexpr std::size_t quarters_of_run = 5 * quarters_of_word;

/// Finds the lines and the runs of words that came before. Its table has a bounded size and forgets
/// on a collision, which costs little since every word lies in five runs.
class RepeatCounter {
 public:
  /// The size of `table` must be a power of two.
  explicit RepeatCounter(std::span<std::uint32_t> table)
      : seen_(table.data()), last_slot_(table.size() - 1) {}

  /// Takes a word, or one character of a script without spaces.
  [[gnu::always_inline]] void add(WordKey key, std::size_t quarters) {
    hash_ = (hash_ << (bits_of_quarter * quarters)) + key;
    quarters_ += quarters;
    look_up(hash_ << (64 - (bits_of_quarter * quarters_of_run)), quarters_of_run);
  }

  /// Only a short line is looked up, since the runs cover a longer one.
  [[gnu::always_inline]] void end_line() {
    if (const std::size_t length = quarters_ - line_start_; length > 0 && length < quarters_of_run)
      look_up(hash_ - (hash_before_line_ << (bits_of_quarter * length)), length);
    line_start_ = quarters_;
    hash_before_line_ = hash_;
  }

  [[nodiscard]] std::size_t quarters() const { return quarters_; }
  [[nodiscard]] std::size_t repeated_quarters() const { return repeated_; }

 private:
  /// Each word shifts those before it up, so that the last run alone makes the lowest 60 bits.
  static constexpr std::size_t bits_of_quarter = 3;

  [[gnu::always_inline]] void look_up(std::uint64_t hash, std::size_t length) {
    const WordKey key = PackedWord{hash}.key();
    const auto fingerprint = static_cast<std::uint32_t>(key >> 32U);
    if (std::exchange(seen_[key & last_slot_], fingerprint) == fingerprint) [[unlikely]] {
      repeated_ += std::min(length, quarters_ - counted_up_to_);
      counted_up_to_ = quarters_;
    }
  }

  std::uint32_t* seen_;
  std::size_t last_slot_;
  std::uint64_t hash_ = 0;
  std::size_t quarters_ = 0;
  std::uint64_t hash_before_line_ = 0;
  std::size_t line_start_ = 0;
  std::size_t repeated_ = 0;
  std::size_t counted_up_to_ = 0;
};

/// Estimates the number of different words by the share of marks that none has set.
class WordVariety {
 public:
  void add(WordKey key) { marks_[key >> (64 - mark_bits)] = Mark::set; }

  /// Gives the share that a text of `words` lacks of the variety that even plain prose has.
  [[nodiscard]] float shortfall(std::size_t words) const {
    constexpr std::size_t words_to_judge = 30;
    if (words < words_to_judge) return 0;
    unsigned unset = 0;
    for (const Mark mark : marks_) unset += mark == Mark::set ? 0 : 1;
    const auto all = static_cast<float>(marks_.size());
    const float different = all * std::log(all / std::max(static_cast<float>(unset), 0.5F));
    const auto count = static_cast<float>(words);
    const float least = std::min({count / 2, 6 * std::sqrt(count), all / 2});
    return std::max(1 - (different / least), 0.0F);
  }

 private:
  enum class Mark : std::uint8_t { unset, set };
  static constexpr unsigned mark_bits = 10;

  std::array<Mark, std::size_t{1} << mark_bits> marks_{};
};

/// Says whether a run is the same few bytes over and over, and longer than any rule under a title.
bool is_filler(std::string_view run) {
  constexpr std::size_t shortest = 120;
  if (run.size() < shortest) return false;
  // Twelve is a multiple of every period up to four, and so of the bytes of any character.
  constexpr std::size_t period = 12;
  std::size_t changes = 0;
  for (std::size_t i = period; i < run.size(); ++i) changes += run[i] == run[i - period] ? 0 : 1;
  return 10 * changes < run.size();
}

/// Says whether two characters are what a wrong decoding leaves.
bool is_garbled_pair(UChar32 last, UChar32 next) {
  // Dashes and quotes become "â€" and a third character.
  if (next == 0xFFFD || (last == 0xE2 && next == 0x20AC)) return true;
  // The first two bytes of a character, as Latin-1. Some of the second also follow real words.
  return last >= 0xC2 && last <= 0xEF && next >= 0x80 && next <= 0xBF &&
         !is_among(next, std::array{0xA0, 0xAB, 0xAD, 0xAE, 0xB0, 0xB4, 0xB7, 0xBB});
}

/// Gives 0 for a character of a script with spaces.
std::size_t quarters_of_character(UChar32 character) {
  const auto is_within = [&](UChar32 first, UChar32 last) {
    return character >= first && character <= last;
  };
  if (is_within(0x3041, 0x30FF) || is_within(0x3400, 0x9FFF) || is_within(0x20000, 0x3FFFF))
    return 2;
  return is_within(0xE00, 0xEFF) || is_within(0x1000, 0x109F) || is_within(0x1780, 0x17FF) ? 1 : 0;
}

/// Encoded data keeps changing between digits, capitals and small letters, as no word or path does.
/// Where it encodes zeros it does not, and then its length gives it away.
bool is_encoded_run(std::string_view run) {
  constexpr std::size_t shortest = 24;
  constexpr std::size_t longer_than_words = 60;
  if (run.size() < shortest || !is_ascii(run)) return false;
  std::size_t changes = 0;
  bool is_base64 = true;
  for (std::size_t i = 1; i < run.size(); ++i) {
    const char last = run[i - 1];
    const char next = run[i];
    if ((is_lower(last) && is_upper(next)) || (is_letter(last) && is_digit(next)) ||
        (is_digit(last) && is_letter(next)))
      ++changes;
    is_base64 = is_base64 &&
                (is_letter(next) || is_digit(next) || next == '+' || next == '/' || next == '=');
  }
  return 5 * changes >= run.size() || (is_base64 && run.size() >= longer_than_words);
}

constexpr bool is_blank_byte(char c) { return static_cast<unsigned char>(c) <= ' '; }

constexpr auto is_plain_letter = [] {
  std::array<bool, UINT8_MAX + 1> table{};
  for (std::size_t byte = 0; byte < table.size(); ++byte)
    table[byte] = is_letter(static_cast<char>(byte)) || is_digit(static_cast<char>(byte));
  return table;
}();

/// Knows most words of the alphabets without a loop over their letters. `bytes` is a whole block.
bool is_short_word(std::string_view bytes, std::size_t size) {
  const ByteBlock block(bytes);
  const std::uint64_t word = (std::uint64_t{1} << size) - 1;
  // Spaces beyond ASCII, and the scripts without spaces, start with these bytes.
  if (((block.within(0xC2, 0xC2) | block.within(0xE0, 0xFF)) & word) != 0) return false;
  return ((block.within('a', 'z') | block.within('A', 'Z') | block.within('0', '9') |
           block.within(0xC3, 0xDF)) &
          word) != 0;
}

class Profiler {
 public:
  explicit Profiler(std::string_view text) : text_(text) {}

  TextProfile read() {
    // A piece at a time, so that the runs of a vast text need no more memory than those of a page.
    constexpr std::size_t piece_bytes = 8192;
    for (std::string_view rest = text_; !rest.empty();) {
      std::size_t size = std::min(piece_bytes, rest.size());
      while (size < rest.size() && !is_blank_byte(rest[size])) ++size;
      take_start(rest, size);
      rest.remove_prefix(size);
    }
    repeats_.end_line();
    constexpr std::size_t words_of_prose = 50;
    const std::size_t words = (repeats_.quarters() + quarters_of_word - 1) / quarters_of_word;
    const float repeated =
        static_cast<float>(repeats_.repeated_quarters() + filler_quarters_) /
        static_cast<float>(std::max<std::size_t>(repeats_.quarters() + filler_quarters_, 1));
    // The scripts without spaces are counted by characters, which say nothing of variety.
    const bool has_spaces = 10 * unspaced_quarters_ < repeats_.quarters();
    return {.words = words,
            .repetition = std::max(repeated, has_spaces ? variety_.shortfall(words) : 0),
            .is_encoded = words < words_of_prose && 4 * encoded_bytes_ > 3 * text_.size(),
            .is_garbled = garbled_ >= 2 && 500 * garbled_ >= words};
  }

 private:
  std::span<std::uint32_t> empty_table() {
    seen_->assign(std::bit_ceil(std::clamp<std::size_t>(text_.size(), 256, 1U << 22U)), 0);
    return *seen_;
  }

  void take_start(std::string_view text, std::size_t bytes) {
    const std::span runs = find_runs(text.substr(0, bytes), RunsOf::non_blanks);
    // A block can be read at each run before this one.
    std::size_t near_end = runs.size();
    while (near_end > 0 && runs[near_end - 1].start + ByteBlock::size > text.size()) --near_end;
    std::size_t last_end = 0;
    for (std::size_t i = 0; i < runs.size();) {
      const std::size_t start = runs[i].start;
      const std::size_t size = runs[i].size();
      take_gap(text.substr(last_end, start - last_end));
      if (i < near_end && size < ByteBlock::size &&
          is_short_word({&text[start], ByteBlock::size}, size)) {
        take_word(PackedWord::at(&text[start], size).key());
      } else {
        take_run(text.substr(start, size));
      }
      if (++i < near_end) i += take_plain_words(text, runs.subspan(i, near_end - i), start + size);
      last_end = runs[i - 1].end;
    }
    take_gap(text.substr(last_end, bytes - last_end));
  }

  /// Takes runs as long as each is a short word of ASCII after one space, and gives their number.
  [[gnu::noinline]] std::size_t take_plain_words(std::string_view text, std::span<const Run> runs,
                                                 std::size_t last_end) {
    RepeatCounter repeats = repeats_;
    const Run* run = runs.data();
    for (; run != runs.data() + runs.size(); last_end = run++->end) {
      if (run->start != last_end + 1 || text[last_end] != ' ' || run->size() >= ByteBlock::size)
        break;
      const auto word = PackedWord::at(&text[run->start], run->size());
      if (!word.is_ascii() || !is_plain_letter[word.low & UINT8_MAX]) break;
      repeats.add(word.key(), quarters_of_word);
      variety_.add(word.key());
    }
    repeats_ = repeats;
    return static_cast<std::size_t>(run - runs.data());
  }

  void take_word(WordKey key) {
    repeats_.add(key, quarters_of_word);
    variety_.add(key);
  }

  void take_gap(std::string_view blanks) {
    for (const char blank : blanks) garbled_ += blank == '\0' ? 1 : 0;
    if (std::ranges::any_of(blanks, [](char c) { return c == '\n' || c == '\r'; }))
      repeats_.end_line();
  }

  [[gnu::noinline]] void take_run(std::string_view run) {
    constexpr std::size_t usual_word_bytes = 6;
    if (is_filler(run)) filler_quarters_ += run.size() * quarters_of_word / usual_word_bytes;
    if (is_encoded_run(run)) {
      encoded_bytes_ += run.size();
      return;
    }
    std::size_t start = 0;
    bool has_letter = false;
    const auto end_word = [&](std::size_t end) {
      if (has_letter) take_word(word_key(run.substr(start, end - start)));
      has_letter = false;
    };
    UChar32 last = 0;
    for (std::size_t next = 0; next < run.size();) {
      if (is_ascii(run[next])) {
        has_letter = has_letter || is_plain_letter[static_cast<unsigned char>(run[next])];
        last = static_cast<unsigned char>(run[next++]);
        continue;
      }
      const std::size_t here = next;
      const UChar32 character = take_character(run, next);
      garbled_ += is_garbled_pair(std::exchange(last, character), character) ? 1 : 0;
      const std::size_t quarters = quarters_of_character(character);
      unspaced_quarters_ += quarters;
      if (quarters == 0 && u_isUWhiteSpace(character) == 0) {
        has_letter = has_letter || u_isalnum(character) != 0;
        continue;
      }
      end_word(here);
      start = next;
      if (quarters > 0)
        repeats_.add(PackedWord{static_cast<std::uint64_t>(character)}.key(), quarters);
    }
    end_word(run.size());
  }

  std::string_view text_;
  Reused<std::vector<std::uint32_t>> seen_;
  RepeatCounter repeats_{empty_table()};
  WordVariety variety_;
  std::size_t unspaced_quarters_ = 0;
  std::size_t filler_quarters_ = 0;
  std::size_t encoded_bytes_ = 0;
  std::size_t garbled_ = 0;
};

}  // namespace

TextProfile profile_of(std::string_view text) { return Profiler(text).read(); }

}  // namespace webkind
