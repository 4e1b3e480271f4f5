#include "support/images.h"

#include <cmath>

#include "eval/bleu.h"
#include "webkind/webkind.h"

namespace webkind {
namespace {

/// The JSON of a page with this text, a picture, a missing one and a dot.
std::string gallery(const std::string& text, const std::vector<Model>& models,
                    ClassifierOptions options) {
  Scratch scratch;
  std::filesystem::copy(example("pitch.png"), scratch / "a.png");
  std::filesystem::copy(fixture("dot.png"), scratch / "b.png");
  const auto page =
      scratch.write("p.html", text + "<img src=a.png><img src=b.png><img src=gone.png>");
  options.components = true;
  std::ostringstream out;
  PageClassifier(models, options).run({.arguments = {page}}, {}, out);
  return out.str();
}

const std::string& soup() {
  static const std::string text = contents_of(example("soup-recipe.html"));
  return text;
}

TEST(Bleu, ClipsCountsAndPunishesBrevity) {
  const std::vector<CaptionOutcome> repeated{
      {"the the the the", {"The cat, the mat.", "a cat sat down"}}};
  EXPECT_THAT(bleu(repeated), ElementsAre(0.5, 0, 0, 0));
  const std::vector<CaptionOutcome> brief{{"a dog runs far", {"a dog runs far off today", "no"}}};
  EXPECT_THAT(bleu(brief), testing::Each(testing::DoubleNear(std::exp(-0.5), 1e-9)));
}

TEST(Tags, JoinTheLabelsOfTwoModels) {
  const TextClassifier classifier(
      {Model::load("text-topics"), Model::load("text-news")},
      {.tags = {"both=Sports and text-news:tech", "either=Health or sport",
                "sum=0.25*Sports+0.5 * tech", "mixed=Health and Sports or tech"}});
  const Record record =
      classifier.classify({"The striker scored twice and won the cup final"}).at(0);
  const auto score = [&](std::size_t model, const std::string& label) {
    const Prediction& prediction = record.predictions.at(model);
    const auto& labels = prediction.model->labels;
    return prediction.scores.at(std::ranges::find(labels, label) - labels.begin());
  };
  ASSERT_EQ(record.tags.size(), 4);
  EXPECT_EQ(record.tags[0].score, score(1, "tech"));
  EXPECT_EQ(record.tags[1].score, score(1, "sport"));
  EXPECT_FLOAT_EQ(record.tags[2].score, (0.25F * score(0, "Sports")) + (0.5F * score(1, "tech")));
  EXPECT_EQ(record.tags[3].score, std::max(score(0, "Health"), score(1, "tech")));
  for (const std::string rule :
       {"Sports", "x=Sport", "x=Sports nor Arts", "x=Sports and", "x=9*Arts"})
    EXPECT_THROW(TextClassifier({}, {.tags = {rule}}), UsageError) << rule;
}

TEST_F(WithEncoder, APageOfOnlyImagesGetsAnAnswerFromItsCaptions) {
  const std::string json = gallery("<script></script>", {}, {});
  EXPECT_THAT(json, HasSubstr(R"("status":"ok")"));
  EXPECT_THAT(json, HasSubstr(R"("src":"a.png","caption":"a )"));
  EXPECT_THAT(json, HasSubstr(R"("src":"gone.png","weight")"));
  EXPECT_THAT(json, Not(HasSubstr("b.png")));
  EXPECT_THAT(gallery("", {}, {.images = ImageUse::never}), HasSubstr(R"("reason":"no_text")"));
}

TEST_F(WithEncoder, PixelsOfAPageWithTextAreReadOnlyWhenAskedFor) {
  EXPECT_THAT(gallery(soup(), {}, {}),
              testing::AllOf(HasSubstr(R"("status":"ok")"), Not(HasSubstr("caption"))));
  EXPECT_THAT(gallery(soup(), {}, {.images = ImageUse::always}), HasSubstr("caption"));
  EXPECT_THAT(
      gallery(soup(), {Model::load("text-topics"), Model::load("image-news")},
              {.tags = {"t=Home or sport"}}),
      testing::AllOf(HasSubstr(R"("image-news":{"label")"), HasSubstr(R"("tags":{"t":0.)")));
}

TEST_F(WithEncoder, AnImageModelWithTheSameLabelsVotesForTheTextModel) {
  for (const Strategy strategy : {Strategy::whole, Strategy::softmax}) {
    EXPECT_THAT(
        gallery("", {Model::load("text-news"), Model::load("image-news")}, {.strategy = strategy}),
        HasSubstr(R"("predictions":{"text-news":{)"));
  }
}

TEST_F(WithEncoder, EachImageGetsARecord) {
  const auto records = ImageClassifier({Model::load("captioner"), Model::load("image-news"),
                                        Model::load("text-news")})
                           .classify({contents_of(example("pitch.png")), "junk"});
  EXPECT_THAT(records.at(0).caption, testing::StartsWith("a "));
  EXPECT_EQ(records.at(0).predictions.size(), 2);
  EXPECT_EQ(records.at(1).reason, "not_image");
}

TEST(Images, WithoutTheEncoderAPageGoesOnAndAnImageSaysHowToGetIt) {
  Scratch scratch;
  std::filesystem::copy(example("pitch.png"), scratch / "a.png");
  scratch.write("p.html", soup() + "<img src=a.png>");
  const CommandResult page = scratch.run("webkind page --images always p.html p.html");
  EXPECT_EQ(page.exit_code, 0);
  EXPECT_THAT(page.out, HasSubstr(R"("label":"Home")"));
  EXPECT_THAT(page.err, testing::MatchesRegex("[^\n]*hf download facebook/dinov2-small\n"));
  const CommandResult image = scratch.run("webkind image a.png");
  EXPECT_EQ(image.exit_code, 1);
  EXPECT_THAT(image.err, HasSubstr("hf download facebook/dinov2-small"));
}

}  // namespace
}  // namespace webkind
