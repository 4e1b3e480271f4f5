#include "combine/combiner.h"

#include "combine/page_components.h"
#include "support/pages.h"
#include "support/support.h"
#include "webkind/webkind.h"

namespace webkind {
namespace {

/// Scores for business, entertainment, politics, sport and tech.
using PaperTable = std::vector<std::vector<float>>;
constexpr std::size_t entertainment = 1;
constexpr std::size_t sport = 3;

std::vector<Vote> votes_of(const PaperTable& texts, const PaperTable& images = {}) {
  std::vector<Vote> votes;
  for (const auto& row : texts) votes.push_back({.scores = row});
  for (const auto& row : images) votes.push_back({.is_image = true, .scores = row});
  return votes;
}

std::size_t winner(const std::vector<float>& scores) {
  return static_cast<std::size_t>(std::ranges::max_element(scores) - scores.begin());
}

std::vector<float> weights_of(const std::string& html, const std::vector<Weighting>& weightings) {
  std::vector<float> weights;
  for (const Component& part : components_of(std::get<Page>(page_or_fault(html)), weightings))
    weights.push_back(part.weight);
  return weights;
}

TEST(Combiner, FindsEntertainmentInThePapersTables1And2) {
  const PaperTable texts{
      {.2083F, .2207F, .1988F, .20034F, .1717F}, {.2329F, .2422F, .2016F, .1968F, .1262F},
      {.2329F, .2422F, .2016F, .1968F, .1262F},  {.2422F, .2329F, .2016F, .1968F, .1262F},
      {.2047F, .1676F, .2341F, .2915F, .1019F},  {.2057F, .2890F, .1600F, .2163F, .1287F},
      {.1874F, .2901F, .1627F, .2144F, .1451F}};
  const PaperTable images{
      {.1990F, .2428F, .2018F, .2183F, .1378F}, {.2106F, .20272F, .2189F, .1998F, .1678F},
      {.2197F, .2060F, .1934F, .2329F, .1478F}, {.1976F, .2575F, .1796F, .1854F, .1797F},
      {.1889F, .1954F, .2512F, .2330F, .1313F}, {.2093F, .2356F, .1850F, .2078F, .1621F},
      {.2219F, .1866F, .1622F, .2586F, .1704F}};
  for (const Strategy strategy : {Strategy::local, Strategy::global, Strategy::softmax}) {
    EXPECT_EQ(winner(combine(votes_of(texts, images), strategy, {})), entertainment);
  }
}

TEST(Combiner, FindsSportInThePapersTables4And5) {
  const PaperTable images{{.2009F, .2337F, .2768F, .1404F, .1479F},
                          {.2009F, .2337F, .2768F, .1404F, .1479F},
                          {.1747F, .1674F, .1253F, .3938F, .1385F}};
  const PaperTable texts{
      {.1275F, .1353F, .1479F, .4733F, .1157F}, {.1510F, .2002F, .3027F, .1816F, .1642F},
      {.2165F, .1914F, .2515F, .1929F, .1474F}, {.1067F, .1986F, .2166F, .3498F, .1280F},
      {.1327F, .2613F, .1817F, .2956F, .1285F}, {.1540F, .1873F, .1926F, .3210F, .1449F},
      {.1623F, .1984F, .1354F, .4048F, .0989F}, {.2478F, .1633F, .2061F, .2654F, .1172F},
      {.2472F, .2476F, .1762F, .1909F, .1378F}, {.0717F, .3311F, .1202F, .4209F, .0558F}};
  for (const auto& [strategy, score] :
       {std::pair{Strategy::local, 3.771}, {Strategy::global, 3.850}, {Strategy::softmax, 0.623}}) {
    const auto scores = combine(votes_of(texts, images), strategy, {.image = 0.2F, .text = 1.2F});
    EXPECT_EQ(winner(scores), sport);
    EXPECT_NEAR(scores[sport], score, 0.001);
  }
  EXPECT_FLOAT_EQ(weights_by_count(votes_of(texts, images)).image, 3.0F / 13);
}

TEST(Combiner, FindsTheOneComponentThatDiffers) {
  PaperTable texts(7, {0.9F, 0.1F});
  EXPECT_THAT(find_outliers(votes_of(texts), 2), testing::Each(false));
  texts[2] = {0.1F, 0.9F};
  EXPECT_THAT(find_outliers(votes_of(texts), 2),
              ElementsAre(false, false, true, false, false, false, false));
}

TEST(Combiner, ListsTheBestLabelsThatTheKeywordsLack) {
  const Prediction prediction{
      .model = std::make_shared<const ModelInfo>(ModelInfo{.labels = {"Art", "News", "Sports"}}),
      .scores = {0.3F, 0.1F, 0.6F}};
  EXPECT_THAT(best_labels(prediction, 9), ElementsAre("Sports", "Art", "News"));
  EXPECT_THAT(best_labels(prediction, 1, "party, SPORT"), ElementsAre("Art"));
}

TEST(Components, WeighMoreWhereOverHalfStandsOut) {
  using enum Weighting;
  EXPECT_THAT(weights_of("<p><b>abc</b>de<p><i>ab</i>cd<p style='FONT-WEIGHT: 700'>a<p><b "
                         "style=font-weight:normal>a</b>",
                         {appearance}),
              ElementsAre(1.5, 1, 1.5, 1));
  EXPECT_THAT(
      weights_of(
          "<p style='font-size:20px;color:red'>a<p style='font-size:1em;background-color:red'>b",
          {size, colour}),
      ElementsAre(2.25, 1));
}

TEST(Components, WeighByPlaceAndByStatistics) {
  const std::string html = "<title>Soup</title><nav>Home</nav><p>Leek soup with thyme<p>Home";
  const auto place = weights_of(html, {Weighting::place});
  EXPECT_TRUE(place.at(0) > place.at(2) && place.at(2) > place.at(3) && place.at(3) > place.at(1));
  for (const Weighting weighting : {Weighting::tf_idf, Weighting::bm25}) {
    const auto weights = weights_of(html, {weighting});
    EXPECT_GT(weights.at(2), weights.at(3));
    EXPECT_NEAR(weights[0] + weights[1] + weights[2] + weights[3], 4, 1e-4);
  }
}

TEST(Components, AreCombinedAndPrintedByTheCommand) {
  Scratch scratch;
  scratch.write("a.html",
                "<meta name=keywords content=sport><p>The goalkeeper saved a penalty in the "
                "football match.</p><img alt='A doctor treats a diabetes patient'>");
  const std::string page = "webkind page a.html --strategy global ";
  EXPECT_THAT(scratch.run(page + "--global-weights 0.1,1 --top 1 --new-classes 1").out,
              HasSubstr(R"("top":["Sports"],"new_classes":["Health"])"));
  EXPECT_THAT(
      scratch
          .run("webkind page --strategy global --global-weights 1,0.1 a.html --top 2 --format csv")
          .out,
      HasSubstr("\"Health, Sports\""));
  EXPECT_THAT(
      scratch.run(page + "--components").out,
      HasSubstr(
          R"({"type":"image","text":"A doctor treats a diabetes patient","weight":1,"predictions":{"text-topics":{"label":"Health")"));
  EXPECT_EQ(scratch.run(page + "--global-weights -1,1").exit_code, 2);
  EXPECT_EQ(scratch.run(page + "--weighting bold").exit_code, 2);
  EXPECT_EQ(scratch.run("webkind page a.html --drop-outliers 2").exit_code, 2);
}

}  // namespace
}  // namespace webkind
