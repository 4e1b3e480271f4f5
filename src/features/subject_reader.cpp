#include "features/subject_reader.h"

#include <algorithm>
#include <array>
#include <set>

#include "base/strings.h"
#include "features/feature_list.h"
#include "text/tokens.h"

namespace webkind {
namespace {

// The weights of one word, where a word of a label has 1.
constexpr float action_weight = 0.5F;
constexpr float site_title_weight = 0.7F;
constexpr float site_description_weight = 0.4F;
constexpr float site_host_weight = 0.4F;

// The norms of the linear part's groups, where that of the form's own words is 1.
constexpr float length_of_pairs = 0.5F;
constexpr float length_of_ngrams = 1;
constexpr float length_of_page = 0.8F;

/// Model files rely on both lists.
constexpr auto stems_of_searching = std::to_array<std::string_view>(
    {"search", "keyword", "such", "recherch", "busca", "búsq",  "cerca", "pesquis", "procur",
     "zoek",   "szuka",   "hled", "hľad",     "keres", "поиск", "найти", "искать",  "търс",
     "検索",   "搜索",    "关键", "검색",     "sök",   "søg",   "søk"});
constexpr std::string_view plain_words =
    "advanced adult adults age all and any anytime apply are arrival arrive arriving book by can "
    "category child children city class clear click close com continue date dates day depart "
    "departing departure destination enter entire find for from going help here how infant infants "
    "item items leave leaving location look looking max min month name now number one open origin "
    "our passenger passengers phrase please price query reset results return returning round "
    "roundtrip select show site something sort start store submit term terms text the this time "
    "toggle travel travelers travellers trip type typing way web website what when where word "
    "words www year you your "
    "absenden datum finden los nach von ziel aller chercher clé départ lancer mot mots retour sur "
    "valider votre destino fecha ida origem origen sitio volta vuelta andata chiave data nel "
    "parole ritorno sito ara frazę wpisz дата ключевые куда откуда сайту слова tìm kiếm";

bool is_plain_word(std::string_view word) {
  static const auto words = [] {
    const auto all = split(plain_words, " ");
    return std::set<std::string_view>(all.begin(), all.end());
  }();
  return word.size() < 3 || is_number(word) || words.contains(word) ||
         std::ranges::any_of(
             stems_of_searching, [&](std::string_view stem) { return contains(word, stem); });
}

struct SubjectTokens final : TextTokens {
  /// Unlike a text's words, these are not one group of features, so `add_features` adds them.
  void encode_words(const Preprocessing& preprocessing, const Vocabulary& vocabulary,
                    Input& input) const override {
    // NOLINTNEXTLINE(bugprone-parent-virtual-call): see above
    Tokens::encode_words(preprocessing, vocabulary, input);
  }

  void add_features(const Preprocessing& preprocessing, FeatureList& features) const override;

  void clear() override {
    TextTokens::clear();
    page_words = 0;
  }

  [[nodiscard]] std::unique_ptr<Tokens> without(const DecidingWord& word) const override {
    auto rest = std::make_unique<SubjectTokens>(*this);
    rest->silence(word.word);
    return rest;
  }

  /// Number of words that are the page's. They follow the form's, and precede the added ones.
  std::size_t page_words = 0;
};

void SubjectTokens::add_features(const Preprocessing& preprocessing, FeatureList& features) const {
  const std::size_t page_end = words.size() - added_words;
  const std::size_t form_end = page_end - page_words;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i < form_end || i >= page_end)
      features.add(hash_of(Feature::word).add(words[i]), weights[i]);
  }
  for (const auto [word, weight] : glossed_words)
    features.add(hash_of(Feature::glossed_word).add(word), weight);
  features.end_merged_group(1);

  for (std::size_t i = 1; i < form_end; ++i) {
    features.add(hash_of(Feature::word_pair).add(words[i - 1]).add(' ').add(words[i]),
                 std::min(weights[i - 1], weights[i]));
  }
  features.end_merged_group(length_of_pairs);

  // These match a plural with its singular, and "pickupdate" with "pickup date".
  for (std::size_t i = 0; i < form_end; ++i) {
    if (is_number(words[i])) continue;
    const std::string word = '^' + std::string(words[i]) + '$';
    for (std::size_t size = preprocessing.shortest_ngram; size <= preprocessing.longest_ngram;
         ++size) {
      for (std::size_t start = 0; start + size <= word.size(); ++start)
        features.add(hash_of(Feature::ngram).add(std::string_view(word).substr(start, size)),
                     weights[i]);
    }
  }
  features.end_merged_group(length_of_ngrams);

  // "Flights" says less in a page's title, which may be a headline, so it is another feature there.
  for (std::size_t i = form_end; i < page_end; ++i)
    features.add(hash_of(Feature::word_at_host).add(words[i]), weights[i]);
  features.end_merged_group(length_of_page);
}

}  // namespace

bool names_no_subject(const FormDocument& form) {
  for (const auto& [aspect, text] : form.marks) {
    if (aspect != Aspect::label && aspect != Aspect::button) continue;
    Tokenizer words(text);
    for (auto word = words.next(); !word.empty(); word = words.next()) {
      if (!is_plain_word(word)) return false;
    }
  }
  return true;
}

FormDocument without_page(FormDocument form) {
  form.page_title.clear();
  form.page_description.clear();
  std::erase_if(form.marks, [](const Mark& mark) { return mark.aspect == Aspect::address; });
  return form;
}

void SubjectReader::read_into(const Document& document, std::unique_ptr<Tokens>& slot) const {
  auto& tokens = start<SubjectTokens>(slot);
  // It also reads plain texts, such as the anchor of a link.
  if (const auto* text = dynamic_cast<const TextDocument*>(&document))
    append_passages(*text, tokens);
  const auto* form = dynamic_cast<const FormDocument*>(&document);
  if (form != nullptr) {
    const auto action = std::ranges::find(form->marks, Aspect::action, &Mark::aspect);
    if (action != form->marks.end()) append_words(action->text, action_weight, tokens);
    const std::size_t own_words = tokens.words.size();
    if (names_no_subject(*form)) append_page(*form, tokens);
    tokens.page_words = tokens.words.size() - own_words;
  }
  if (std::ranges::all_of(tokens.words, is_number)) {
    tokens.clear();
    // A form without words still has an answer, which is Other.
    if (form != nullptr) tokens.hold_no_word();
    return;
  }
  extend(tokens);
}

void SubjectReader::append_page(const FormDocument& form, TextTokens& tokens) const {
  append_words(form.page_title, site_title_weight, tokens);
  append_words(form.page_description, site_description_weight, tokens);
  // The first mark of the address is the host. The path is about one page, not about the site.
  const auto host = std::ranges::find(form.marks, Aspect::address, &Mark::aspect);
  if (host != form.marks.end()) append_words(host->text, site_host_weight, tokens);
}

}  // namespace webkind
