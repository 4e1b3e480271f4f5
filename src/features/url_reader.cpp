#include "features/url_reader.h"

#include <algorithm>
#include <array>
#include <span>

#include "base/strings.h"
#include "base/utf8.h"
#include "features/feature_list.h"
#include "text/tokens.h"

namespace webkind {
namespace {

/// Beyond this a path is mostly identifiers, which would drown the host.
constexpr std::size_t path_characters = 160;

/// Weight of a word or a domain, relative to 1 for an n-gram of the host.
constexpr float whole_weight = 1.2F;

/// A proxy's log has the port 443 on every secure host.
bool has_unusual_port(const Url& url) {
  return url.port() && url.port() != 80 && url.port() != 443;
}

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

/// Such a sign is one feature among a hundred n-grams, and rarely means nothing.
constexpr float authority_weight = 5;

void add_authority(const Url& url, FeatureList& features) {
  const auto sign = [](char mark) { return hash_of(Feature::authority).add(mark); };
  if (url.had_user()) features.add(sign('@'), authority_weight);
  if (has_unusual_port(url)) {
    features.add(sign(':'), authority_weight);
    features.add(sign(':').add(std::to_string(url.port().value_or(0))), authority_weight);
  }
  if (!url.host_is_ip_address()) return;
  RunningHash network = sign('#');
  features.add(network, authority_weight);
  for (const std::string_view part : split(url.host(), "."))
    features.add(network.add(part).add('.'), whole_weight);
}

/// Puts spaces for `word` wherever it stands within `text`.
void blank_out(std::span<char> text, std::string_view word) {
  const std::string_view letters(text.data(), text.size());
  for (std::size_t at = letters.find(word); at != npos; at = letters.find(word, at + word.size()))
    std::ranges::fill(text.subspan(at, word.size()), ' ');
}

struct UrlTokens final : Tokens {
  void encode_words(const Preprocessing& preprocessing, const Vocabulary& vocabulary,
                    Input& input) const override {
    Tokens::encode_words(preprocessing, vocabulary, input);
    // Most of an address is names, so unknown words are no cause for doubt.
    input.familiarity = 1;
  }

  void add_features(const Preprocessing& preprocessing, FeatureList& features) const override;
  [[nodiscard]] WordOrigin origin() const override { return WordOrigin::url; }

  [[nodiscard]] std::unique_ptr<Tokens> without(const DecidingWord& word) const override {
    auto rest = std::make_unique<UrlTokens>(*this);
    rest->silence(word.word);
    blank_out(std::span(rest->text).subspan(1, host_size), word.word);
    blank_out(std::span(rest->text).subspan(host_size + 2, path().size()), word.word);
    return rest;
  }

  [[nodiscard]] std::string_view host() const {
    return std::string_view(text).substr(1, host_size);
  }
  [[nodiscard]] std::string_view path() const {
    return std::string_view(text).substr(host_size + 2, text.size() - host_size - 3);
  }

  /// As `write_url_text` has it. It means nothing without words.
  std::string text;
  std::size_t host_size = 0;
  std::size_t host_words = 0;
  /// The document must outlive its tokens.
  const Url* url = nullptr;
};

void UrlTokens::add_features(const Preprocessing& preprocessing, FeatureList& features) const {
  const std::size_t shortest = preprocessing.shortest_ngram;
  const std::size_t longest = std::max(preprocessing.longest_ngram, shortest);
  features.reserve((text.size() * (longest - shortest + 1)) + (3 * words.size()) + 12);
  features.add_ngrams(hash_of(Feature::ngram), text, shortest, longest, text.find('/'));
  add_address(host(), path(), features);
  if (preprocessing.verbatim) add_authority(*url, features);
  const RunningHash on_host = hash_of(Feature::word_at_host).add(host()).add(' ');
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
}

}  // namespace

bool has_unusual_authority(const Url& url) {
  return url.had_user() || has_unusual_port(url) || url.host_is_ip_address();
}

std::string_view write_url_text(const Url& url, std::string& text) {
  const std::string_view host = url.host_is_ip_address() ? "" : without_www(url.unicode_host());
  text.clear();
  (text += '^').append(host) += '/';
  if (const std::string_view target = url.decoded_target(); !target.empty())
    append_folded(first_characters(target, path_characters), text);
  text += '$';
  return host;
}

std::string_view url_text_of(const Tokens& tokens) {
  return dynamic_cast<const UrlTokens&>(tokens).text;
}

void UrlReader::read_into(const Document& document, std::unique_ptr<Tokens>& slot) const {
  auto& tokens = start<UrlTokens>(slot);
  if (document.url() == nullptr) return;
  const Url& url = *document.url();
  tokens.url = &url;
  const std::string_view host = write_url_text(url, tokens.text);
  tokens.host_size = host.size();

  WordList& words = tokens.words;
  const std::size_t limit = preprocessing().max_words;
  const std::size_t suffix = std::min(host.rfind('.'), host.size());
  append_runs(host.substr(0, suffix), words);
  if (suffix < host.size()) words.add(host.substr(suffix));
  // Without a linear part, a site whose name was taken apart could not be known by it.
  if (preprocessing().steps.split_words && preprocessing().hash_bits == 0 && suffix < host.size()) {
    const std::string_view name =
        host.substr(0, suffix).substr(host.substr(0, suffix).rfind('.') + 1);
    if (!name.empty() && std::ranges::find(words, name) == words.end()) words.add(name);
  }
  const std::size_t host_words = words.size();
  words.add("/");
  append_runs(tokens.path(), words);
  if (words.size() == host_words + 1) words.truncate(host_words);
  words.truncate(limit);
  if (host_words == 0 &&
      (words.empty() || std::ranges::all_of(++words.begin(), words.end(), is_number))) {
    words.clear();
    if (preprocessing().verbatim && url.host_is_ip_address()) tokens.hold_no_word();
  }
  tokens.host_words = host_words;
}

void UrlReader::append_runs(std::string_view folded, WordList& words) const {
  const std::size_t limit = preprocessing().max_words;
  thread_local std::vector<std::string_view> buffer;
  std::vector<std::string_view>& glosses = buffer;
  glosses.clear();
  Tokenizer runs(folded);
  for (auto run = runs.next(); !run.empty() && words.size() < limit; run = runs.next()) {
    const bool is_english = preprocessor().append_token(run, words);
    if (!is_english && tables().multilingual)
      tables().multilingual->glossary.gloss_run(run, glosses);
  }
  for (const std::string_view gloss : glosses) words.add(gloss);
  words.truncate(limit);
}

}  // namespace webkind
