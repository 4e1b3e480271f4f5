#include <algorithm>

#include "support/support.h"

namespace webkind {
namespace {

using ::testing::ContainsRegex;
using ::testing::MatchesRegex;
using ::testing::StartsWith;

TEST(Command, PrintsOneRecordForEachArgument) {
  const auto result =
      Scratch().run("webkind url --model url-kids kidscoloringgames.example http:// '[::1]'");
  EXPECT_EQ(result.exit_code, 0);
  EXPECT_THAT(
      result.out,
      MatchesRegex(
          R"(\{"input":"kidscoloringgames.example","status":"ok","predictions":\{"url-kids":\{"label":"Kids","score":[01][.0-9]*,)"
          R"("sure":true,"scores":\{"Kids":[.0-9]+,"Other":[.0-9]+\}\}\}\})"
          "\n"
          R"(\{"input":"http://","status":"error","reason":"bad_url","error":"the URL has no host"\})"
          "\n"
          R"(\{"input":"\[::1\]","status":"empty","reason":"no_words"\})"
          "\n"));
}

TEST(Command, LabelsTheExamplePages) {
  const auto result = Scratch().run("cd '" + example("").string() +
                                    "'; webkind page ./*.html --format tsv | cut -f1,4");
  EXPECT_EQ(result.out,
            "input\ttext-topics.label\n./clinic.html\tHealth\n./flight-search.html\tRecreation\n./"
            "football-club.html\tSports\n"
            "./observatory.html\tScience\n./soup-recipe.html\tHome\n");
}

TEST(Command, KeepsOrderWhateverTheThreadCount) {
  Scratch scratch;
  scratch.write("hosts.csv", labelled_hosts(3000));
  const auto one = scratch.run("webkind url --input hosts.csv --threads 1");
  EXPECT_EQ(std::ranges::count(one.out, '\n'), 3000);
  EXPECT_TRUE(scratch.run("webkind url --input hosts.csv --threads 7").out == one.out);
}

TEST(Command, CarriesColumnsThroughAndFilters) {
  Scratch scratch;
  scratch.write("a.csv", "Id;Website\n=7;kidscoloringgames.example\n8;mortgagebank.com\n");
  const std::string call = "webkind url --input a.csv --column url=Website --model url-kids ";
  EXPECT_THAT(scratch.run(call + "--keep id --only url-kids:Kids --format csv").out,
              MatchesRegex("Id,input,status,reason,url-kids.label,url-kids.score,url-kids.sure\n"
                           "'=7,kidscoloringgames.example,ok,,Kids,[.0-9]+,true\n"));
  EXPECT_THAT(
      scratch.run(call + "--keep all --only Other --min-score 0.5").out,
      MatchesRegex(
          R"([^)"
          "\n"
          R"(]*"source":\{"file":"a.csv","row":2\},"columns":\{"Id":"8","Website":"mortgagebank.com"\}\})"
          "\n"));
}

TEST(Command, AnswersEachLineOfAnOpenPipe) {
  const auto result = Scratch().run(
      "coproc webkind url; echo a.org >&${COPROC[1]}; read -r -t 60 line <&${COPROC[0]}; echo "
      "\"$line\"");
  EXPECT_THAT(result.out, StartsWith(R"({"input":"a.org","status":"ok")"));
}

TEST(Command, ExitsWithOneAfterAnUnreadableFile) {
  Scratch scratch;
  scratch.write("a.html", "<p>Tennis");
  const auto result = scratch.run("webkind page missing.html a.html --format table");
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.out, ContainsRegex("error +- +missing.html.*\nSports .*a.html\n"));
  EXPECT_THAT(result.err, HasSubstr("missing.html: No such file"));
  EXPECT_EQ(scratch.run("webkind url --input missing.csv").exit_code, 1);
  EXPECT_EQ(scratch.run("webkind url a.org --model a.html").exit_code, 1);
  EXPECT_EQ(scratch.run("webkind url a.org >/dev/full").exit_code, 1);
}

TEST(Command, ExitsWithTwoForAWrongCall) {
  Scratch scratch;
  scratch.write("a.csv", labelled_hosts(9));
  for (const std::string call :
       {"", "guess", "url --fast", "url a.org --only Kidz", "url a.org --model text-topics",
        "url a.org --model nope", "url a.org --threads -1", "url a.org --format xml",
        "url --input a.csv --column site=url", "page a --encoding nope", "train a.csv",
        "train a.csv --output m --arch nope", "train a.csv --output m --dropout 2", "eval a.csv",
        "eval a.csv --model url-kids --epochs 3",
        "eval a.csv --model url-kids --prevalence Kidz=0.1"}) {
    const auto result = scratch.run("webkind " + call);
    EXPECT_EQ(result.exit_code, 2) << call;
    EXPECT_EQ(result.out, "") << call;
    EXPECT_THAT(result.err, HasSubstr("webkind: ")) << call;
  }
}

TEST(Command, TrainsEvaluatesAndShowsTheCard) {
  Scratch scratch;
  scratch.write("a.csv", labelled_hosts(90));
  scratch.write("card.md", "# Our hobbies\n");
  const auto trained = scratch.run(
      "webkind train a.csv --arch linear --no-split-words --output m.bin --name hobby --card "
      "card.md");
  ASSERT_EQ(trained.exit_code, 0) << trained.err;
  EXPECT_EQ(trained.out, "");
  EXPECT_THAT(trained.err,
              ContainsRegex("webkind: wrote m.bin: 3 labels from 90 rows; validation accuracy"));
  EXPECT_THAT(scratch.run("webkind models m.bin").out,
              ContainsRegex("^# Our hobbies\n.*Preprocessing: tokens, glosses;"));
  EXPECT_THAT(
      scratch.run("webkind eval a.csv --model m.bin --prevalence Food=0.01 --format table").out,
      ContainsRegex("hobby.*accuracy +1.0000.*AUC.*calibration "
                    "error.*precision_at_prevalence.*predicted.*coverage"));
  EXPECT_THAT(scratch.run("webkind eval a.csv --model m.bin --folds 3").out,
              StartsWith(R"({"model":"hobby","items":90,)"));
}

TEST(Command, ListsTheShippedModels) {
  EXPECT_EQ(
      Scratch().run("webkind models --format csv | cut -d, -f1,2").out,
      "name,kind\ncaptioner,image\nfield-role,field\nforeign-formats,text\n"
      "form-domain,form\nform-type,form\n"
      "image-news,image\nkids-pages,page\npage-type,page\nsite-categories,url\nsite-pages,page\n"
      "text-news,text\ntext-topics,text\nurl-kids,url\nurl-topics,url\n"
      "web-formats,text\nweb-topics,text\n");
}

}  // namespace
}  // namespace webkind
