#include "support/support.h"
#include "webkind/webkind.h"

namespace webkind {
namespace {

std::vector<Prediction> guesses(const std::string& model, const Strings& urls,
                                bool explain = false) {
  std::vector<Prediction> predictions;
  const UrlClassifier classifier({Model::load(model)}, {.explain = explain, .use_known = false});
  for (const Record& record : classifier.classify(urls))
    predictions.push_back(record.predictions.at(0));
  return predictions;
}

TEST(UrlStudent, AnswersAlikeWhateverElseIsInTheBatch) {
  const std::string url = "riverside-anglers.example/competitions/2026";
  const auto together = guesses("url-topics", {"a.example/" + std::string(900, 'x'), url, "b.io"});
  EXPECT_EQ(together[1].scores, guesses("url-topics", {url})[0].scores);
}

TEST(UrlStudent, ReadsThePathForATopicAndNotForASitesCategory) {
  const Strings urls{"qzxv.example", "qzxv.example/basketball/playoffs"};
  const auto topics = guesses("url-topics", urls);
  EXPECT_NE(topics[0].label, "Sports");
  EXPECT_EQ(topics[1].label, "Sports");
  const auto categories = guesses("site-categories", urls);
  EXPECT_EQ(categories[0].scores, categories[1].scores);
}

TEST(UrlStudent, ExplainsByTheWordsOfARunTogetherName) {
  const auto words = guesses("url-topics", {"northsidebasketball.example"}, true)[0].words;
  EXPECT_EQ(words.value_or(std::vector<DecidingWord>()).at(0).word, "basketball");
}

}  // namespace
}  // namespace webkind
