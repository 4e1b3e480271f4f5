#include <fmt/format.h>

#include "predict/label_space.h"
#include "support/support.h"
#include "train/labels/taxonomy.h"
#include "webkind/webkind.h"

namespace webkind {
namespace {

constexpr const char* bread = "We bake sourdough bread, croissants and cakes every morning.";
constexpr const char* pipes =
    "Blocked drain or leaking boiler? Our engineers repair pipes and taps.";
constexpr const char* stars = "The telescope has found a distant galaxy around a black hole.";

Prediction answer(const Model& model, const std::string& text,
                  const ClassifierOptions& options = {}) {
  return TextClassifier({model}, options).classify({text}).at(0).predictions.at(0);
}

Strings labels_in(const std::string& name, const std::string& bytes) {
  Scratch scratch;
  return Model::from_labels(scratch.write(name, bytes)).info().labels;
}

TEST(Labels, AreSureFromNoLowerScoreThanTheFloor) {
  EXPECT_EQ(Model::from_labels("trades", std::vector<Category>{{"Bakery"}, {"Plumbing"}})
                .info()
                .sure_threshold,
            0.8F);
  EXPECT_EQ(Model::from_labels("iab").info().sure_threshold, 0.9F);
}

TEST(Labels, SortTextsPagesAndUrlsByNamesAlone) {
  const std::vector<Category> trades{
      {"Bakery"}, {"Plumbing"}, {"Law firm"}, {"IT"}, {"RealEstate"}};
  const Model model = Model::from_labels("trades", trades);
  EXPECT_EQ(answer(model, bread).label, "Bakery");
  EXPECT_EQ(answer(model, pipes).label, "Plumbing");
  EXPECT_EQ(answer(model, "Cloud computing and computer networks for offices.").label, "IT");
  EXPECT_EQ(answer(model, "Houses and apartments for sale and to rent.").label, "RealEstate");
  EXPECT_EQ(answer(model, "Wir backen jeden Morgen frisches Brot, Brötchen und Kuchen.").label,
            "Bakery");
  EXPECT_EQ(PageClassifier({model})
                .classify({{"<title>Attorneys</title><p>Litigation and divorce"}})
                .at(0)
                .predictions.at(0)
                .label,
            "Law firm");
  const UrlClassifier urls({Model::from_labels("trades", trades, {.kind = Kind::url})});
  EXPECT_EQ(urls.classify({"freshbread.example/index.php"}).at(0).predictions.at(0).label,
            "Bakery");
}

TEST(Labels, MayBeInAnotherLanguage) {
  const Model model = Model::from_labels("de", {{"Bäckerei"}, {"Wissenschaft"}, {"Fußball"}});
  EXPECT_EQ(answer(model, bread).label, "Bäckerei");
  EXPECT_EQ(answer(model, stars).label, "Wissenschaft");
}

TEST(Labels, CallWhatFitsNoneOtherUnlessAChoiceIsForced) {
  const std::vector<Category> trades{{"Bakery"}, {"Plumbing"}};
  const Model model = Model::from_labels("trades", trades);
  EXPECT_EQ(answer(model, stars).label, "Other");
  EXPECT_NE(answer(model, stars, {.use_other = false}).label, "Other");
  EXPECT_THAT(Model::from_labels("trades", trades, {.use_other = false}).info().labels,
              ElementsAre("Bakery", "Plumbing"));
  EXPECT_EQ(answer(Model::from_labels("one", {{"None of these"}, {"Bakery"}}), stars).label,
            "None of these");
}

TEST(Labels, ComeFromListsAndTablesAsPeopleSaveThem) {
  for (const auto& [name, bytes] : std::vector<std::pair<std::string, std::string>>{
           {"a.txt", "Food, Drink\nLaw\n"},
           {"a.txt",
            "\xEF\xBB\xBF"
            "Food, Drink \r\n\r\nLaw\r\nlaw\r\n"},
           {"a.csv", "\"Food, Drink\",\nLaw,\n"},
           {"a.csv", "Our categories\n\nDescription;Label\nmeals;Food, Drink\n;Law\n"},
           {"a.txt", "Category\tdescription\nFood, Drink\tmeals\nLaw\n"},
           {"a.jsonl", "{\"label\":\"Food, Drink\"}\n{\"label\":\"Law\",\"description\":null}\n"}})
    EXPECT_THAT(labels_in(name, bytes), ElementsAre("Food, Drink", "Law", "Other")) << bytes;
  const auto fault_of = [](const char* bytes) {
    return error_of([&] { labels_in("a.csv", bytes); });
  };
  EXPECT_THAT(fault_of("Food,meals\nLaw,courts\n"), HasSubstr("a.csv: line 1 has several cells"));
  EXPECT_THAT(fault_of("\n"), HasSubstr("a.csv: there are no categories"));
  EXPECT_THAT(fault_of("Xqzv\nZzkq\n"), HasSubstr("add a description"));
  EXPECT_THAT(fault_of("label,parent\nA,B\nB,A\n"), HasSubstr("ring"));
}

TEST(Labels, FormATreeByParentsOrPaths) {
  const Taxonomy tree({{.label = "Tennis", .parent = "7"},
                       {.label = "Sports", .id = "7"},
                       {"sports > Golf"},
                       {.label = "Cake", .parent = "Food"}});
  Strings labels;
  for (const Category& category : tree.categories()) labels.push_back(category.label);
  EXPECT_THAT(labels,
              ElementsAre("Sports", "Sports > Tennis", "Sports > Golf", "Food", "Food > Cake"));
  EXPECT_EQ(tree.find("GOLF"), "Sports > Golf");
  EXPECT_EQ(tree.find("Chess"), std::nullopt);
}

TEST(Labels, OfIabGoAsDeepAsIsLikely) {
  const Model iab = Model::from_labels("iab");
  EXPECT_EQ(iab.info().labels.size(), 705);
  EXPECT_THAT(iab.info().card, HasSubstr("IAB Tech Lab"));
  const Prediction golf = answer(
      iab, "Golf: he holed a long putt for birdie on the 18th green to win the PGA tour event.");
  EXPECT_EQ(golf.label, "Sports > Golf");
  EXPECT_EQ(golf.id, "512");
  EXPECT_EQ(answer(iab, "Scores and results of all the teams, leagues and athletes.").label,
            "Sports");
  EXPECT_EQ(answer(iab, "Alcaraz beat Djokovic in the Wimbledon final").label, "Sports > Tennis");
  const std::string truck = "The new pickup truck has a V8 engine and tows 12,000 pounds.";
  const Record page = PageClassifier({iab}).classify({{"<p>" + truck}}).at(0);
  for (const Prediction& each : {answer(iab, truck), page.predictions.at(0)})
    EXPECT_EQ(each.label, "Automotive > Auto Body Styles > Pickup Trucks");
  EXPECT_THAT(Scratch()
                  .run("webkind text --labels iab --only Sports --format csv 'golf putt birdie' "
                       "'cake recipe' | cut -d, -f1,4,7")
                  .out,
              "input,iab.label,iab.id\ngolf putt birdie,Sports > Golf,512\n");
}

TEST(Labels, OfATreeAreSharpenedOnlyWhereItsFileSaysSo) {
  const ModelInfo tree{.labels = {"A", "A > x", "A > y", "B"}, .is_tree = true};
  const std::vector<float> given{0, 0.64F, 0.16F, 0.2F};
  std::vector<float> scores = given;
  LabelSpace::of(tree).sharpen(scores);
  EXPECT_EQ(scores, given);
  EXPECT_EQ(LabelSpace::of(tree).choose(scores, 0.75F).label, 0);

  LabelSpace::of(tree, true).sharpen(scores);
  EXPECT_THAT(scores, testing::Pointwise(testing::FloatNear(1e-6F),
                                         std::vector{0.0F, 0.8F * 8 / 9, 0.8F / 9, 0.2F}));
  EXPECT_EQ(LabelSpace::of(tree, true).choose(scores, 0.75F).label, 1);
}

TEST(Labels, AreStoredWithAndWithoutRows) {
  Scratch scratch;
  const TrainingOptions options{.labels =
                                    scratch.write("trades.txt", "Bakery\nPlumbing\nGroup X\n")};
  train({}, scratch / "trades.bin", options);
  EXPECT_EQ(answer(Model::load(scratch / "trades.bin"), bread).scores,
            answer(Model::from_labels(options.labels), bread).scores);

  std::string rows = "text,label\n";
  for (const char* word :
       {"planets", "comets", "stars", "nebulae", "moons", "orbits", "quasars", "asteroids"})
    rows += fmt::format("astronomers watch {} through the telescope,group x\n", word);
  DataOptions data = data_at(scratch.write("rows.csv", rows + "a tap drips,Plumbng\n"));
  std::string warnings;
  data.on_warning = [&](const std::string& message) { warnings += message; };
  train(data, scratch / "taught.bin", options);
  const Model taught = Model::load(scratch / "taught.bin");
  EXPECT_EQ(answer(taught, stars).label, "Group X");
  EXPECT_EQ(answer(taught, bread).label, "Bakery");
  EXPECT_THAT(warnings, HasSubstr("did you mean 'Plumbing'?"));
}

TEST(Labels, ToLabelAreFewDoubtfulAndReadyForTraining) {
  Scratch scratch;
  scratch.write("trades.txt", "Bakery\nPlumbing\n");
  std::string rows = "id,text,label\n";
  for (int i = 0; i < 60; ++i)
    rows += fmt::format("{},\"{}\",old\n", i, i % 2 == 0 ? bread : pipes);
  scratch.write("rows.csv", rows + "60,kitchen sinks and ovens,old\n");
  const std::string pick = "webkind text --labels trades.txt --input rows.csv --to-label 3 ";
  EXPECT_EQ(scratch.run(pick + "--keep id,label --format tsv | cut -f1,2,5 | sort -n").out,
            "0\told\t\nid\tgiven_label\tlabel\n1\told\t\n60\told\t\n");
  EXPECT_THAT(scratch
                  .run(pick + R"(| sed 's/"label":""}$/"label":"Bakery"}/' > filled.jsonl && )"
                              "webkind train filled.jsonl --labels trades.txt --output m.bin")
                  .err,
              HasSubstr("from 3 rows"));
}

TEST(MultiLabel, GivesEachLabelItsOwnProbability) {
  Random random(1);
  std::string rows = "text,label\n";
  for (int i = 0; i < 150; ++i) {
    const std::string sport = "football " + random_text(random, {"goal ", "match ", "coach "}, 4);
    const std::string food = "soup " + random_text(random, {"bread ", "dinner ", "spicy "}, 4);
    rows += std::array{sport + ",Sport\n", food + ",Food\n",
                       sport + food + ",\"Food, Sport\"\n"}[i % 3];
  }
  Scratch scratch;
  const DataOptions data = data_at(scratch.write("rows.csv", rows));
  train(data, scratch / "m.bin", {.epochs = 5, .multi_label = true, .remember_rows = false});
  const Model model = Model::load(scratch / "m.bin");
  EXPECT_THAT(answer(model, "football goal soup bread").labels,
              testing::UnorderedElementsAre("Food", "Sport"));
  EXPECT_THAT(answer(model, "soup dinner").labels, ElementsAre("Food"));
  const Evaluation evaluation = evaluate(data, {model}).at(0);
  EXPECT_GT(evaluation.micro_f1.value_or(0), 0.98);
  EXPECT_EQ(evaluation.classes.at(0).support, 100);
}

TEST(OutputFile, TakesItsFormatFromItsNameAndAppearsWhole) {
  Scratch scratch;
  scratch.write(
      "in.jsonl",
      R"({"zip":"00501","n":2.5,"id":12345678901234567890,"note":"=1+1 <b>\n&","url":"tennis.example"})"
      "\n");
  const std::string run = "webkind url --model url-kids --input in.jsonl ";
  const std::string csv = scratch.run(run + "--format csv").out;
  EXPECT_THAT(csv, HasSubstr("tennis.example"));
  EXPECT_EQ(scratch.run(run + "--output out.CSV.gz && zcat out.CSV.gz").out, csv);
  EXPECT_THAT(
      scratch.run(run + "--output out.xlsx && webkind url --input out.xlsx --keep all").out,
      HasSubstr(
          R"("columns":{"zip":"00501","n":2.5,"id":"12345678901234567890","note":"=1+1 <b>\n&","url":"tennis.example","input":)"));
  scratch.write("out.csv", "old");
  EXPECT_EQ(scratch.run(run + "--input missing.csv --output out.csv").exit_code, 1);
  EXPECT_EQ(scratch.run("cat out.csv; ls -A | grep part").out, "old");
  EXPECT_THAT(scratch.run(run + "--output in.jsonl").err, HasSubstr("this run reads that file"));
  EXPECT_THAT(scratch.run(run + "--output out.pdf").err, HasSubstr("give --format"));
}

}  // namespace
}  // namespace webkind
