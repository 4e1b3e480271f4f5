#include "model/model_file.h"
#include "model/multilingual.h"
#include "support/support.h"
#include "webkind/webkind.h"

namespace webkind {
namespace {

Record record_of(const std::string& text) { return TextClassifier().classify({text}).at(0); }

TEST(Languages, ATextGetsItsLanguageAndItsTopicInAnyScript) {
  for (const auto& [language, text] : std::map<std::string, std::string>{
           {"en", "The team won the football match in the last minute."},
           {"de", "Die Mannschaft gewann das FUSSBALLSPIEL in der letzten Minute."},
           {"es", "El equipo ganó el partido de fútbol en el último minuto."},
           {"ru", "Команда выиграла футбольный матч на последней минуте."},
           {"ar", "فازَ الفريقُ بمباراة كرة القدم في الدقيقة الأخيرة."},
           {"zh", "球隊在最後一分鐘贏得了足球比賽。"},
           {"ja", "チームは最後の一分でｻｯｶｰの試合に勝った。"},
           {"th", "ทีมชนะการแข่งขันฟุตบอลในนาทีสุดท้าย"}}) {
    const Record record = record_of(text);
    EXPECT_EQ(record.language, language);
    EXPECT_EQ(record.predictions.at(0).label, "Sports") << language;
  }
}

TEST(Languages, OneWordOfANeighbourLeavesTheLanguageInDoubt) {
  EXPECT_GT(record_of("Dit is mijn huis en ik woon hier").language_score, 0.9);
  EXPECT_LE(record_of("Hierdie is my huis en ek bly hier").language_score, 0.5);
}

TEST(Languages, ALongTokenHasNoSay) {
  std::string english;
  std::string german;
  for (int i = 0; i < 6; ++i) {
    english += "The team won the football match in the last minute. ";
    german += " Die Mannschaft gewann das Spiel in der letzten Minute.";
  }
  for (const std::string& token :
       {std::string(3000, 'a'), "https://a.example/" + std::string(3000, 'k') + "/ett/och/inte"}) {
    EXPECT_EQ(record_of(english + token).language, "en");
    EXPECT_EQ(record_of(token + german).language, "de");
  }
}

TEST(Languages, AGarbledTextHasOneWarning) {
  for (const char* text : {"La bibliothÃ¨que est fermÃ©e", "La biblioth\xE8que est ferm\xE9 ici"})
    EXPECT_EQ(record_of(text).warnings, Strings{"bad_bytes"}) << text;
}

TEST(Languages, TheTextDecidesAndNotTheLangAttribute) {
  EXPECT_EQ(
      PageClassifier()
          .classify({{"<html lang=en><p>Nous préparons une soupe aux légumes pour le dîner."}})
          .at(0)
          .language,
      "fr");
}

TEST(Languages, WhereTheModelsDoNotCoverItNoAnswerIsSure) {
  const std::string english = " football soccer league";
  EXPECT_TRUE(record_of(english).predictions.at(0).sure);
  for (const auto& [language, text] : std::map<std::string, std::string>{
           {"ka", "გუნდმა ფეხბურთის მატჩი ბოლო წუთზე მოიგო"},
           {"is", "Liðið vann leikinn á síðustu mínútu og áhorfendur fögnuðu"},
           {"und",
            "Wachezaji walishinda mchezo dakika ya mwisho, na mashabiki wakashangilia uwanjani "
            "usiku kucha"}}) {
    const Record record = record_of(text + english);
    EXPECT_EQ(record.language, language);
    EXPECT_FALSE(record.predictions.at(0).sure) << language;
  }
}

TEST(Languages, AUsersEnglishLabelsWorkInOthersAndTheModelIsWhole) {
  Scratch scratch;
  const DataOptions data = data_at(
      scratch.write("t.csv",
                    "text,label\nbread and cheese,food\nsoup with onions,food\napple cake,food\n"
                    "train tickets,travel\nflights and hotels,travel\nthe airport,travel\n"));
  train(data, scratch / "all.bin", {.verbatim = false, .remember_rows = false});
  train(data, scratch / "english.bin",
        {.multilingual = false, .verbatim = false, .remember_rows = false});
  const auto records =
      TextClassifier({Model::load(scratch / "all.bin")})
          .classify({"Zwiebelsuppe und frisches Brot", "vuelos baratos desde el aeropuerto"});
  EXPECT_EQ(records.at(0).predictions.at(0).label, "food");
  EXPECT_EQ(records.at(1).predictions.at(0).label, "travel");
  const Archive archive = read_model_file(scratch / "all.bin");
  EXPECT_TRUE(archive.tensors.contains("glossary.contents"));
  EXPECT_EQ(archive.entry("format_version"), "2");
  EXPECT_EQ(read_model_file(scratch / "english.bin").entry("format_version"), "1");
}

TEST(Languages, TheUrlModelReadsForeignWordsAndInternationalHosts) {
  const auto records = UrlClassifier().classify(
      {"футбольный-клуб.example", "fussballverein-altdorf.example", "example.org/足球/比赛"});
  for (const Record& record : records)
    EXPECT_EQ(record.predictions.at(0).label, "Sports") << record.input;
}

TEST(Languages, AGermanLoginAndASpanishFlightSearchAreKnown) {
  const auto forms =
      FormClassifier()
          .classify(
              {{"<form>Benutzer <input name=a> Kennwort <input type=password "
                "name=b><button>Einloggen</button></form>"
                "<form>Aeropuerto de salida <input name=a> Aeropuerto de llegada <input name=b> "
                "Pasajeros <select name=c></select><button>Buscar vuelo</button></form>"}})
          .at(0);
  EXPECT_EQ(forms.at(0).predictions.at(0).label, "login");
  EXPECT_EQ(forms.at(1).predictions.at(1).label, "Airfares");
}

TEST(Glossary, GivesBackWhatWasStoredAndFindsWordsInsideOthers) {
  Random random(1);
  std::vector<Glossary::Entry> entries{{"haus", 1, 0.51F, {0, 1, 2}},
                                       {"garten", 0.5F, 0.91F, {2, 1, 0}}};
  for (int i = 0; i < 5000; ++i)
    entries.push_back(
        {std::to_string(random.next()), 1, 0.5F, {static_cast<std::uint16_t>(i % 3), 0, 0}});
  Tensors tensors;
  const WordIndex english = WordIndex::of({"house", "home", "garden"});
  Glossary::store(entries, english, tensors);
  const Glossary glossary(tensors);
  std::vector<Gloss> glosses;
  for (const auto& entry : entries) {
    glosses.clear();
    ASSERT_TRUE(glossary.gloss(entry.word, glosses));
    ASSERT_EQ(glosses.at(0).english, english[entry.english[0]]);
    ASSERT_NEAR(glosses[0].weight + glosses[1].weight + glosses[2].weight, entry.weight, 1e-5);
  }
  glosses.clear();
  EXPECT_FALSE(glossary.gloss("hausgartens", glosses));
  ASSERT_TRUE(glossary.gloss_parts("hausgartens", glosses));
  EXPECT_EQ(glosses.at(0).english, "house");
  EXPECT_EQ(glosses.at(3).english, "garden");
}

}  // namespace
}  // namespace webkind
