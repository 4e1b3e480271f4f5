#include <fmt/format.h>

#include <array>

#include "support/support.h"
#include "webkind/webkind.h"

namespace webkind {
namespace {

TEST(LearnedWeights, FindThatTheTitleTellsByLabelsOrByKeywords) {
  Scratch scratch;
  const std::array<std::string, 2> labels{"Sports", "Health"};
  const std::array<std::string, 2> texts{"football league match results",
                                         "diabetes symptoms and treatment"};
  for (std::size_t i = 0; i < 20; ++i) {
    scratch.write(
        fmt::format("pages/{}/{}.html", labels[i % 2], i),
        fmt::format("<title>{0}</title><meta name=keywords content={2}><p>{1}<p>{1} news<p>all {1}",
                    texts[i % 2], texts[1 - (i % 2)], labels[i % 2]));
  }
  const std::string eval = "webkind eval pages --model text-topics ";
  EXPECT_THAT(scratch.run(eval + "--strategy global").out,
              HasSubstr(R"("unanswered":0,"accuracy":0.0000)"));
  for (const std::string source : {"", "--from-keywords"}) {
    const CommandResult result = scratch.run(fmt::format(
        "webkind train pages --arch weights {} --quiet --output w.bin && {} --weights w.bin",
        source, eval));
    EXPECT_THAT(result.out, HasSubstr(R"("unanswered":0,"accuracy":1)")) << result.err;
  }
  EXPECT_EQ(scratch.run("webkind page pages --model w.bin").exit_code, 2);
}

TEST(LearnedWeights, AreValidatedOnWholeSites) {
  Scratch scratch;
  scratch.write("a.html", "<title>football league</title><p>match results");
  std::string table = "file,url,label\n";
  for (int i = 0; i < 21; ++i) table += fmt::format("a.html,site{}.example/{},Sports\n", i % 3, i);
  const TrainingSummary summary =
      train(data_at(scratch.write("pages.csv", table)), scratch / "w.bin",
            {.architecture = "weights", .epochs = 1});
  EXPECT_EQ(summary.validation_rows, 7);
  EXPECT_EQ(summary.rows, 14);
}

}  // namespace
}  // namespace webkind
