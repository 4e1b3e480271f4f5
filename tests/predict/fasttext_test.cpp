// Holds fastText's classifiers to what its own command makes of them.

#include <fmt/format.h>

#include <map>
#include <sstream>

#include "base/strings.h"
#include "formats/json/json.h"
#include "formats/tables/json_rows.h"
#include "predict/fasttext_predictor.h"
#include "support/support.h"
#include "webkind/webkind.h"

namespace webkind {
namespace {

/// Texts of each label draw on their own run of made-up words, and on a few of the others.
std::string made_up_text(Random& random, std::size_t label, std::size_t words) {
  const Strings syllables{"ka", "lo", "mi", "tü", "ре", "日", "s", "n'", "𝄞", "Vo"};
  std::string text;
  for (std::size_t i = 0; i < words; ++i) {
    std::size_t number = random.below(3) == 0 ? random.below(900) : (label * 3) + random.below(5);
    for (++number; number > 0; number /= syllables.size())
      text += syllables[number % syllables.size()];
    text += ' ';
  }
  return text;
}

struct FastTextRecipe {
  std::string name;
  std::size_t labels = 0;
  std::string training;
  std::string quantising;
};

class BesideFastText : public testing::TestWithParam<FastTextRecipe> {
 protected:
  void SetUp() override {
    if (scratch.run("command -v fasttext").exit_code != 0)
      GTEST_SKIP() << "fasttext is not installed";
  }

  std::string train() {
    const FastTextRecipe& recipe = GetParam();
    std::string lines;
    for (std::size_t row = 0; row < 900; ++row) {
      // Some labels are as common as others, so that the order of ties shapes the hierarchy.
      const std::size_t label = (row < 600 ? row : random.below(3)) % recipe.labels;
      lines += fmt::format("__label__l{} {}\n", label, made_up_text(random, label, 8));
    }
    scratch.write("train.txt", lines);
    const std::string common = " -input train.txt -output m.1 -thread 1 -verbose 0 ";
    std::string command =
        "fasttext supervised -bucket 997 -epoch 9 -lr 1" + common + recipe.training;
    if (!recipe.quantising.empty()) command += " && fasttext quantize" + common + recipe.quantising;
    EXPECT_EQ(scratch.run(command).exit_code, 0);
    return recipe.quantising.empty() ? "m.1.bin" : "m.1.ftz";
  }

  Strings texts() {
    Strings all{"unheard of",
                "x",
                "lo\tmi\rtü\vs\fре\nlo",
                std::string("lo\0mi  ", 7),
                "__label__l1 lo __label__new mi",
                "lo \xFF\x80 mi\xC2\xA0s <lo>"};
    for (std::size_t i = 0; i < 40; ++i)
      all.push_back(made_up_text(random, i % GetParam().labels, 1 + random.below(40)));
    all.push_back(made_up_text(random, 0, 500) + made_up_text(random, 1, 9000));
    return all;
  }

  Scratch scratch;
  Random random{1};
};

TEST_P(BesideFastText, EveryScoreIsThatOfItsCommand) {
  const std::string file = train();
  const Strings all = texts();
  std::string lines;
  for (std::string text : all) {
    std::ranges::replace(text, '\n', ' ');
    lines += text + '\n';
  }
  scratch.write("texts.txt", lines);
  std::istringstream theirs(scratch.run("fasttext predict-prob " + file + " texts.txt -1").out);
  const Model model = Model::load(scratch / file);
  EXPECT_EQ(model.info().name, "m.1");
  float highest = 0;
  for (const Record& record : TextClassifier({model}, {.threads = 1}).classify(all)) {
    std::string line;
    ASSERT_TRUE(std::getline(theirs, line));
    std::istringstream pairs(line);
    std::map<std::string, float> expected;
    for (std::string label; pairs >> label;) pairs >> expected[label];
    ASSERT_EQ(record.predictions.size(), 1) << record.input;
    for (std::size_t i = 0; i < GetParam().labels; ++i)
      ASSERT_NEAR(record.predictions[0].scores.at(i),
                  expected["__label__" + model.info().labels.at(i)], 0.0005)
          << record.input;
    highest = std::max(highest, record.predictions[0].score);
  }
  EXPECT_GT(highest, 0.5F);
}

INSTANTIATE_TEST_SUITE_P(
    Models, BesideFastText,
    testing::Values(
        FastTextRecipe{"Softmax", 3, "-dim 21"},
        FastTextRecipe{"ManyLabelsAndWordNgrams", 30, "-dim 9 -wordNgrams 3"},
        FastTextRecipe{"Subwords", 4, "-dim 8 -minn 1 -maxn 4 -wordNgrams 2"},
        FastTextRecipe{"Hierarchy", 30, "-dim 10 -loss hs -minn 2 -maxn 3"},
        FastTextRecipe{"SmallHierarchy", 5, "-dim 10 -loss hs"},
        FastTextRecipe{"OneAgainstAll", 6, "-dim 12 -loss ova -wordNgrams 2 -minn 3 -maxn 4"},
        FastTextRecipe{"NegativeSampling", 8, "-dim 12 -loss ns"},
        FastTextRecipe{"Quantised", 3, "-dim 7 -wordNgrams 2", "-dsub 3"},
        FastTextRecipe{"PrunedWithNorms", 20, "-dim 8 -loss hs -wordNgrams 2 -minn 2 -maxn 3",
                       "-qnorm -cutoff 700 -retrain -epoch 9 -lr 1"},
        FastTextRecipe{"QuantisedOneAgainstAll", 4, "-dim 6 -loss ova", "-qnorm -cutoff 300"},
        FastTextRecipe{"QuantisedOutput", 260, "-dim 6", "-qnorm -qout"}),
    [](const auto& each) { return each.param.name; });

constexpr const char* bread_and_goal = "rye bread and flour for the goal";

float score_of_food(const std::string& text) {
  const TextClassifier classifier({Model::load(fixture("fasttext.bin"))}, {.threads = 1});
  return classifier.classify(Strings{text}).at(0).predictions.at(0).scores.at(0);
}

TEST(FastText, APageIsReadByItsMainTextAloneOnEveryVerb) {
  Scratch scratch;
  const std::string prose = fmt::format("{0}, {0}, {0} and cup.", bread_and_goal);
  const std::string html = fmt::format(
      "<title>cup final</title><nav><a href=/>striker</a></nav><main><p>{}</main>", prose);
  scratch.write("a.jsonl", R"({"url":"a.example","html":)" + json_string(html) + '}');
  const std::string flags = " --model " + fixture("fasttext.bin").string();
  for (const char* words : {"page --input", "page --strategy local --input", "site --input"}) {
    const std::string record = scratch.run(fmt::format("webkind {} a.jsonl{}", words, flags)).out;
    EXPECT_NEAR(std::stof(json_field(record, "/predictions/fasttext/scores/food").text),
                score_of_food(prose), 0.0001)
        << words;
    EXPECT_THAT(record, Not(HasSubstr(R"("text":)")));
  }
}

TEST(FastText, AMarkForTheEndOfALineEndsTheText) {
  EXPECT_EQ(score_of_food("bread </s> goal cup"), score_of_food("bread"));
  EXPECT_NE(score_of_food("bread\ngoal cup"), score_of_food("bread"));
}

TEST(FastText, OneRuleKeepsRowsBySeveralModels) {
  Scratch scratch;
  scratch.write("a.jsonl",
                "{\"text\":\"rye bread flour\"}\n{\"text\":\"striker goal cup\"}\n{\"text\":\"\"}");
  const std::string kept =
      scratch
          .run(fmt::format("cp {} small.v2.ftz; webkind annotate a.jsonl --output - --model {} "
                           "--model small.v2.ftz --model web-topics --where \"small.v2:food >= 0.6 "
                           "and not fasttext:sport and 'Food & Dining'\"",
                           fixture("fasttext.ftz").string(), fixture("fasttext.bin").string()))
          .out;
  EXPECT_THAT(split(kept, "\n"), ElementsAre(HasSubstr("rye bread")));
}

TEST(FastText, WhatIsNoClassifierIsRefusedByName) {
  Scratch scratch;
  const std::string sound = contents_of(fixture("fasttext.bin"));
  const auto refusal = [&](std::size_t offset, std::string_view bytes) {
    const auto path =
        scratch.write("m.bin", std::string(sound).replace(offset, bytes.size(), bytes));
    return error_of([&] { Model::load(path); });
  };
  EXPECT_EQ(refusal(0, ""), "");
  EXPECT_THAT(refusal(4, "\x0D"), HasSubstr("m.bin: it has fastText's format version 13"));
  EXPECT_THAT(refusal(36, "\x02"), HasSubstr("m.bin: it holds fastText's word vectors"));
  EXPECT_THAT(refusal(28, "\x7F"), HasSubstr("more than 32 words or characters"));
  EXPECT_THAT(refusal(sound.size() - 2, "\xC0\x7F"), HasSubstr("damaged in its weights"));
  EXPECT_THAT(refusal(sound.size(), "more"), HasSubstr("damaged in its length"));
  EXPECT_THAT(error_of([&] { training_like(Model::load(fixture("fasttext.bin")), {}); }),
              HasSubstr("only fastText trains"));
}

TEST(FastText, AnyCutIsRefusedAndAnyChangeIsRefusedOrGivesScores) {
  Random random(1);
  TextDocument text;
  text.passages = {{bread_and_goal}};
  for (const char* name : {"fasttext.bin", "fasttext.ftz"}) {
    const std::string sound = contents_of(fixture(name));
    int refused = 0;
    for (int round = 0; round < 400; ++round) {
      const std::string cut = sound.substr(0, random.below(sound.size()));
      ASSERT_THAT(error_of([&] { FastTextPredictor::of("m", cut, nullptr); }),
                  HasSubstr("cut off"));
      std::string changed = sound;
      changed[random.below(round % 2 == 0 ? 400 : sound.size())] =
          static_cast<char>(random.below(256));
      refused += static_cast<int>(
          !error_of([&] {
             DocumentBatch documents({&text});
             const auto model = FastTextPredictor::of("m", changed, nullptr);
             EXPECT_THAT(model->answer_all(documents).at(0).scores,
                         testing::Each(testing::AllOf(testing::Ge(0), testing::Le(1))));
           }).empty());
    }
    EXPECT_GT(refused, 40) << name;
  }
}

TEST(FastText, TwoFilesOfOneNameAreToBeRenamed) {
  Scratch scratch;
  EXPECT_THAT(
      scratch
          .run(fmt::format("webkind text bread --model {} --model {}",
                           fixture("fasttext.bin").string(), fixture("fasttext.ftz").string()))
          .err,
      HasSubstr("rename or link the file"));
}

TEST(FastText, AModelOfOurOwnMayBeNamedBin) {
  Scratch scratch;
  const auto path = scratch.write("m.bin", contents_of(fixture("model-1.safetensors")));
  EXPECT_NE(Model::load(path).info().architecture, fasttext_architecture);
}

}  // namespace
}  // namespace webkind
