#include "text/text_profile.h"

#include <fmt/format.h>

#include <set>

#include "base/strings.h"
#include "support/support.h"

namespace webkind {
namespace {

TEST(TextProfile, AWordHasALetterOrADigit) {
  for (const auto& [text, words] : std::map<std::string, std::size_t>{
           {"", 0},
           {" - | — *** • ", 0},
           {"It's a well-known fact: 1,000 of them — no less.", 9},
           {"one\u00A0two\u3000three\tfour\r\nfive and then some more", 9},
           {"Команда выиграла достопримечательность и матч", 5},
           {"टीम ने मैच जीता", 4},
           {"球队赢得了足球比赛吧。", 5},
           {"iPhone手机很好 and more words follow", 7},
           {"ทีมชนะการแข่งขัน", 4}}) {
    EXPECT_EQ(profile_of(text).words, words) << text;
  }
}

TEST(TextProfile, RepetitionIsTheShareOfWordsThatCameBefore) {
  for (const auto& [text, share] :
       std::map<std::string, float>{{"the cat and the dog and the hen", 0},
                                    {"Buy now\nBuy now\nBuy now\r\nBuy now", 0.75F},
                                    {"a b c d e x a b c d e y", 5.0F / 12},
                                    {"a b c d x a b c d y", 0},
                                    {"spam spam spam spam spam spam spam spam spam spam", 0.9F},
                                    {"球队赢得了足球比赛吧，球队赢得了足球比赛吧", 0.5F}}) {
    EXPECT_NEAR(profile_of(text).repetition, share, 1e-6) << text;
  }
}

TEST(TextProfile, AgreesWithPlainCountingOnRandomTexts) {
  Random random(1);
  for (int round = 0; round < 200; ++round) {
    // The different words in front give the text the variety of prose.
    std::string text;
    for (int i = 0; i < 200; ++i) text += std::to_string(i) + ' ';
    text += random_text(
        random, {"a ", "of ", "über ", "sentence ", "fifteen-letters ", "sixteen--letters "}, 300);
    const auto words = split(text, " ");
    std::set<std::vector<std::string_view>> runs;
    std::set<std::ptrdiff_t> repeated;
    for (std::ptrdiff_t i = 0; i + 5 <= std::ssize(words); ++i) {
      if (!runs.emplace(words.begin() + i, words.begin() + i + 5).second)
        repeated.insert({i, i + 1, i + 2, i + 3, i + 4});
    }
    const TextProfile profile = profile_of(text);
    ASSERT_EQ(profile.words, words.size());
    // The table may forget a run, but it makes none up.
    const float counted = profile.repetition * static_cast<float>(words.size());
    ASSERT_LE(counted, static_cast<float>(repeated.size()) + 0.01F);
    ASSERT_GE(counted + 15, static_cast<float>(repeated.size()));
  }
}

TEST(TextProfile, TemplatesSaladAndFillerAreRepetition) {
  Random random(1);
  std::string towns;
  std::string salad;
  std::string prose;
  for (int i = 0; i < 14; ++i) {
    const std::string town = "Town" + std::to_string(i);
    towns += fmt::format("Best plumber in {0}. Call {0} plumbers now for {0} repairs.\n", town);
  }
  for (int i = 0; i < 300; ++i) salad += "word" + std::to_string(random.below(15)) + ' ';
  for (int i = 0; i < 60; ++i) prose += "word" + std::to_string(i) + ' ';
  std::string dashes;
  for (int i = 0; i < 1500; ++i) dashes += "=-";
  for (const std::string& text : {towns, salad, prose + dashes, prose + std::string(3000, 'a')})
    EXPECT_GT(profile_of(text).repetition, 0.5) << text;
  EXPECT_EQ(profile_of(prose + std::string(80, '-')).repetition, 0);
  EXPECT_EQ(profile_of(prose + dashes).words, 60);
}

TEST(TextProfile, ALongTextIsCountedAcrossItsPieces) {
  std::string text;
  for (int i = 0; i < 9000; ++i) text += std::to_string(i % 4500) + (i % 3 == 2 ? "\n" : " ");
  EXPECT_EQ(profile_of(text).words, 9000);
  EXPECT_NEAR(profile_of(text).repetition, 0.5, 0.01);
}

TEST(TextProfile, AWrongDecodingShows) {
  using namespace std::string_literals;
  for (const std::string& text : {"La bibliothÃ¨que est fermÃ©e"s, "Itâ€™s what weâ€™ve got"s,
                                  "caf\uFFFD cr\uFFFDme"s, "one\0 two\0"s, "ÐŸÑ€Ð¸Ð²ÐµÑ‚"s})
    EXPECT_TRUE(profile_of(text).is_garbled) << text;
  for (const char* text : {"Il a été «élevé» à\u00A0Orléans, au Café® fermé\u00A0!",
                           "SÃO PAULO, NÃO", "one stray \uFFFD"})
    EXPECT_FALSE(profile_of(text).is_garbled) << text;
}

TEST(TextProfile, EncodedDataIsNoWords) {
  const std::string line = "TWFuIGlzIGRpc3Rpbmd1aXNoZWQsIG5vdCBvbmx5IGJ5IGhpcyByZWFzb24sIGJ1\n";
  for (const std::string& text :
       {line + line + "dCBieQ==", "data:image/png;base64," + line, std::string(200, 'A'),
        std::string("9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08")})
    EXPECT_TRUE(profile_of(text).is_encoded) << text;
  for (const std::string& text :
       {"The key that you asked for this morning is " + line,
        std::string("Donaudampfschifffahrtsgesellschaftskapitaen"),
        std::string("https://news.example/2026/03/the-council-votes-to-rebuild-the-old-bridge")})
    EXPECT_FALSE(profile_of(text).is_encoded) << text;
}

}  // namespace
}  // namespace webkind
