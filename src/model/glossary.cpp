#include "model/glossary.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>

#include "base/hash.h"
#include "base/strings.h"
#include "text/foreign_words.h"
#include "webkind/error.h"

namespace webkind {
namespace {

/// The upper half of a word's hash is its bucket, and the lower its fingerprint.
constexpr std::size_t buckets = 1U << 16U;
/// The glosses' numbers, then five bits of weight and three of the first gloss's share.
constexpr std::size_t content_bytes = (2 * Glossary::glosses_of_word) + 1;
constexpr float steps_of_weight = 18;
constexpr float least_first_share = 0.35F;
constexpr float step_of_share = 0.08F;
/// The second gloss takes this share of what the first leaves.
constexpr float second_share = 0.56F;
constexpr std::size_t longest_word_bytes = 60;
/// In a URL, shorter words would be found in every name.
constexpr std::size_t shortest_in_run = 5;

template <class Number>
Number number_at(const void* bytes, std::size_t index) {
  Number number = 0;
  std::memcpy(&number, static_cast<const char*>(bytes) + (index * sizeof number), sizeof number);
  return number;
}

template <class Number>
void append_number(std::string& bytes, Number number) {
  bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

}  // namespace

Glossary::Glossary(const Tensors& tensors)
    : english_lines_(require<std::uint8_t>(tensors, "glossary.english", {any_size})),
      starts_(require<std::uint8_t>(tensors, "glossary.starts", {4 * (buckets + 1)})),
      fingerprints_(require<std::uint8_t>(tensors, "glossary.fingerprints", {any_size})),
      contents_(require<std::uint8_t>(tensors, "glossary.contents",
                                      {fingerprints_.bytes.size() / 2 * content_bytes})) {
  std::uint32_t last_start = 0;
  for (std::size_t bucket = 0; bucket <= buckets; ++bucket)
    last_start = std::max(last_start, number_at<std::uint32_t>(starts_.bytes.data(), bucket));
  if (last_start > fingerprints_.bytes.size() / 2 || !contains(english_lines_.bytes, "\n"))
    throw Error("the glossary is malformed");
}

const WordIndex& Glossary::english() const {
  if (const WordIndex* indexed = english_.load(std::memory_order_acquire)) return *indexed;
  std::call_once(indexing_, [&] {
    english_ = &english_index_.emplace(english_lines_.bytes, english_lines_.owner);
  });
  return *english_;
}

void Glossary::prefetch(std::span<const std::string_view> words) const {
  const WordIndex& english_words = english();
  thread_local std::vector<std::uint32_t> buffer;
  std::vector<std::uint32_t>& found = buffer;
  found.clear();
  for (const std::string_view word : words) {
    const RunningHash hash = RunningHash().add(word);
    english_words.prefetch(hash);
    found.push_back(hash.value() / buckets);
    __builtin_prefetch(starts_.bytes.data() + (4 * std::size_t{found.back()}));
  }
  for (const std::uint32_t bucket : found) {
    const std::size_t start = number_at<std::uint32_t>(starts_.bytes.data(), bucket);
    const std::size_t end = number_at<std::uint32_t>(starts_.bytes.data(), bucket + 1);
    __builtin_prefetch(fingerprints_.bytes.data() + (2 * start));
    __builtin_prefetch(contents_.bytes.data() + (content_bytes * start));
    __builtin_prefetch(contents_.bytes.data() + (content_bytes * end));
  }
}

void Glossary::store(std::span<const Entry> entries, const WordIndex& english, Tensors& tensors) {
  std::map<std::uint32_t, const Entry*> by_hash;
  for (const Entry& entry : entries) by_hash.emplace(RunningHash().add(entry.word).value(), &entry);
  std::string starts;
  std::string fingerprints;
  std::string contents;
  const auto start_buckets_up_to = [&](std::size_t last) {
    while (starts.size() / 4 <= last)
      append_number(starts, static_cast<std::uint32_t>(fingerprints.size() / 2));
  };
  for (const auto [hash, entry] : by_hash) {
    start_buckets_up_to(hash / buckets);
    append_number(fingerprints, static_cast<std::uint16_t>(hash));
    for (const std::uint16_t number : entry->english) append_number(contents, number);
    const long weight = std::clamp(std::lround(entry->weight * steps_of_weight), 0L, 31L);
    const long share =
        std::clamp(std::lround((entry->first_share - least_first_share) / step_of_share), 0L, 7L);
    append_number(contents, static_cast<std::uint8_t>((weight * 8) + share));
  }
  start_buckets_up_to(buckets);
  tensors["glossary.english"] = Tensor::of_text(english.lines());
  tensors["glossary.starts"] = Tensor::of_text(starts);
  tensors["glossary.fingerprints"] = Tensor::of_text(fingerprints);
  tensors["glossary.contents"] = Tensor::of_text(contents);
}

const std::uint8_t* Glossary::find(std::uint32_t hash) const {
  const auto start = number_at<std::uint32_t>(starts_.bytes.data(), hash / buckets);
  const auto end = number_at<std::uint32_t>(starts_.bytes.data(), (hash / buckets) + 1);
  const auto matches = [&](std::size_t index) {
    return number_at<std::uint16_t>(fingerprints_.bytes.data(), index) == hash % buckets;
  };
  // Most look-ups fail. A loop of one length finds that out in a few vector steps, without a
  // branch.
  constexpr std::size_t usual_bucket = 24;
  if (end <= start + usual_bucket && 2 * (start + usual_bucket) <= fingerprints_.bytes.size()) {
    std::array<std::uint16_t, usual_bucket> near{};
    std::memcpy(near.data(), fingerprints_.bytes.data() + (2 * std::size_t{start}), sizeof near);
    std::uint16_t found = 0;
    for (const std::uint16_t fingerprint : near)
      found |= fingerprint == static_cast<std::uint16_t>(hash) ? 0xFFFF : 0;
    if (found == 0) return nullptr;
  }
  for (std::size_t index = start; index < end; ++index) {
    if (matches(index)) return &contents_.values<std::uint8_t>()[index * content_bytes];
  }
  return nullptr;
}

const std::uint8_t* Glossary::find(std::string_view word) const {
  return find(RunningHash().add(word).value());
}

bool Glossary::gloss(std::string_view word, std::vector<Gloss>& glosses) const {
  const std::uint8_t* content = find(word);
  if (content == nullptr) return false;
  const unsigned last = content[content_bytes - 1];
  const float weight = static_cast<float>(last >> 3U) / steps_of_weight;
  const float first = least_first_share + (step_of_share * static_cast<float>(last & 7U));
  const std::array shares{first, (1 - first) * second_share, (1 - first) * (1 - second_share)};
  const WordIndex& words = english();
  for (std::size_t i = 0; i < glosses_of_word; ++i) {
    const std::size_t number = number_at<std::uint16_t>(content, i);
    Gloss& added = glosses.emplace_back();
    added.english = words[number < words.size() ? number : number % words.size()];
    added.weight = weight * shares[i];
    __builtin_prefetch(added.english.data());
  }
  return true;
}

std::size_t Glossary::longest_word(std::string_view text, std::size_t least) const {
  std::size_t longest = 0;
  RunningHash hash;
  for (std::size_t end = 1; end <= std::min(text.size(), longest_word_bytes); ++end) {
    hash.add(text[end - 1]);
    const bool ends_character =
        end == text.size() || (static_cast<unsigned char>(text[end]) & 0xC0U) != 0x80U;
    if (end >= least && ends_character && find(hash.value()) != nullptr) longest = end;
  }
  return longest;
}

bool Glossary::gloss_parts(std::string_view word, std::vector<Gloss>& glosses) const {
  word = word.substr(0, 2 * longest_word_bytes);
  const std::span starts = character_starts(word);
  const std::size_t least = shortest_stem(word);
  const std::size_t before = glosses.size();
  // Arabic and Hebrew put small words in front, so what follows one may be the longer match.
  if (least == 3 && starts.size() > least + 2) {
    for (const std::size_t skipped : {1U, 2U}) {
      if (gloss(word.substr(starts[skipped]), glosses)) return true;
    }
  }
  for (std::size_t first = 0; first + least < starts.size();) {
    const std::string_view rest = word.substr(starts[first]);
    const std::size_t length = longest_word(rest, starts[first + least] - starts[first]);
    if (length > 0) gloss(rest.substr(0, length), glosses);
    const std::size_t end = starts[first] + std::max<std::size_t>(length, 1);
    while (starts[first] < end) ++first;
  }
  return glosses.size() > before;
}

void Glossary::gloss_run(std::string_view run, std::vector<std::string_view>& best) const {
  const bool is_short = run.size() < shortest_in_run - 1 && is_ascii(run);
  if (is_short || is_digit(run.front()) || is_english(run)) return;
  thread_local std::vector<Gloss> glosses;
  glosses.clear();
  if (!is_ascii(run)) {
    thread_local std::vector<std::string_view> words;
    words.clear();
    break_token(run, words);
    for (const std::string_view word : words) {
      if (!gloss(word, glosses)) gloss_parts(word, glosses);
    }
  } else if (!gloss(run, glosses)) {
    for (std::size_t start = 0;
         start + shortest_in_run <= std::min(run.size(), longest_word_bytes);) {
      const std::string_view word =
          run.substr(start, longest_word(run.substr(start), shortest_in_run + 1));
      if (!word.empty() && !is_english(word)) gloss(word, glosses);
      start += std::max<std::size_t>(word.size(), 1);
    }
  }
  for (std::size_t i = 0; i < glosses.size(); i += glosses_of_word)
    best.push_back(glosses[i].english);
}

}  // namespace webkind
