#include "text/extension.h"

#include <cmath>

#include "base/strings.h"
#include "model/catalogue.h"
#include "model/model_file.h"
#include "model/word_tables.h"
#include "support/support.h"

namespace webkind {
namespace {

using enum Smoothing;

const Lexicon& lexicon() {
  static const auto shipped =
      read_lexicon(read_model_file(shipped_path(shipped_lexicon_name)).tensors);
  return *shipped;
}

Strings words_of(const std::string& text) {
  const auto words = split(text, " ");
  return {words.begin(), words.end()};
}

BigramModel model_of(const Strings& texts) {
  std::vector<Strings> words;
  for (const auto& text : texts) words.push_back(words_of(text));
  return BigramModel(std::vector<Sentence>(words.begin(), words.end()));
}

TEST(Lexicon, GivesLemmas) {
  Strings lemmas;
  for (const auto& word :
       words_of("cities children flew departing boxes cheapest news class owner bed zzyzxs")) {
    lemmas.emplace_back(lexicon().lemma_of(word));
  }
  EXPECT_EQ(join(lemmas, " "), "city child fly depart box cheap news class owner bed zzyzxs");
}

TEST(Lexicon, GivesTheCommonestPartOfSpeech) {
  EXPECT_EQ(lexicon().part_of_speech("hotels"), PartOfSpeech::noun);
  EXPECT_EQ(lexicon().part_of_speech("arrive"), PartOfSpeech::verb);
  EXPECT_EQ(lexicon().part_of_speech("cheap"), PartOfSpeech::adjective);
  EXPECT_EQ(lexicon().part_of_speech("quickly"), PartOfSpeech::adverb);
  EXPECT_EQ(lexicon().part_of_speech("in"), std::nullopt);
  EXPECT_EQ(lexicon().part_of_speech("2004"), std::nullopt);
}

TEST(BigramModel, EverySmoothingSumsToOneAndLeavesNothingImpossible) {
  Random random(1);
  for (int round = 0; round < 200; ++round) {
    Strings texts(random.below(8));
    for (auto& text : texts)
      text = random_text(random, {"a ", "a ", "a ", "b ", "b ", "c ", "d ", "e "}, 30);
    const BigramModel model = model_of(texts);
    for (const Smoothing smoothing : {add_one, good_turing, interpolation, kneser_ney}) {
      for (BigramModel::Word previous = 0; previous < model.size(); ++previous) {
        double sum = 0;
        for (BigramModel::Word next = 0; next < model.size(); ++next) {
          ASSERT_GT(model.probability(previous, next, smoothing), 0) << name_of(smoothing);
          sum += model.probability(previous, next, smoothing);
        }
        ASSERT_NEAR(sum, 1, 1e-9) << name_of(smoothing) << join(texts, "|");
      }
    }
  }
}

TEST(BigramModel, PerplexityIsTheInverseGeometricMean) {
  // With the unknown word there are four: P(b|a) = 3/7 and P(c|b) = 1/4.
  const BigramModel model = model_of({"a b", "a b", "a c"});
  const Strings text = words_of("a b c");
  EXPECT_NEAR(model.perplexity(std::vector<Sentence>{text}, add_one), std::sqrt(7.0 / 3 * 4), 1e-9);
}

TEST(BigramModel, KneserNeyPrefersAWordOfManyContextsToAFrequentOne) {
  const BigramModel model =
      model_of({"san jose", "san jose", "san jose", "san jose", "a car", "b car", "my hat"});
  const auto after_my = [&](const char* word, Smoothing smoothing) {
    return model.probability(model.number_of("my"), model.number_of(word), smoothing);
  };
  EXPECT_GT(after_my("car", kneser_ney), after_my("jose", kneser_ney));
  EXPECT_LT(after_my("car", interpolation), after_my("jose", interpolation));
}

TEST(Extension, FollowsLikelyPairsRoundByRound) {
  Strings texts(9, "hotel room rate card hotel");
  texts.insert(texts.end(), {"hotel bar", "the end"});
  const auto extended = [&](const std::string& text, double threshold, std::size_t rounds,
                            std::size_t limit = 100) {
    WordList words;
    for (const std::string& word : words_of(text)) words.add(word);
    ExtensionLibrary::of(model_of(texts), kneser_ney, threshold)
        .extend(words, lexicon(), rounds, limit);
    return join(words.strings(), " ");
  };
  EXPECT_EQ(extended("hotel", 0.2, 0), "hotel");
  EXPECT_EQ(extended("hotel", 0.2, 2), "hotel room rate");
  EXPECT_EQ(extended("hotel", 0.2, 9), "hotel room rate card");
  EXPECT_EQ(extended("hotel", 0.015, 1), "hotel room bar");
  EXPECT_EQ(extended("hotel", 0.015, 9, 2), "hotel room");
  EXPECT_EQ(extended("the", 0.015, 3), "the");
}

}  // namespace
}  // namespace webkind
