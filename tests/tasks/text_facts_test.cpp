#include "model/model_file.h"
#include "support/support.h"
#include "webkind/webkind.h"

namespace webkind {
namespace {

std::string times(int count, const std::string& text) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

Record record_from(const std::string& model, const std::string& text) {
  return TextClassifier({Model::load(model)}).classify({text}).at(0);
}

constexpr const char* on_bridges =
    "Der Gemeinderat hat beschlossen, die alte Mühle am Bach im nächsten Jahr zu verkaufen. ";
constexpr const char* on_cookies =
    "This site and our partners store data on your device, and you can object to that at any "
    "time. ";
constexpr const char* on_sport = "The goalkeeper saved a penalty and the team won the league. ";
constexpr const char* on_health = "The nurse gave the patient insulin for diabetes at the clinic. ";

TEST(TextFacts, ALongPageIsJudgedByAllOfItsMainText) {
  Scratch scratch;
  std::string html = "<title>Notes</title><meta name=description content=Notes><article>";
  for (int i = 0; i < 600; ++i) {
    const char* opening =
        "It was much as it had been, and so it went on and on, as these things do. ";
    html += "<p>" + std::to_string(i) + " " + times(2, i < 80 ? opening : on_health);
  }
  scratch.write("a.html", html);
  scratch.write("a.jsonl", R"({"file":"a.html","url":"https://a.example/"})");
  const auto answer_with = [&](const std::string& flags) {
    const std::string out =
        scratch.run("webkind page --input a.jsonl --model web-topics " + flags).out;
    const std::size_t start = out.find(R"("label":)");
    return start == std::string::npos ? out : out.substr(start, out.find('}', start) - start);
  };
  const std::string alone = answer_with("");
  EXPECT_THAT(alone, HasSubstr(R"("label":"Health")"));
  for (const char* flags : {"--text", "--markdown", "--model text-topics"})
    EXPECT_EQ(answer_with(flags), alone) << flags;
}

TEST(TextFacts, ALanguageWithLongWordsIsKnownThoughFewOfThemAre) {
  const Record record =
      record_from("text-topics",
                  "Kunnanvaltuusto hyväksyi maanantaina vesihuoltoverkoston saneerausohjelman "
                  "ja jätevedenpuhdistamon laajennussuunnitelman.");
  EXPECT_EQ(record.language, "fi");
  EXPECT_GT(record.language_score.value_or(0), 0.9);
  EXPECT_LT(record_from("text-topics", "hotel").language_score.value_or(1), 0.7);
}

TEST(TextFacts, ANoticeAtEitherEndDoesNotDecideTheLanguage) {
  const std::string notice = times(10, on_cookies);
  const std::string story = times(25, on_bridges);
  EXPECT_EQ(record_from("text-topics", notice + story).language, "de");
  EXPECT_EQ(record_from("text-topics", story + notice).language, "de");
  std::string html;
  for (int i = 0; i < 30; ++i)
    html += "<p>" + std::to_string(i) + ' ' + (i < 8 ? on_cookies : on_bridges);
  EXPECT_EQ(PageClassifier().classify({{html}}).at(0).language, "de");
}

TEST(TextFacts, ALongTextIsReadThroughoutUnlessItsModelWasStoredToReadTheStart) {
  const std::string text = times(500, on_sport) + times(4000, on_health);
  EXPECT_EQ(record_from("web-topics", text).predictions.at(0).label, "Health");
  Scratch scratch;
  const auto rows = scratch.write("t.csv",
                                  "text,label\ngoalkeeper penalty,sport\nteam league,sport\n"
                                  "nurse patient,health\ninsulin diabetes clinic,health\n");
  train(data_at(rows), scratch / "new.bin", {.verbatim = false});
  EXPECT_EQ(record_from(scratch / "new.bin", text).predictions.at(0).label, "health");

  Archive archive = read_model_file(scratch / "new.bin");
  std::string& settings = archive.metadata.at("preprocessing");
  const std::string key = R"(,"sampled":true)";
  settings.erase(settings.find(key), key.size());
  write_model_file(scratch / "old.bin", archive);
  EXPECT_EQ(record_from(scratch / "old.bin", text).predictions.at(0).label, "sport");
  EXPECT_EQ(record_from(scratch / "old.bin", "The nurse's domain is for sale").status, Status::ok);
}

TEST(TextFacts, JunkGetsNoLabelAsATextOrAsAPagesRow) {
  Scratch scratch;
  scratch.write(
      "a.jsonl",
      "{\"text\":\"Verify you are human by completing the action below.\"}\n"
      "{\"text\":\"iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+cat/\"}\n");
  for (const std::string verb : {"text", "page"}) {
    const std::string out = scratch.run("webkind " + verb + " --input a.jsonl").out;
    EXPECT_THAT(out, HasSubstr(R"("status":"empty","reason":"bot_wall")"));
    EXPECT_THAT(out, HasSubstr(R"("status":"empty","reason":"no_words")"));
  }
}

TEST(TextFacts, RulesNameThemWhereThereIsAText) {
  Scratch scratch;
  scratch.write("a.txt", std::string("football\n") + times(9, on_sport) + '\n' + on_health + '\n');
  const std::string rule = " --where 'words >= 5 and repetition < 0.3 and language_score > 0.9'";
  const std::string kept = scratch.run("webkind text --input a.txt" + rule).out;
  EXPECT_EQ(std::ranges::count(kept, '\n'), 1);
  EXPECT_THAT(kept, HasSubstr(R"("words":11,"repetition":0.0)"));
  scratch.write("a.html", std::string("<p>") + on_health);
  EXPECT_THAT(scratch.run("webkind page a.html --text" + rule).out, HasSubstr(R"("words":11)"));
  EXPECT_THAT(scratch.run("webkind page a.html" + rule).err, HasSubstr("a page with --text"));
  scratch.write("b.jsonl", std::string(R"({"html":"<p>)") + on_health + "\"}\n");
  scratch.run("webkind annotate b.jsonl --output out" + rule);
  EXPECT_THAT(contents_of(scratch / "out/b.jsonl"), HasSubstr(R"("words":11)"));
}

TEST(TextFacts, AFewWordsAreNoGroundForASureTopic) {
  const Prediction said = record_from("web-topics", "cheap hotel").predictions.at(0);
  EXPECT_EQ(said.label, "Travel");
  EXPECT_FALSE(said.sure);
  EXPECT_TRUE(record_from("web-topics", times(10, on_health)).predictions.at(0).sure);
}

TEST(TextFacts, ANewsStoryInSpanishIsANewsArticle) {
  const Record record = record_from(
      "web-formats",
      "Madrid, 4 may.- La policía detuvo este martes a dos hombres por el robo de un banco en el "
      "centro de la ciudad, informaron fuentes del Ministerio del Interior.\nSegún el portavoz, "
      "los detenidos pasarán mañana a disposición del juez. \"La investigación sigue abierta\", "
      "dijo "
      "el ministro en una rueda de prensa.");
  EXPECT_EQ(record.predictions.at(0).model->name, "web-formats");
  EXPECT_EQ(record.predictions.at(0).label, "News Article");
}

TEST(TextFacts, NoFormatIsGivenInALanguageThatItWasNotMeasuredIn) {
  const std::string hungarian =
      "A városi tanács hétfőn úgy döntött, hogy jövőre felújítják a régi hidat, mondta a "
      "polgármester.";
  const Record record = record_from("web-formats", hungarian);
  EXPECT_EQ(record.language, "hu");
  EXPECT_EQ(record.reason, "other_language");
  EXPECT_TRUE(record.predictions.empty());
  EXPECT_EQ(record_from("web-topics", hungarian).status, Status::ok);
}

}  // namespace
}  // namespace webkind
