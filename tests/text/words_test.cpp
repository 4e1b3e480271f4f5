#include <algorithm>

#include "base/strings.h"
#include "base/suggestion.h"
#include "model/catalogue.h"
#include "model/model_file.h"
#include "model/word_tables.h"
#include "model/word_vectors.h"
#include "support/support.h"
#include "text/preprocessor.h"
#include "text/stemmer.h"
#include "text/tokens.h"

namespace webkind {
namespace {

std::shared_ptr<const Dictionary> english() {
  return read_dictionary(read_model_file(shipped_path(shipped_vectors_name)).tensors);
}

std::string words_of(std::string_view text, WordSteps steps) {
  WordList words;
  Preprocessor(steps, english()).append_words(fold(text), 100, words);
  return join(words.strings(), " ");
}

TEST(Preprocessor, RunsEachStepOnlyWhenAsked) {
  const std::string_view text = "The CoolMath4Kids_ponies";
  EXPECT_EQ(words_of(text, {}), "the coolmath 4 kids ponies");
  EXPECT_EQ(words_of(text, {.split_words = true}), "the cool math 4 kids ponies");
  EXPECT_EQ(words_of(text, {.drop_stop_words = true}), "coolmath 4 kids ponies");
  EXPECT_EQ(words_of(text, {.stem = true}), "the coolmath 4 kid poni");
  EXPECT_EQ(words_of("chlidren libary 1234", {.correct_spelling = true}), "children library 1234");
}

TEST(Tokens, FoldCaseAndWidthInAnyScript) {
  EXPECT_EQ(words_of("Straße—ＡＢＣ, ДЕТИ!", {}), "strasse abc дети");
}

TEST(Porter, StemsAsHisPaperDoes) {
  const std::vector<std::pair<std::string, std::string>> stems{
      {"caresses", "caress"},  {"feed", "feed"},        {"agreed", "agre"},
      {"hopping", "hop"},      {"filing", "file"},      {"happy", "happi"},
      {"sky", "sky"},          {"relational", "relat"}, {"hopeful", "hope"},
      {"adoption", "adopt"},   {"controll", "control"}, {"generalizations", "gener"},
      {"oscillators", "oscil"}};
  for (const auto& [word, stem] : stems) EXPECT_EQ(porter_stem(word), stem);
}

TEST(WordSplitter, LosesNoLetter) {
  const auto dictionary = english();
  const WordSplitter splitter(*dictionary);
  Random random(1);
  for (int round = 0; round < 2000; ++round) {
    const std::string token =
        "q" + random_text(random, {"cat", "news", "x", "zz", "a", "garden"}, 14);
    std::vector<std::string_view> pieces;
    splitter.split(token, pieces);
    ASSERT_EQ(join({pieces.begin(), pieces.end()}, ""), token);
  }
}

TEST(Spelling, FindsWhatASearchOfAllWordsFinds) {
  EXPECT_EQ(edit_distance("form", "from"), 1);
  EXPECT_EQ(edit_distance("kitten", "sitting"), 3);
  Random random(2);
  const auto random_word = [&] {
    return "abc" + random_text(random, {"a", "b", "c", "d", "e"}, 8);
  };
  Strings words(300);
  std::ranges::generate(words, random_word);
  const Dictionary dictionary{WordIndex::of(words), std::vector<std::uint8_t>(words.size())};
  const SpellingCorrector corrector(dictionary);
  for (int round = 0; round < 300; ++round) {
    const std::string word = random_word();
    std::size_t nearest = SIZE_MAX;
    for (const auto& known : words) nearest = std::min(nearest, edit_distance(word, known));
    ASSERT_EQ(edit_distance(word, corrector.correct(word)), nearest <= 2 ? nearest : 0) << word;
  }
}

}  // namespace
}  // namespace webkind
