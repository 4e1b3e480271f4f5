// Where rows go, and what a row has after one pass or several.

#include <fmt/format.h>

#include "base/strings.h"
#include "formats/json/json_edits.h"
#include "formats/streams/byte_stream.h"
#include "formats/streams/decompressors.h"
#include "formats/tables/json_rows.h"
#include "support/support.h"

namespace webkind {
namespace {

constexpr std::string_view bread_row =
    "{\"text\":\"How to bake rye bread: mix the flour, the water and the starter.\"}\n";
constexpr std::string_view goal_row =
    "{\"text\":\"The striker scored twice in the cup final, and the coach praised the team.\"}\n";
constexpr std::string_view german_row =
    "{\"text\":\"Der Stadtrat hat am Montag beschlossen, die alte Brücke zu erneuern.\"}\n";
constexpr std::string_view blank_row = "{\"text\":\"\"}\n";

Strings keys_at(std::string_view row, std::string_view pointer) {
  Strings keys;
  for (JsonMember& member : members_of(json_field(std::string(row), pointer).text))
    keys.push_back(std::move(member.key));
  return keys;
}

std::string archived_page(const std::string& html) {
  return fmt::format(
      "WARC/1.1\r\nWARC-Type: resource\r\nWARC-Date: 2026-01-02T03:04:05Z\r\nWARC-Target-URI: "
      "http://a.example/\r\nContent-Type: text/html\r\nContent-Length: {}\r\n\r\n{}\r\n\r\n",
      html.size(), html);
}

class Passes : public testing::Test {
 protected:
  void SetUp() override {
    scratch.write("a.jsonl", fmt::format("{}{}{}{}", blank_row, bread_row, goal_row, german_row));
  }

  CommandResult annotate(const std::string& words) {
    return scratch.run("webkind annotate " + words);
  }
  Strings rows_from(const std::string& words) {
    const CommandResult result = annotate(words + " --output -");
    EXPECT_EQ(result.exit_code, 0) << result.err;
    const auto lines = split(result.out, "\n");
    return {lines.begin(), lines.end()};
  }
  std::string files_in(const std::string& folder) {
    return scratch.run("cd " + folder + " && find * -type f -not -path '*/.*' | sort | xargs").out;
  }

  Scratch scratch;
};

TEST_F(Passes, AMirrorStartsAtTheFolderThatHoldsAllInputs) {
  scratch.write("in/10/000.jsonl", bread_row);
  scratch.write("in/18/000.jsonl", goal_row);
  scratch.write("in/settings/deep/000.jsonl", goal_row);
  EXPECT_THAT(annotate("in --output flat").err, HasSubstr("keep their folders with --mirror"));
  for (const char* inputs : {"in", "./in/", "in/*", "in/1*/*.jsonl in/../in/settings"}) {
    ASSERT_EQ(annotate(fmt::format("{} --mirror --output out", inputs)).exit_code, 0) << inputs;
    EXPECT_EQ(files_in("out"), "10/000.jsonl 18/000.jsonl settings/deep/000.jsonl\n") << inputs;
  }
  EXPECT_THAT(contents_of(scratch / "out/18/000.jsonl"), HasSubstr("striker"));
  EXPECT_THAT(annotate("in --mirror --output out --top 2").err, HasSubstr("other models"));
  EXPECT_THAT(annotate("in --mirror --output in").err, HasSubstr("is an input"));
}

TEST_F(Passes, AMirrorThatHasMovedGivesNoInputASecondShard) {
  scratch.write("in/a/0.jsonl", bread_row);
  scratch.write("in/b/0.jsonl", goal_row);
  ASSERT_EQ(annotate("in/a --mirror --output grown").exit_code, 0);
  EXPECT_THAT(annotate("in/a in/b --mirror --output grown").err,
              HasSubstr("in/a/0.jsonl: it has the shard 0.jsonl already, and would get a/0.jsonl"));
  EXPECT_EQ(files_in("grown"), "0.jsonl\n");
  ASSERT_EQ(annotate("in --mirror --output shrunk").exit_code, 0);
  EXPECT_THAT(annotate("in/b --mirror --output shrunk").err, HasSubstr("has the shard b/0.jsonl"));
  // A copy of an input is another input.
  scratch.write("in/0.jsonl", bread_row);
  EXPECT_THAT(annotate("in --mirror --output shrunk").err, HasSubstr("1 written, 2 done before"));
}

TEST_F(Passes, AMirrorWithinItsInputResumes) {
  scratch.write("in/10/000.jsonl", bread_row);
  ASSERT_EQ(annotate("in --mirror --output in/out --format parquet").exit_code, 0);
  EXPECT_THAT(annotate("in --mirror --output in/out --format parquet").err,
              HasSubstr("0 written, 1 done before"));
  EXPECT_EQ(files_in("in/out"), "10/000.parquet\n");
}

TEST_F(Passes, APipeGivesTheRowsOfAShardAndNothingElse) {
  ASSERT_EQ(annotate("a.jsonl --output out").exit_code, 0);
  const CommandResult piped = scratch.run("gzip < a.jsonl | webkind annotate - --output -");
  EXPECT_EQ(piped.out, contents_of(scratch / "out/a.jsonl"));
  EXPECT_THAT(piped.err, HasSubstr("web-topics"));
  EXPECT_EQ(annotate("- --output - --quiet").err, "");
  EXPECT_FALSE(exists(scratch / "-"));
}

TEST_F(Passes, APipeAnswersARowBeforeTheNextComes) {
  EXPECT_THAT(scratch
                  .run("coproc webkind annotate - --output - --quiet; sed -n 2p a.jsonl "
                       ">&${COPROC[1]}; read -t 60 -r row <&${COPROC[0]}; echo $row")
                  .out,
              HasSubstr("Food & Dining"));
}

TEST_F(Passes, AnArchiveComesFromAPipeByALink) {
  scratch.write("a.warc", archived_page("<p>Mix the flour and the water, and bake the bread."));
  EXPECT_THAT(scratch
                  .run("ln -s /dev/stdin in.warc.gz; gzip < a.warc | webkind annotate in.warc.gz "
                       "--output -")
                  .out,
              HasSubstr("bake the bread"));
}

TEST_F(Passes, APipeRefusesWhatItCannotDo) {
  scratch.write("a.warc", archived_page("<p>bread"));
  for (const auto& [words, cause] : std::vector<std::pair<std::string, std::string>>{
           {"- --output out", "give --output -"},
           {"- --output - --format parquet", "need a folder"},
           {"a.jsonl --output - --mirror", "need a folder"},
           {"a.jsonl --output - >> a.jsonl", "standard output goes into an input"},
           {"- --output - < a.warc", "standard input: it is not JSON Lines"},
           {"- --output - --column text=body < a.jsonl", "standard input: no field is named"},
           {"a.jsonl --output - > /dev/full", "standard output: No space left"}}) {
    const CommandResult result = annotate(words);
    EXPECT_NE(result.exit_code, 0) << words;
    EXPECT_THAT(result.err, HasSubstr(cause));
  }
}

TEST_F(Passes, ASecondPassKeepsWhatOnlyTheFirstHasInEveryFormat) {
  const std::string first_flags = " --tag t=FAQ --text --top 1";
  const Strings first = rows_from("a.jsonl" + first_flags);
  for (const std::string from : {"jsonl", "parquet"}) {
    ASSERT_EQ(
        annotate(fmt::format("a.jsonl --format {0} --output {0}{1}", from, first_flags)).exit_code,
        0);
    for (const std::string to : {"jsonl", "parquet"}) {
      SCOPED_TRACE(fmt::format("{} to {}", from, to));
      ASSERT_EQ(annotate(fmt::format("{0} --format {1} --output {0}-{1} --model text-news --model "
                                     "web-formats --tag u=sport --where 'language != de'",
                                     from, to))
                    .exit_code,
                0);
      const Strings rows = rows_from(fmt::format("{}-{} --model text-topics", from, to));
      ASSERT_EQ(rows.size(), 3);
      for (std::size_t i = 0; i < rows.size(); ++i) {
        EXPECT_THAT(
            keys_at(rows[i], "/webkind/predictions"),
            testing::UnorderedElementsAre("web-topics", "web-formats", "text-news", "text-topics"));
        EXPECT_THAT(keys_at(rows[i], "/webkind/tags"), ElementsAre("t", "u"));
        for (const char* kept :
             {"/webkind/predictions/web-topics", "/webkind/tags/t", "/webkind/text"})
          EXPECT_EQ(json_field(rows[i], kept).text, json_field(first[i], kept).text);
        EXPECT_THAT(keys_at(rows[i], "/webkind/predictions/web-formats"),
                    Not(testing::Contains("top")));
      }
    }
  }
}

TEST_F(Passes, ASecondPassKeepsWhatTheFirstFoundAmiss) {
  const auto row = [](std::string_view text, std::string_view record) {
    return fmt::format("{{\"text\":\"{}\",\"webkind\":{{{}}}}}\n", text, record);
  };
  scratch.write("b.jsonl",
                row("", R"("status":"error","reason":"bad_encoding","error":"no charset")") +
                    row("", R"("status":"empty","reason":"bot_wall")") +
                    row("rye bread", R"("status":"empty","reason":"error_page")") +
                    row("rye bread", R"("status":"ok","warnings":["truncated","bad_bytes"])") +
                    row("rye bread", R"("status":"empty","reason":"other_language")") +
                    row("rye bread", R"("status":"empty","reason":"no_words")") +
                    row("rye bread", R"("status":"empty","reason":"blank")"));
  const std::string model = " --model " + fixture("fasttext.bin").string();
  ASSERT_THAT(annotate("b.jsonl --format parquet --output p" + model).err, HasSubstr("1 are bad"));
  for (const std::string input : {"b.jsonl", "p"}) {
    Strings verdicts;
    for (const std::string& each : rows_from(input + model)) {
      std::string& verdict = verdicts.emplace_back();
      for (const std::string field :
           {"status", "reason", "error", "warnings", "predictions/fasttext/label"}) {
        const std::string value = json_field(each, "/webkind/" + field).text;
        if (!value.empty() && value != "null") verdict += value + ' ';
      }
    }
    EXPECT_THAT(verdicts, ElementsAre("error bad_encoding no charset ", "empty bot_wall ",
                                      "empty error_page ", R"(ok ["truncated","bad_bytes"] food )",
                                      "ok food ", "ok food ", "ok food "));
    EXPECT_EQ(rows_from(input + model + " --where 'status = ok and warning != truncated'").size(),
              3);
  }
}

TEST_F(Passes, ARuleSaysThatItSeesOnlyTheModelsOfItsRun) {
  for (const char* flags : {"--where 'quality:hq > 0.5'", "--where 'token_count > 3'", "--only hq"})
    EXPECT_THAT(annotate(fmt::format("a.jsonl --output - {}", flags)).err,
                HasSubstr("nor the predictions of an earlier pass"));
}

TEST_F(Passes, TheSummaryDescribesWhatIsKeptAndWhatGaveNoAnswer) {
  std::string pdf = archived_page("%PDF");
  scratch.write("b.warc", pdf.replace(pdf.find("text/html"), 9, "application/pdf"));
  for (int run = 0; run < 2; ++run) {
    const CommandResult result = annotate("a.jsonl b.warc --output out --where 'language = en'");
    EXPECT_THAT(result.out,
                testing::ContainsRegex("\nlanguage .* of kept +words\nen +50.0% +[0-9.]+% "
                                       "+100.0% +100.0%\nde +25.0% +[0-9.]+% +0.0% +0.0%"));
    EXPECT_THAT(result.out, testing::ContainsRegex("\nFood & Dining +25.0% +[0-9.]+% +50.0%"));
    EXPECT_THAT(result.out, testing::ContainsRegex("\nreason .*\nblank +25.0%"));
    EXPECT_THAT(result.err,
                HasSubstr("2 are kept, with 27 words; responses skipped as no HTML: 1"));
  }
}

TEST_F(Passes, APipeCountsTheRowsThatItWroteBeforeAFailure) {
  std::string rows;
  for (int i = 0; i < 200; ++i) rows += bread_row;
  const std::string member = compress(Compression::gzip, rows);
  scratch.write("b.jsonl.gz", member + member.substr(0, 20));
  const CommandResult result = annotate("b.jsonl.gz --output -");
  const std::size_t written = split(result.out, "\n").size();
  EXPECT_GT(written, 0);
  EXPECT_THAT(result.err, HasSubstr(fmt::format("1 failed; documents: {},", written)));
}

TEST_F(Passes, ShardsThatAreMadeSideBySideAreThoseOfOneThread) {
  for (int shard = 0; shard < 9; ++shard) {
    std::string rows;
    for (int i = 0; i < 30 * (9 - shard); ++i)
      rows += fmt::format("{{\"text\":\"rye {} {}\"}}\n", shard, i);
    const std::string packed = compress(Compression::gzip, rows);
    scratch.write(fmt::format("in/{}.jsonl.gz", shard),
                  packed.substr(0, packed.size() - (shard % 3 == 0 ? 4 : 0)));
  }
  const CommandResult one = annotate("in --output one --threads 1");
  const CommandResult many = annotate("in --output many --threads 16");
  EXPECT_THAT(one.err, HasSubstr("6 written, 0 done before, 3 failed"));
  EXPECT_EQ(many.out + many.err, one.out + one.err);
  EXPECT_EQ(scratch.run("diff -r -x .webkind one many").exit_code, 0);
}

TEST_F(Passes, ParquetOfManyRowGroupsIsTheSameOnAnyNumberOfThreads) {
  std::string rows;
  for (int i = 0; i < 100; ++i)
    rows += fmt::format("{{\"text\":\"rye\",\"id\":{0},\"note\":\"{0:x>300000}\"}}\n", i);
  scratch.write("b.jsonl", rows);
  const std::string model = " --model " + fixture("fasttext.bin").string();
  for (const char* threads : {"1", "8"}) {
    ASSERT_EQ(annotate(fmt::format("b.jsonl --format parquet --output p{0} --threads {0}{1}",
                                   threads, model))
                  .exit_code,
              0);
    EXPECT_TRUE(rows_from(fmt::format("p{0} --threads {0}{1}", threads, model)) ==
                rows_from("b.jsonl" + model));
  }
  EXPECT_EQ(scratch.run("cmp p1/b.parquet p8/b.parquet").exit_code, 0);
  const std::string records =
      scratch.run("webkind text --input p1/b.parquet --keep id" + model).out;
  EXPECT_THAT(split(records, "\n").at(99), HasSubstr(R"("row":100},"columns":{"id":99}})"));
}

TEST_F(Passes, WithoutScoresARuleStillSeesThem) {
  const std::string flags = " --no-scores --where \"'Food & Dining' > 0.5\"";
  const Strings rows = rows_from("a.jsonl" + flags);
  ASSERT_EQ(rows.size(), 1);
  EXPECT_THAT(keys_at(rows[0], "/webkind/predictions/web-topics"),
              ElementsAre("label", "score", "sure"));
  const std::string record =
      scratch.run("webkind text --input a.jsonl --model web-topics" + flags).out;
  EXPECT_THAT(keys_at(record, "/predictions/web-topics"), ElementsAre("label", "score", "sure"));
  EXPECT_THAT(
      scratch.run("webkind page --components --no-scores " + example("clinic.html").string()).out,
      testing::AllOf(HasSubstr(R"("components":)"), Not(HasSubstr(R"("scores":)"))));
}

TEST_F(Passes, ARowFromAnArchiveSaysWhenAndWhereItWasKept) {
  const std::string page = archived_page("<p>Mix the flour and the water, and bake the bread.");
  scratch.write("b.warc", page + page);
  const std::string response = "HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<p>rye bread";
  scratch.write("c.arc",
                fmt::format("http://a.example/ 192.0.2.1 20080430204826 text/html {}\n{}\n",
                            response.size(), response));
  ASSERT_EQ(annotate("b.warc --format parquet --output p").exit_code, 0);
  for (const char* input : {"b.warc", "p"}) {
    const std::string row = rows_from(input).at(1);
    EXPECT_EQ(json_field(row, "/date").text, "2026-01-02T03:04:05Z");
    EXPECT_EQ(json_field(row, "/source").text,
              fmt::format(R"({{"file":"b.warc","offset":{}}})", page.size()));
  }
  EXPECT_EQ(json_field(rows_from("c.arc").at(0), "/date").text, "2008-04-30T20:48:26Z");
}

TEST_F(Passes, ARowFromAnArchiveIsNotOkWithoutText) {
  std::string about;
  for (int i = 0; i < 8; ++i) about += "How to bake a loaf of rye bread in your own oven. ";
  scratch.write("b.warc", archived_page("<title>Rye bread</title><meta name=description content='" +
                                        about + "'><body><div></div>"));
  const std::string row = rows_from("b.warc").at(0);
  EXPECT_EQ(json_field(row, "/text").text.empty(), json_field(row, "/webkind/status").text != "ok");
}

TEST_F(Passes, TheSummaryGivesLanguagesAndWhatEachConditionDropped) {
  const std::string words =
      "a.jsonl --output out --where \"status = ok and  (language = en or language = fr) and status "
      "!= error\" --only 'Food & Dining'";
  const std::string summary = annotate(words).out;
  EXPECT_THAT(summary, testing::ContainsRegex("\nlanguage .*\nen +50.0%[^\n]*\nde +25.0%"));
  EXPECT_THAT(summary,
              testing::ContainsRegex(
                  "\nstatus = ok +25.0% +0.0%\n.language = en or language = fr. +25.0%[^\n]*"
                  "\nstatus != error +0.0% +0.0%\nFood & Dining +25.0%"));
  EXPECT_EQ(annotate(words).out, summary);
  EXPECT_THAT(annotate("a.jsonl --output - --where 'sure and FAQ or language = de'").err,
              testing::ContainsRegex("\nsure and FAQ or language = de +75.0%"));
}

TEST_F(Passes, ZstdMayStartWithASkippableFrame) {
  for (const char first : {'\x50', '\x5F'}) {
    const std::string skipped = first + std::string("\x2A\x4D\x18\x02\0\0\0", 7) + "ab";
    scratch.write("b.jsonl.zst",
                  fmt::format("{0}{1}{0}{2}", skipped, compress(Compression::zstd, bread_row),
                              compress(Compression::zstd, goal_row)));
    EXPECT_EQ(read_file(scratch / "b.jsonl.zst", 1000), fmt::format("{}{}", bread_row, goal_row));
  }
}

TEST_F(Passes, NumbersThatNoColumnHoldsExactlyAreRefusedByName) {
  const auto converted = [&](const char* first, const char* second) {
    scratch.write("n.jsonl",
                  fmt::format("{{\"text\":\"a\",\"m\":{{\"id\":{}}}}}\n{{\"m\":{{\"id\":{}}}}}",
                              first, second));
    return scratch.run("rm -rf p; webkind annotate n.jsonl --format parquet --output p").err;
  };
  EXPECT_THAT(converted("1234567890123456789", "0.5"),
              HasSubstr("n.jsonl: the field 'id' has long"));
  EXPECT_THAT(converted("0.5", "-1234567890123456789"), HasSubstr("beside fractions"));
  EXPECT_THAT(converted("18446744073709551615", "-1"), HasSubstr("beside negative ones"));
  EXPECT_THAT(converted("1234567890123456789", "-1"), HasSubstr("1 written"));
  EXPECT_THAT(converted("9007199254740992", "0.5"), HasSubstr("1 written"));
}

}  // namespace
}  // namespace webkind
