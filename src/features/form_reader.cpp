#include "features/form_reader.h"

#include <algorithm>
#include <array>

#include "base/strings.h"
#include "features/feature_list.h"
#include "text/tokens.h"

namespace webkind {
namespace {

/// The forms paper counts a form of fewer words as short.
constexpr std::size_t few_words = 10;
/// A word of the form itself has a weight of 1.
constexpr float page_description_weight = 0.6F;

std::string describe_mark(const Mark& mark) {
  constexpr std::array aspects{"shape",  "action", "form", "name",         "hidden",  "class",
                               "button", "label",  "link", "autocomplete", "heading", "address"};
  return aspects.at(static_cast<std::size_t>(mark.aspect)) + (": " + mark.text);
}

/// Says how much an aspect of a form counts, where its words count 1.
float length_of(Aspect aspect) {
  if (aspect == Aspect::shape) return 3;
  return aspect == Aspect::link || aspect == Aspect::hidden || aspect == Aspect::style ? 0.7F : 1;
}

struct FormTokens final : TextTokens {
  void add_features(const Preprocessing& preprocessing, FeatureList& features) const override;

  void clear() override {
    TextTokens::clear();
    marks.clear();
  }

  [[nodiscard]] std::vector<std::string> markup() const override {
    std::vector<std::string> described(marks.size());
    std::ranges::transform(marks, described.begin(), describe_mark);
    return described;
  }

  [[nodiscard]] std::unique_ptr<Tokens> without(const DecidingWord& word) const override {
    auto rest = std::make_unique<FormTokens>(*this);
    if (word.origin == WordOrigin::markup) {
      std::erase_if(rest->marks,
                    [&](const Mark& mark) { return describe_mark(mark) == word.word; });
    } else {
      rest->silence(word.word);
    }
    return rest;
  }

  std::vector<Mark> marks;
};

/// Each aspect is normalised separately, so that a long text cannot drown one password field.
void FormTokens::add_features(const Preprocessing& preprocessing, FeatureList& features) const {
  TextTokens::add_features(preprocessing, features);
  if (!preprocessing.markup) return;
  features.join_groups();
  features.end_group(1);
  for (std::size_t i = 0; i < marks.size(); ++i) {
    const auto& [aspect, text] = marks[i];
    features.add(hash_of(Feature::mark).add(static_cast<char>(aspect)).add(text), 1);
    // "login" means the same in a name, an action and a button, so all share their n-grams.
    if (aspect != Aspect::shape) {
      features.add_ngrams(hash_of(Feature::ngram).add(aspect == Aspect::link ? 'l' : 'm'),
                          '^' + text + '$', preprocessing.shortest_ngram,
                          preprocessing.longest_ngram);
    }
    if (i + 1 < marks.size() && marks[i + 1].aspect == aspect) continue;
    features.end_merged_group(length_of(aspect));
  }
}

}  // namespace

void FormReader::read_into(const Document& document, std::unique_ptr<Tokens>& slot) const {
  auto& tokens = start<FormTokens>(slot);
  // A form model also reads plain texts, such as those that it learns from first.
  if (const auto* text = dynamic_cast<const TextDocument*>(&document))
    append_passages(*text, tokens);
  if (const auto* form = dynamic_cast<const FormDocument*>(&document)) {
    const bool reads_page = preprocessing().markup && preprocessing().address;
    if (reads_page || (preprocessing().page_title && tokens.words.size() < few_words))
      append_words(form->page_title, 1, tokens);
    if (reads_page) append_words(form->page_description, page_description_weight, tokens);
    if (preprocessing().markup) tokens.marks = with_glosses(form->marks);
  }
  if (std::ranges::all_of(tokens.words, is_number)) {
    if (tokens.marks.empty()) {
      tokens.clear();
      return;
    }
    tokens.hold_no_word();
  }
  extend(tokens);
}

std::vector<Mark> FormReader::with_glosses(const std::vector<Mark>& marks) const {
  std::vector<Mark> all;
  for (const Mark& mark : marks) {
    if (mark.aspect > Aspect::link &&
        !(mark.aspect == Aspect::address ? preprocessing().address : preprocessing().style))
      continue;
    all.push_back(mark);
    if (!tables().multilingual ||
        !is_among(mark.aspect, std::array{Aspect::action, Aspect::name, Aspect::button,
                                          Aspect::label, Aspect::link, Aspect::heading}))
      continue;
    std::vector<std::string_view> glosses;
    Tokenizer runs(mark.text);
    for (auto run = runs.next(); !run.empty() && glosses.size() < preprocessing().max_words;
         run = runs.next())
      tables().multilingual->glossary.gloss_run(run, glosses);
    if (!glosses.empty()) all.push_back({mark.aspect, join({glosses.begin(), glosses.end()}, " ")});
  }
  return all;
}

}  // namespace webkind
