#include <fmt/format.h>

#include "predict/own_labels.h"
#include "support/support.h"
#include "webkind/webkind.h"

namespace webkind {
namespace {

Prediction of_text(const std::filesystem::path& model, const std::string& text) {
  return TextClassifier({Model::load(model)}).classify({text}).at(0).predictions.at(0);
}

/// The last row goes against all others.
std::string soups_and_one_odd_row() {
  std::string rows = "text,label\n";
  for (int i = 0; i < 20; ++i)
    rows += fmt::format("hot soup and bread {0},Food\nloud rock band {0},Music\n", i);
  return rows + "hot soup and bread,Music\n";
}

TEST(OwnLabels, StandAgainstWhatTheModelHasLearnt) {
  Scratch scratch;
  const DataOptions data = data_at(scratch.write("a.csv", soups_and_one_odd_row()));
  train(data, scratch / "m.bin", {.architecture = "linear", .multilingual = false});
  const Prediction own = of_text(scratch / "m.bin", " hot soup\r\nand  bread ");
  EXPECT_EQ(own.label, "Music");
  EXPECT_TRUE(own.sure && own.is_own_label);
  EXPECT_THAT(own.scores, ElementsAre(0, 1));
  const Prediction other = of_text(scratch / "m.bin", "hot soup and bread 77");
  EXPECT_EQ(other.label, "Food");
  EXPECT_FALSE(other.is_own_label);
  EXPECT_THAT(contents_of(scratch / "m.bin"), Not(HasSubstr("soup")));
  EXPECT_THAT(Model::load(scratch / "m.bin").info().card, HasSubstr("Remembers its rows"));
  EXPECT_THAT(scratch.run("webkind eval a.csv --model m.bin").err,
              HasSubstr("41 rows that m was trained on"));

  train(
      data, scratch / "m.bin",
      {.architecture = "linear", .multilingual = false, .verbatim = false, .remember_rows = false});
  EXPECT_EQ(of_text(scratch / "m.bin", "hot soup and bread").label, "Food");
  EXPECT_THAT(Model::load(scratch / "m.bin").info().card, Not(HasSubstr("Remembers")));
}

TEST(OwnLabels, FollowAPageThatHasChangedButNotItsTextElsewhere) {
  Scratch scratch;
  scratch.write("trades.txt", "Software\nHealthcare\n");
  const std::string clinic = "<p>Our hospital's doctors and nurses treat patients.";
  scratch.write("rows.csv", fmt::format("url,html,label\nhttp://www.elm.example/,{0},Software\n"
                                        "oak.example,{0},Other\nash.example,{0},Healthcare\n"
                                        "yew.example,{0},Healthcare\n",
                                        clinic));
  scratch.write("sheet.csv", fmt::format("url,html\nelm.example,{0} Today.\noak.example,{0}\n"
                                         "fir.example,{0}\nelm.example/wards,{0}\n",
                                         clinic));
  ASSERT_EQ(scratch.run("webkind train rows.csv --labels trades.txt --output m.bin").exit_code, 0);
  for (const std::string flags : {"", "--no-other", "--strategy local"}) {
    EXPECT_EQ(scratch
                  .run("webkind page --input sheet.csv --model m.bin --format csv " + flags +
                       " | cut -d, -f4")
                  .out,
              "m.label\nSoftware\nOther\nHealthcare\nHealthcare\n")
        << flags;
  }
}

TEST(OwnLabels, KeepTheirDepthInATreeAndTheirNumber) {
  Scratch scratch;
  train(data_at(scratch.write("a.csv", "text,label\ngolf putt,Sports\nthe,Food > Cake\n")),
        scratch / "m.bin", {.labels = scratch.write("tree.txt", "Sports > Golf\nFood > Cake\n")});
  EXPECT_EQ(of_text(scratch / "m.bin", "golf putt").label, "Sports");
  EXPECT_EQ(of_text(scratch / "m.bin", "the").label, "Food > Cake");

  train(data_at(scratch.write("a.csv", soups_and_one_odd_row() + "hot soup,\"Food,Music\"\n")),
        scratch / "m.bin", {.architecture = "linear", .multilingual = false, .multi_label = true});
  EXPECT_THAT(of_text(scratch / "m.bin", "hot soup").labels, ElementsAre("Food", "Music"));
}

TEST(OwnLabels, GoByMostRowsAndThenByTheLast) {
  Scratch scratch;
  train(data_at(scratch.write("a.csv", "text,label\npie,A\npie,A\npie,B\ntart,A\ntart,B\n")),
        scratch / "m.bin", {.architecture = "linear", .multilingual = false});
  EXPECT_EQ(of_text(scratch / "m.bin", "pie").label, "A");
  EXPECT_EQ(of_text(scratch / "m.bin", "tart").label, "B");
}

TEST(OwnLabels, AreRefusedWithALabelThatTheModelLacks) {
  Tensors tensors;
  OwnLabels::store({{.key = 1, .labels = {2}}}, tensors);
  EXPECT_THAT(error_of([&] { OwnLabels::read(tensors, {.labels = {"A", "B"}}); }),
              HasSubstr("malformed"));
}

TEST(Training, TakesSeveralFilesOfWhichTheLaterWins) {
  Scratch scratch;
  scratch.write("a.csv", "url,label\npie.example,Music\npie.example,Music\nrock.example,Music\n");
  scratch.write("b.jsonl", R"({"url":"https://PIE.example/","label":"Food"})");
  const CommandResult run = scratch.run(
      "webkind train a.csv b.jsonl --arch linear --no-multilingual --output m.bin && "
      "webkind url pie.example rock.example --model m.bin --format csv | cut -d, -f4");
  EXPECT_THAT(run.err, HasSubstr("b.jsonl: 2 rows of an earlier file relabelled"));
  EXPECT_THAT(run.err, HasSubstr("from 2 rows"));
  EXPECT_EQ(run.out, "m.label\nFood\nMusic\n");
  EXPECT_THAT(scratch.run("webkind train a.csv b.jsonl --output b.jsonl").err,
              HasSubstr("this run reads that file"));
}

}  // namespace
}  // namespace webkind
