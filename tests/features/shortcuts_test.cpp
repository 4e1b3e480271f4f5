// Each quick path is held to the plain one that it stands for.

#include <cmath>
#include <map>
#include <regex>
#include <set>

#include "base/strings.h"
#include "base/utf8.h"
#include "features/feature_list.h"
#include "features/reader.h"
#include "features/style_features.h"
#include "support/support.h"
#include "text/tokens.h"
#include "webkind/webkind.h"

namespace webkind {
namespace {

const Strings& pieces() {
  static const Strings all{"The",
                           "and",
                           "tennis",
                           " ",
                           " ",
                           ", ",
                           "42",
                           "é",
                           "e\u0301",
                           "’",
                           "ß",
                           "Ａ",
                           "日本",
                           "a long run of plain letters",
                           "sixteenlettersxx",
                           "seventeenlettersx",
                           "—",
                           "…",
                           "\u200B",
                           "\u2017"};
  return all;
}

TEST(Shortcuts, FoldingInStretchesEqualsFoldingEachWord) {
  EXPECT_EQ(fold("A long Start, then CAFE\u0301 and a long end"),
            "a long start, then café and a long end");
  Random random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string text;
    std::string folded;
    for (int i = 0; i < 12; ++i) {
      const std::string& piece = pieces()[random.below(pieces().size())];
      text += piece;
      folded += fold(piece);
    }
    ASSERT_EQ(fold(text), folded) << text;
  }
}

TEST(Shortcuts, HashingWordsAsTheyAreFoundGivesThePreprocessorsWords) {
  const Preprocessing settings{.steps = {.drop_stop_words = true}, .max_words = 30};
  const auto reader = Reader::make(Kind::text, settings, {});
  Random random(1);
  for (int round = 0; round < 2000; ++round) {
    TextDocument document;
    document.passages.push_back({"first " + random_text(random, pieces(), 60)});
    WordList words;
    Preprocessor(settings.steps, nullptr)
        .append_words(fold(document.passages[0].text), settings.max_words, words);
    const auto tokens = reader->read(document);
    ASSERT_EQ(tokens->words.strings(), words.strings());
    for (std::size_t i = 0; i < words.size(); ++i) {
      ASSERT_EQ(tokens->keys.at(i), word_key(words[i]));
    }
  }
}

TEST(Shortcuts, AWordIsTheSameFeatureWithinTheVocabularyAndOutside) {
  const Preprocessing settings{.steps = {.drop_stop_words = true}, .max_words = 9, .hash_bits = 24};
  TextDocument document;
  document.passages.push_back({"The Racket, a tennis RACKET of 2026"});
  const auto tokens = Reader::make(Kind::text, settings, {})->read(document);
  Input input;
  tokens->encode(settings, Vocabulary("ball\nracket\n"), input);
  std::vector<std::uint32_t> rows;
  rows.reserve(input.rows.size());
  for (const WeightedRow each : input.rows) rows.push_back(each.row);
  EXPECT_EQ(rows, (std::vector<std::uint32_t>{1, 2, 1, 2}));
  ASSERT_EQ(input.features.size(), 3);
  for (std::size_t i = 0; const char* word : {"racket", "tennis", "2026"})
    EXPECT_EQ(input.features[i++].row, hash_of(Feature::word).add(word).value() >> 8U) << word;
  EXPECT_NEAR(input.features[0].weight, std::log(3), 1e-5);
}

TEST(Shortcuts, PhrasesAreEachTokenAndEachPairOfThem) {
  const std::regex token_pattern(" *((?:[a-zA-Z]|é)+|[0-9]+|[^ ])");
  const Strings parts{"a", "The", "Tennis", "racket", " ", "  ", ".", "7", "2026", "é", "\n"};
  constexpr std::size_t bits = 24;
  Random random(1);
  for (int round = 0; round < 300; ++round) {
    TextDocument document;
    const std::string text = "I " + random_text(random, parts, 60) + '!';
    document.passages.push_back({text});
    std::set<std::uint32_t> expected;
    std::string last;
    for (std::sregex_iterator match(text.begin(), text.end(), token_pattern), end; match != end;
         ++match) {
      std::string token = (*match)[1];
      if (token.size() > 5) token = is_upper(token[0]) ? "name_" : "word_";
      std::ranges::replace_if(token, is_digit, '0');
      token = to_lower(token) + ' ';
      for (const std::string& phrase : {token, last + token})
        expected.insert(bucket_of(hash_of(Feature::phrase).add(phrase).value(), 1U << bits));
      last = token;
    }
    FeatureList features(bits);
    add_style(document, {.hash_bits = bits, .style = true}, features);
    // The phrases are the first group, and that of the lines follows.
    std::set<std::uint32_t> found;
    std::vector<WeightedRow> all;
    features.copy_to(all);
    for (const WeightedRow each : std::span(all).first(std::min(expected.size(), all.size())))
      found.insert(each.row);
    ASSERT_EQ(found, expected) << text;
  }
}

TEST(Shortcuts, NgramsAreAllPartsOfTheirLengths) {
  constexpr std::size_t bits = 24;
  Random random(1);
  for (int round = 0; round < 500; ++round) {
    const std::string text = random_text(random, pieces(), 3);
    const std::size_t shortest = 1 + random.below(4);
    const std::size_t longest = random.below(7);
    std::multiset<std::uint32_t> expected;
    for (std::size_t length = shortest; length <= longest; ++length) {
      for (std::size_t start = 0; start + length <= text.size(); ++start)
        expected.insert(
            bucket_of(RunningHash().add(text.substr(start, length)).value(), 1U << bits));
    }
    FeatureList features(bits);
    features.add_ngrams({}, text, shortest, longest);
    std::multiset<std::uint32_t> found;
    std::vector<WeightedRow> all;
    features.copy_to(all);
    for (const WeightedRow each : all) found.insert(each.row);
    ASSERT_EQ(found, expected) << text;
  }
}

TEST(Shortcuts, FirstCharactersEndWhereTheNextOneStarts) {
  Random random(1);
  for (int round = 0; round < 2000; ++round) {
    const std::string text = random_text(random, pieces(), 12);
    const std::size_t count = random.below(30);
    std::size_t end = 0;
    for (std::size_t i = 0; i < count && end < text.size(); ++i) take_character(text, end);
    ASSERT_EQ(first_characters(text, count), text.substr(0, end)) << count;
  }
}

TEST(Shortcuts, ModelsThatShareTheirEmbeddingsAnswerAsEachDoesAlone) {
  std::string report;
  for (int i = 0; i < 8; ++i) report += "The council voted on Tuesday to raise the tax. ";
  // The model of formats leaves the German text to another.
  const Strings texts{"How to bake bread at home, in five steps", "",
                      "Die Mannschaft hat gestern das Spiel gegen den Meister gewonnen", report};
  const Strings names{"web-topics", "web-formats", "text-topics"};
  const auto together =
      TextClassifier({Model::load(names[0]), Model::load(names[1]), Model::load(names[2])})
          .classify(texts);
  for (const std::string& name : names) {
    const auto alone = TextClassifier({Model::load(name)}).classify(texts);
    for (const std::size_t i : {0U, 3U})
      EXPECT_EQ(together[i].prediction_of(name)->scores, alone[i].predictions.at(0).scores) << name;
  }
}

TEST(Shortcuts, MergedFeaturesHaveTheLogarithmOfTheirSum) {
  Random random(1);
  for (int round = 0; round < 200; ++round) {
    constexpr std::size_t bits = 10;
    FeatureList features(bits);
    std::map<std::uint32_t, double> sums;
    for (std::size_t i = random.below(600); i > 0; --i) {
      const RunningHash hash(random.below(300));
      const float weight = static_cast<float>(random.below(4000)) / 100;
      features.add(hash, weight);
      sums[bucket_of(hash.value(), 1U << bits)] += weight;
    }
    features.merge();
    std::vector<WeightedRow> merged;
    features.copy_to(merged);
    ASSERT_EQ(merged.size(), sums.size());
    for (const auto [row, weight] : merged) ASSERT_NEAR(weight, std::log1p(sums.at(row)), 1e-5);
  }
}

}  // namespace
}  // namespace webkind
