#include "model/vector_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <unordered_set>
#include <utility>

#include "base/limits.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "formats/streams/line_reader.h"
#include "text/tokens.h"

namespace webkind {
namespace {

namespace fs = std::filesystem;

class Collector {
 public:
  Collector(fs::path path, std::size_t max_words) : path_(std::move(path)), max_words_(max_words) {}

  [[nodiscard]] bool is_full() const { return words_.size() >= max_words_; }

  void add(std::string_view word, const std::vector<float>& vector) {
    dimensions_ = vector.size();
    if (!std::ranges::all_of(vector, [](float value) { return std::isfinite(value); })) {
      fail_in(path_, fmt::format("the vector of '{}' is not finite", to_utf8(word)));
    }
    std::string folded = fold(to_utf8(word));
    if (folded.empty() || Tokenizer(folded).next() != folded || !seen_.insert(folded).second)
      return;
    words_.push_back(std::move(folded));
    values_.insert(values_.end(), vector.begin(), vector.end());
  }

  [[nodiscard]] WordVectors finish() const {
    if (words_.empty()) fail_in(path_, "it holds no word vectors");
    WordVectors vectors{WordIndex::of(words_), Matrix(words_.size(), dimensions_)};
    for (std::size_t row = 0; row < words_.size(); ++row) {
      std::copy_n(&values_[row * dimensions_], dimensions_, vectors.values.data(row));
    }
    return vectors;
  }

 private:
  fs::path path_;
  std::size_t max_words_;
  std::size_t dimensions_ = 0;
  std::vector<std::string> words_;
  std::unordered_set<std::string> seen_;
  std::vector<float> values_;
};

template <class Number>
bool parse_number(std::string_view text, Number& number) {
  const auto [end, code] = std::from_chars(text.begin(), text.end(), number);
  return code == std::errc() && end == text.end();
}

/// word2vec's first line.
struct Counts {
  std::size_t words = 0;
  std::size_t dimensions = 0;
};

std::optional<Counts> parse_counts(std::string_view line) {
  const auto fields = split(line, " ");
  Counts counts;
  if (fields.size() != 2 || !parse_number(fields[0], counts.words) ||
      !parse_number(fields[1], counts.dimensions)) {
    return std::nullopt;
  }
  return counts;
}

void require_dimensions(const fs::path& path, std::size_t dimensions) {
  if (dimensions > 0 && dimensions <= limits::vector_dimensions) return;
  fail_in(path, fmt::format("not GloVe text or word2vec binary with 1 to {} numbers for each word",
                            limits::vector_dimensions));
}

void read_text(const fs::path& path, Collector& collector) {
  LineReader lines(path);
  std::vector<float> vector;
  for (Line line; !collector.is_full() && lines.next(line);) {
    std::ranges::replace(line.text, '\t', ' ');
    const auto fields = split(line.text, " ");
    if (fields.empty() || (vector.empty() && parse_counts(line.text))) continue;
    if (vector.empty()) {
      require_dimensions(path, fields.size() - 1);
      vector.resize(fields.size() - 1);
    }
    // Some of GloVe's own words hold spaces, so the numbers are counted from the end.
    bool is_vector = fields.size() > vector.size();
    for (std::size_t i = 0; is_vector && i < vector.size(); ++i) {
      is_vector = parse_number(fields[fields.size() - vector.size() + i], vector[i]);
    }
    float surplus = 0;
    if (!is_vector || (fields.size() > vector.size() + 1 && parse_number(fields[1], surplus))) {
      fail_in(path,
              fmt::format("line {}: expected a word and {} numbers", line.number, vector.size()));
    }
    if (fields.size() == vector.size() + 1) collector.add(fields[0], vector);
  }
}

/// A stream with as much of it in view as the caller asks for.
class Window {
 public:
  explicit Window(const fs::path& path) : stream_(path) {}

  /// Shorter than `count` only at the end of the file.
  std::string_view peek(std::size_t count) {
    while (buffer_.size() - start_ < count) {
      buffer_.erase(0, std::exchange(start_, 0));
      const std::size_t held = buffer_.size();
      buffer_.resize(held + limits::mebibyte);
      buffer_.resize(held + stream_.read(std::span(buffer_).subspan(held)));
      if (buffer_.size() == held) break;
    }
    return std::string_view(buffer_).substr(start_, count);
  }

  void skip(std::size_t count) { start_ += count; }

 private:
  ByteStream stream_;
  std::string buffer_;
  std::size_t start_ = 0;
};

void read_binary(const fs::path& path, Window& window, Counts counts, Collector& collector) {
  constexpr std::size_t longest_word = 1024;
  require_dimensions(path, counts.dimensions);
  std::vector<float> vector(counts.dimensions);
  const std::size_t vector_bytes = vector.size() * sizeof(float);
  for (std::size_t read = 0; read < counts.words && !collector.is_full(); ++read) {
    const std::string_view entry = window.peek(longest_word + vector_bytes);
    const std::size_t space = entry.find(' ');
    if (space == std::string_view::npos || entry.size() - space <= vector_bytes) {
      fail_in(path, fmt::format("cut off or damaged after {} of {} words", read, counts.words));
    }
    std::memcpy(vector.data(), &entry[space + 1], vector_bytes);
    collector.add(trim(entry.substr(0, space)), vector);
    window.skip(space + 1 + vector_bytes);
  }
}

}  // namespace

WordVectors read_vector_file(const fs::path& path, std::size_t max_words) {
  Collector collector(path, max_words);
  Window window(path);
  const std::string_view start = window.peek(4 * limits::kibibyte);
  const std::size_t line_end = start.find('\n');
  const auto counts = parse_counts(start.substr(0, line_end));
  if (counts && line_end != std::string_view::npos && is_binary(start.substr(line_end))) {
    window.skip(line_end + 1);
    read_binary(path, window, *counts, collector);
  } else {
    read_text(path, collector);
  }
  return collector.finish();
}

}  // namespace webkind
