#include "formats/json/json_output.h"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "base/utf8.h"

namespace webkind {
namespace {

// Strings are searched eight bytes at a time. A mask has the top bit set in each byte that is
// sought, and may have it in later ones too.
static_assert(std::endian::native == std::endian::little);
constexpr std::uint64_t each_byte = 0x0101010101010101;
constexpr std::uint64_t top_bits = 0x80 * each_byte;

constexpr std::uint64_t bytes_under(std::uint64_t word, std::uint8_t limit) {
  return (word - (limit * each_byte)) & ~word & top_bits;
}

constexpr std::uint64_t bytes_equal(std::uint64_t word, std::uint8_t byte) {
  return bytes_under(word ^ (byte * each_byte), 1);
}

constexpr std::uint64_t bytes_to_escape(std::uint64_t word) {
  return bytes_under(word, 0x20) | bytes_equal(word, '"') | bytes_equal(word, '\\');
}

template <class Word>
Word copy_word(const char* from, char* to) {
  Word word = 0;
  std::memcpy(&word, from, sizeof word);
  std::memcpy(to, &word, sizeof word);
  return word;
}

/// Copies a text that is ASCII and needs no escape. Of any other it may copy a part.
bool copy_if_plain(std::string_view text, char* to) {
  const auto is_plain = [](std::uint64_t word) {
    return (bytes_to_escape(word) | (word & top_bits)) == 0;
  };
  const char* from = text.data();
  const std::size_t size = text.size();
  if (size >= 8) {
    for (std::size_t start = 0; start + 8 < size; start += 8) {
      if (!is_plain(copy_word<std::uint64_t>(from + start, to + start))) return false;
    }
    return is_plain(copy_word<std::uint64_t>(from + size - 8, to + size - 8));
  }
  if (size >= 4) {
    const std::uint64_t first = copy_word<std::uint32_t>(from, to);
    return is_plain((first << 32U) | copy_word<std::uint32_t>(from + size - 4, to + size - 4));
  }
  std::uint64_t word = ' ' * each_byte;
  for (std::size_t i = 0; i < size; ++i)
    word = (word << 8U) | copy_word<std::uint8_t>(from + i, to + i);
  return is_plain(word);
}

/// Finds the next byte that needs an escape, or starts a character that may.
std::size_t next_suspect(std::string_view text, std::size_t start) {
  for (; start < text.size(); start += 8) {
    std::uint64_t word = ' ' * each_byte;
    if (start + 8 <= text.size()) {
      std::memcpy(&word, &text[start], 8);
    } else {
      std::memcpy(&word, &text[start], text.size() - start);
    }
    const auto found = bytes_to_escape(word) | bytes_equal(word, 0xC2) | bytes_equal(word, 0xE2);
    if (found != 0) return start + (static_cast<std::size_t>(std::countr_zero(found)) / 8);
  }
  return text.size();
}

/// JSON allows these as they are, but Python's `splitlines` would cut a record at them.
bool ends_line(std::int32_t character) {
  return character == 0x85 || character == 0x2028 || character == 0x2029;
}

constexpr std::size_t score_bytes = 6;

/// Some of a score's characters, and its length if no later decimal is written.
struct ScorePart {
  std::array<char, 4> text;
  std::uint32_t length;
};

constexpr char digit_of(std::size_t number) { return static_cast<char>('0' + (number % 10)); }

constexpr auto hundredths = [] {
  std::array<ScorePart, 101> all{};
  for (std::size_t i = 0; i < all.size(); ++i)
    all[i] = {{digit_of(i / 100), '.', digit_of(i / 10), digit_of(i)}, i % 10 == 0 ? 3U : 4U};
  return all;
}();

constexpr auto last_decimals = [] {
  std::array<ScorePart, 100> all{};
  for (std::size_t i = 1; i < all.size(); ++i)
    all[i] = {{digit_of(i / 10), digit_of(i)}, i % 10 == 0 ? 5U : 6U};
  return all;
}();

/// Zeros at the end are left out, except for the first decimal. It has no branch, since the lengths
/// of scores cannot be predicted.
inline char* write_score(char* to, float score) {
  const unsigned whole = ten_thousandths(score);
  const ScorePart& first = hundredths[whole / 100];
  const ScorePart& last = last_decimals[whole % 100];
  std::memcpy(to, first.text.data(), 4);
  std::memcpy(to + 4, last.text.data(), 2);
  return to + std::max(first.length, last.length);
}

}  // namespace

ScoreKeys::ScoreKeys(std::span<const std::string> names) {
  for (const std::string& name : names) {
    const std::size_t start = text_.size();
    JsonOutput(text_).string(name);
    text_ += ':';
    sizes_.push_back(text_.size() - start);
  }
  text_.append(block_bytes, ' ');
}

// Where the string has capacity left, it takes enough of that for many more pieces.
void JsonOutput::grow(std::size_t bytes) {
  constexpr std::size_t spare_bytes = 512;
  const auto used = static_cast<std::size_t>(end_ - text_->data());
  text_->resize(std::clamp(text_->capacity(), used + bytes, used + bytes + spare_bytes));
  end_ = text_->data() + used;
  limit_ = text_->data() + text_->size();
}

void JsonOutput::string(std::string_view text) {
  char* to = room(text.size() + 2);
  *to++ = '"';
  if (copy_if_plain(text, to)) {
    to[text.size()] = '"';
    end_ = to + text.size() + 1;
    return;
  }
  end_ = to;
  escaped(is_utf8(text) ? text : std::string_view(to_utf8(text)));
  raw('"');
}

void JsonOutput::escaped(std::string_view utf8) {
  std::size_t written = 0;
  for (std::size_t end = 0; (end = next_suspect(utf8, end)) < utf8.size();) {
    const std::size_t start = end;
    const std::int32_t character = take_character(utf8, end);
    if (character >= 0x80 && !ends_line(character)) continue;
    raw(utf8.substr(written, start - written));
    written = end;
    raw('\\');
    if (character == '\n') {
      raw('n');
    } else if (character == '"' || character == '\\') {
      raw(utf8[start]);
    } else {
      raw(fmt::format("u{:04x}", character));
    }
  }
  raw(utf8.substr(written));
}

void JsonOutput::integer(std::uint64_t number) {
  const fmt::format_int digits(number);
  raw({digits.data(), digits.size()});
}

void JsonOutput::score(float value) { end_ = write_score(room(score_bytes), value); }

void JsonOutput::scores(const ScoreKeys& keys, std::span<const float> values, float least) {
  constexpr std::size_t block = ScoreKeys::block_bytes;
  char* to = room(keys.text_.size() + (values.size() * (score_bytes + 1)) + 1);
  *to++ = '{';
  const char* key = keys.text_.data();
  const std::size_t* sizes = keys.sizes_.data();
  for (const float value : values.first(std::min(values.size(), keys.sizes_.size()))) {
    const std::size_t size = *sizes++;
    const char* const own_key = std::exchange(key, key + size);
    if (value < least) continue;
    std::memcpy(to, own_key, block);
    if (size > block) std::memcpy(to, own_key, size);
    to = write_score(to + size, value);
    *to++ = ',';
  }
  end_ = to;
  close('}');
}

}  // namespace webkind
