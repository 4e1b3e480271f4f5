// Each quick path is held to the plain one that it stands for.

#include <cmath>
#include <map>

#include "base/strings.h"
#include "features/feature_list.h"
#include "features/reader.h"
#include "support/support.h"
#include "text/tokens.h"

namespace webkind {
namespace {

const Strings& pieces() {
  static const Strings all{
      "The", "and",     "tennis", " ", " ",  ", ",   "42",
      "é",   "e\u0301", "’",      "ß", "Ａ", "日本", "a long run of plain letters"};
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
  const Preprocessing settings{.steps = {.drop_stop_words = true}, .max_words = 9};
  const auto reader = Reader::make(Kind::text, settings, {});
  Random random(1);
  for (int round = 0; round < 2000; ++round) {
    TextDocument document;
    document.passages.push_back({"first " + random_text(random, pieces(), 25)});
    Strings words;
    Preprocessor(settings.steps, nullptr)
        .append_words(fold(document.passages[0].text), settings.max_words, words);
    const auto reading = reader->read(document);
    ASSERT_EQ(reading->words, words);
    for (std::size_t i = 0; i < words.size(); ++i) {
      ASSERT_EQ(reading->hashes.at(i).in_vocabulary.state(), RunningHash().add(words[i]).state());
      ASSERT_EQ(reading->hashes.at(i).as_feature.state(),
                hash_of(Feature::word).add(words[i]).state());
    }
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
    const auto merged = features.take();
    ASSERT_EQ(merged.size(), sums.size());
    for (const auto [row, weight] : merged) ASSERT_NEAR(weight, std::log1p(sums.at(row)), 1e-5);
  }
}

}  // namespace
}  // namespace webkind
