#include "features/url_reader.h"

#include <algorithm>
#include <array>

#include "base/strings.h"
#include "base/utf8.h"
#include "features/feature_list.h"
#include "text/tokens.h"

namespace webkind {
namespace {

/// Beyond this a path is mostly identifiers, which would drown the host.
constexpr std::size_t path_characters = 160;

/// This is the weight of a word or a domain, where an n-gram of the host has 1.
constexpr float whole_weight = 1.2F;

void add_address(std::string_view host, std::string_view path, FeatureList& features) {
  features.add(hash_of(Feature::folder).add(host).add('/').add(path.substr(0, path.find('/'))),
               whole_weight);
  const auto depth = path.empty() ? 0 : 1 + std::ranges::count(path, '/');
  features.add(hash_of(Feature::shape).add('/').add(static_cast<char>(depth)), whole_weight);
  features.add(
      hash_of(Feature::shape).add('.').add(static_cast<char>(std::ranges::count(host, '.'))),
      whole_weight);
  for (; !host.empty(); host.remove_prefix(std::min(host.find('.'), host.size() - 1) + 1)) {
    features.add(hash_of(Feature::domain).add(host), whole_weight);
    features.add(hash_of(Feature::shape).add(host).add(static_cast<char>(std::min<long>(depth, 4))),
                 whole_weight);
  }
}

void blank_out(std::string& text, const std::string& word) {
  for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at)) {
    text.replace(at, word.size(), word.size(), ' ');
  }
}

struct UrlTokens final : Tokens {
  [[nodiscard]] Input encode(const Preprocessing& preprocessing,
                             const WordIndex& vocabulary) const override {
    Input input = encode_words(preprocessing, vocabulary);
    // Most of an address is names, so unknown words are no cause for doubt.
    input.familiarity = 1;
    return input;
  }

  [[nodiscard]] std::vector<WeightedRow> features(
      const Preprocessing& preprocessing) const override;
  [[nodiscard]] WordOrigin origin() const override { return WordOrigin::url; }

  [[nodiscard]] std::unique_ptr<Tokens> without(const DecidingWord& word) const override {
    auto rest = std::make_unique<UrlTokens>(*this);
    rest->silence(word.word);
    blank_out(rest->host, word.word);
    blank_out(rest->path, word.word);
    return rest;
  }

  /// The n-grams are taken from these two.
  std::string host;
  std::string path;
  std::size_t host_words = 0;
};

std::vector<WeightedRow> UrlTokens::features(const Preprocessing& preprocessing) const {
  const std::string text = '^' + host + '/' + path + '$';
  const std::size_t shortest = preprocessing.shortest_ngram;
  const std::size_t longest = std::max(preprocessing.longest_ngram, shortest);
  FeatureList features(preprocessing.hash_bits);
  features.reserve((text.size() * (longest - shortest + 1)) + (3 * words.size()) + 12);
  features.add_ngrams(hash_of(Feature::ngram), text, shortest, longest, text.find('/'));
  add_address(host, path, features);
  const RunningHash on_host = hash_of(Feature::word_at_host).add(host).add(' ');
  RunningHash pair;
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::array growing{hash_of(Feature::word), on_host, pair, hash_of(Feature::word_pair)};
    for (const char letter : words[i]) {
      for (RunningHash& hash : growing) hash.add(letter);
    }
    auto& [alone, at_host, after_last, before_next] = growing;
    features.add(alone, whole_weight);
    if (i > host_words) features.add(at_host, whole_weight);
    if (i > 0) features.add(after_last, whole_weight);
    pair = before_next.add(' ');
  }
  return features.take();
}

}  // namespace

std::unique_ptr<Tokens> UrlReader::read(const Document& document) const {
  auto tokens = std::make_unique<UrlTokens>();
  if (document.url() == nullptr) return tokens;
  const Url& url = *document.url();
  const std::string_view host = url.host_is_ip_address() ? "" : without_www(url.unicode_host());
  std::string path = fold(first_characters(url.decoded_target(), path_characters));

  std::vector<std::string>& words = tokens->words;
  words.reserve(16);
  const std::size_t limit = preprocessing().max_words;
  const std::size_t suffix = std::min(host.rfind('.'), host.size());
  append_runs(host.substr(0, suffix), words);
  if (suffix < host.size()) words.emplace_back(host.substr(suffix));
  // Without a linear part, a site whose name was taken apart could not be known by it.
  if (preprocessing().steps.split_words && preprocessing().hash_bits == 0 && suffix < host.size()) {
    const std::string_view name =
        host.substr(0, suffix).substr(host.substr(0, suffix).rfind('.') + 1);
    if (!name.empty() && !is_among(name, words)) words.emplace_back(name);
  }
  const std::size_t host_words = words.size();
  words.emplace_back("/");
  append_runs(path, words);
  if (words.size() == host_words + 1) words.pop_back();
  if (words.size() > limit) words.resize(limit);
  if (host_words == 0 &&
      (words.empty() || std::all_of(words.begin() + 1, words.end(), is_number))) {
    words.clear();
  }
  tokens->host = host;
  tokens->path = std::move(path);
  tokens->host_words = host_words;
  return tokens;
}

void UrlReader::append_runs(std::string_view folded, std::vector<std::string>& words) const {
  const std::size_t limit = preprocessing().max_words;
  std::vector<std::string_view> glosses;
  Tokenizer runs(folded);
  for (auto run = runs.next(); !run.empty() && words.size() < limit; run = runs.next()) {
    const bool is_english = preprocessor().append_token(run, words);
    if (!is_english && tables().multilingual)
      tables().multilingual->glossary.gloss_run(run, glosses);
  }
  for (const std::string_view gloss : glosses) words.emplace_back(gloss);
  if (words.size() > limit) words.resize(limit);
}

}  // namespace webkind
