#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace webkind {

/// Rounds a number from 0 to 1 to the four decimals that are written.
inline unsigned ten_thousandths(float score) {
  return static_cast<unsigned>(std::clamp(std::lrint(score * 10000.0F), 0L, 10000L));
}

/// The keys of an object of scores, escaped once for all records.
class ScoreKeys {
 public:
  explicit ScoreKeys(std::span<const std::string> names);

 private:
  friend class JsonOutput;
  /// Keys are copied in blocks of this size, so `text_` is longer than they are by one block.
  static constexpr std::size_t block_bytes = 32;

  std::string text_;
  std::vector<std::size_t> sizes_;
};

/// Appends JSON to a string, with one check for room for each piece. Nothing else may touch the
/// string while it exists.
class JsonOutput {
 public:
  explicit JsonOutput(std::string& text)
      : text_(&text), end_(text.data() + text.size()), limit_(end_) {}
  JsonOutput(const JsonOutput&) = delete;
  JsonOutput& operator=(const JsonOutput&) = delete;
  ~JsonOutput() { text_->resize(static_cast<std::size_t>(end_ - text_->data())); }

  void raw(char byte) {
    *room(1) = byte;
    ++end_;
  }
  void raw(std::string_view json) {
    end_ = std::copy_n(json.data(), json.size(), room(json.size()));
  }

  /// Writes a key that needs no escape, with its colon.
  [[gnu::always_inline]] void plain_key(std::string_view name) {
    char* to = room(name.size() + 3);
    *to = '"';
    to = std::copy_n(name.data(), name.size(), to + 1);
    end_ = std::copy_n("\":", 2, to);
  }

  /// Each member or element is followed by a comma, and the last comma becomes the bracket.
  void close(char bracket) {
    if (end_[-1] == ',') --end_;
    raw(bracket);
  }

  /// Bytes that are not UTF-8 become U+FFFD.
  void string(std::string_view text);
  void integer(std::uint64_t number);
  /// Writes a number from 0 to 1 with at most four decimals.
  void score(float value);
  /// Writes an object with a key for each of `values`, but for those under `least`.
  void scores(const ScoreKeys& keys, std::span<const float> values, float least);

 private:
  char* room(std::size_t bytes) {
    if (std::cmp_less(limit_ - end_, bytes)) grow(bytes);
    return end_;
  }
  void grow(std::size_t bytes);
  void escaped(std::string_view utf8);

  std::string* text_;
  char* end_;
  char* limit_;
};

}  // namespace webkind
