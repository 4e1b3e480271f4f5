#include "features/style_features.h"

#include <array>
#include <bit>
#include <vector>

#include "base/strings.h"
#include "text/ascii_case.h"
#include "text/kernels.h"
#include "text/word_key.h"

namespace webkind {
namespace {

// Norms of the feature groups, relative to 1 for a text's words.
constexpr float address_length = 0.5F;
constexpr float phrases_length = 1.2F;
constexpr float lines_length = 0.8F;
constexpr float structure_length = 1.2F;

constexpr std::size_t phrase_bytes = 3000;
constexpr std::size_t most_lines = 150;
constexpr std::size_t path_bytes = 160;
/// Longer words are about the topic, and the phrases only note that one stands there.
constexpr std::size_t longest_style_word = 5;

bool is_in_word(char c) { return is_letter(c) || !is_ascii(c); }

/// Takes a word, a number or a mark, with any spaces before it. It is empty at the end.
std::string_view take_token(std::string_view& text) {
  while (!text.empty() && text.front() == ' ') text.remove_prefix(1);
  std::size_t size = std::min<std::size_t>(1, text.size());
  while (size < text.size() &&
         (is_digit(text[0]) ? is_digit(text[size]) : is_in_word(text[0]) && is_in_word(text[size])))
    ++size;
  const std::string_view token = text.substr(0, size);
  text.remove_prefix(size);
  return token;
}

/// Takes the text up to the next separator, and gives it trimmed.
std::string_view take_part(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return trim(part);
}

/// A number counts by its length.
char plain_letter(char c) { return is_digit(c) ? '0' : to_lower(c); }

RunningHash& add_token(RunningHash& hash, std::string_view token) {
  for (const char c : token) hash.add(plain_letter(c));
  return hash.add(' ');
}

char rough(std::size_t count) { return static_cast<char>(std::bit_width(count)); }

void add_address(const Url& url, FeatureList& features) {
  thread_local std::string text;
  thread_local std::string lower;
  text.assign(url.unicode_host())
      .append(1, '/')
      .append(url.decoded_target().substr(0, path_bytes)) += '$';
  RunningHash after_last = hash_of(Feature::folder);
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view token = take_token(rest);
    RunningHash alone = hash_of(Feature::folder);
    features.add(add_token(alone, token), 1);
    features.add(add_token(after_last, token), 1);
    after_last = alone;
    if (token.size() <= 5) continue;
    lower.clear();
    append_lower(lower, token);
    features.add_ngrams(hash_of(Feature::ngram), lower, 4, 4);
  }
  features.add(hash_of(Feature::shape)
                   .add('/')
                   .add(static_cast<char>(std::ranges::count(url.decoded_target(), '/'))),
               1);
  features.add(
      hash_of(Feature::shape).add('-').add(rough(std::ranges::count(url.decoded_target(), '-'))),
      1);
}

/// Up to five letters, with zeros after them, and their number in the highest byte.
std::uint64_t pack_token(const char* letters, std::size_t size) {
  return PackedWord::at(letters, size).low | (std::uint64_t{size} << 56U);
}

/// Hashes tokens of up to five letters, alone and after the one before, as RunningHash would with a
/// space after each. A loop over the letters would end where the processor cannot predict it, so
/// this always takes five steps. Those past a token's end take a zero and multiply by one, which
/// changes nothing.
class PhraseHasher {
 public:
  PhraseHasher(WeightedRow* features, std::uint64_t rows)
      : features_(features), shift_(64 - std::countr_zero(rows)) {}

  [[gnu::always_inline]] void add(std::uint64_t letters) {
    const std::uint64_t* own_factors = factors.data() + longest_style_word - (letters >> 56U);
    std::uint64_t alone = seed;
    std::uint64_t paired = last_;
#pragma GCC unroll 5
    for (std::size_t i = 0; i < longest_style_word; ++i) {
      const std::uint64_t letter = (letters >> (8 * i)) & UINT8_MAX;
      alone = (alone ^ letter) * own_factors[i];
      paired = (paired ^ letter) * own_factors[i];
    }
    last_ = (alone ^ ' ') * factor;
    write(last_);
    write((paired ^ ' ') * factor);
  }

 private:
  static constexpr std::uint64_t seed = hash_of(Feature::phrase).state();
  static constexpr std::uint64_t factor = RunningHash().state();
  static constexpr std::array<std::uint64_t, 2 * longest_style_word> factors{
      factor, factor, factor, factor, factor, 1, 1, 1, 1, 1};

  void write(std::uint64_t state) { *features_++ = {static_cast<std::uint32_t>(state >> shift_)}; }

  WeightedRow* features_;
  /// The rows are a power of two, so a bucket is the highest bits of a hash.
  int shift_;
  std::uint64_t last_ = seed;
};

/// Adds each token that `take_token` would take, and each pair of neighbours.
[[gnu::noinline]] void add_phrases(std::string_view text, FeatureList& features) {
  // The two stand-ins for longer words come last, so every token has enough bytes to read.
  thread_local std::string buffer;
  const std::span<char> letters = buffer.assign(text).append("word_name_                ");
  for (char& c : letters) c = plain_letter(c);
  const std::span starts = find_token_starts(text);
  const std::size_t count = starts.size() - (text.ends_with(' ') ? 0 : 1);
  // Two short loops, since the processor could overlap few turns of one long loop.
  thread_local std::vector<std::uint64_t> packed;
  if (packed.size() < starts.size()) packed.resize(starts.size());
  const std::span tokens = packed;
  for (std::size_t i = 1; i < starts.size(); ++i) {
    const std::size_t start = starts[i - 1];
    std::size_t end = starts[i] - static_cast<std::size_t>(text[starts[i] - 1] == ' ');
    while (text[end - 1] == ' ') [[unlikely]]
      --end;
    const std::size_t stand_in =
        text.size() + (static_cast<std::size_t>(is_upper(text[start])) * longest_style_word);
    const std::array<std::size_t, 2> choices{start, stand_in};
    tokens[i - 1] =
        pack_token(&letters[choices[static_cast<std::size_t>(end - start > longest_style_word)]],
                   std::min(end - start, longest_style_word));
  }
  // Spaces at the end count as an empty token.
  tokens[starts.size() - 1] = 0;
  PhraseHasher hasher(features.append(2 * count).data(), features.rows());
  for (const std::uint64_t token : tokens.first(count)) hasher.add(token);
}

void add_lines(std::span<const std::string_view> lines, FeatureList& features) {
  RunningHash after_last = hash_of(Feature::line);
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    std::string_view line = lines[i];
    bytes += line.size();
    const std::array shape{rough(line.size()),
                           is_in_word(line.back()) || is_digit(line.back()) ? 'a' : line.back()};
    const RunningHash alone = hash_of(Feature::line).add({shape.data(), shape.size()});
    features.add(alone, 1);
    features.add(after_last.add({shape.data(), shape.size()}).add('>'), 1);
    after_last = alone;
    // A first line is mostly a title, and all of its words tell. Of the others, the opening does.
    RunningHash opening = hash_of(Feature::line).add('^');
    for (std::size_t index = 0; index < (i == 0 ? 20U : 2U) && !line.empty(); ++index) {
      const std::string_view token = take_token(line);
      RunningHash of_title = hash_of(Feature::line).add('T');
      if (i == 0) features.add(add_token(of_title, token), 2);
      if (index < 2) features.add(add_token(opening, token), 1);
    }
  }
  features.add(hash_of(Feature::line).add('#').add(rough(lines.size())), 3);
  features.add(hash_of(Feature::line).add('=').add(rough(bytes)), 3);
}

void add_structure(std::string_view structure, FeatureList& features) {
  while (!structure.empty()) {
    const std::string_view name = take_part(structure, ' ');
    if (name.starts_with('<')) features.add(hash_of(Feature::structure).add(name), 1);
    for (std::string_view rest = name.starts_with('<') ? "" : name; !rest.empty();) {
      RunningHash hash = hash_of(Feature::structure);
      if (const std::string_view word = take_token(rest); word.size() > 2)
        features.add(add_token(hash, word), 1);
    }
  }
}

}  // namespace

void add_style(const TextDocument& text, const Preprocessing& preprocessing,
               FeatureList& features) {
  features.end_group(1);
  if (preprocessing.address && text.address) {
    add_address(*text.address, features);
    features.end_merged_group(preprocessing.style ? 1.5F * address_length : address_length);
  }
  if (!preprocessing.style) return;
  thread_local std::vector<std::string_view> lines;
  lines.clear();
  std::size_t left = phrase_bytes;
  for (const Passage& passage : text.passages) {
    std::string_view part = std::string_view(passage.text).substr(0, left);
    left -= part.size();
    add_phrases(part, features);
    while (!part.empty()) {
      if (const std::string_view line = take_part(part, '\n'); !line.empty()) lines.push_back(line);
    }
  }
  features.end_merged_group(phrases_length);
  add_lines(std::span(lines).first(std::min(lines.size(), most_lines)), features);
  features.end_merged_group(lines_length);
  add_structure(text.structure, features);
  features.end_merged_group(structure_length);
}

}  // namespace webkind
