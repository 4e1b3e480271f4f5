#include <fmt/format.h>

#include <array>
#include <cstring>
#include <map>
#include <sstream>

#include "annotate/output_folder.h"
#include "base/limits.h"
#include "formats/streams/byte_stream.h"
#include "formats/streams/decompressors.h"
#include "formats/tables/json_rows.h"
#include "support/support.h"
#include "webkind/webkind.h"

namespace webkind {
namespace {

constexpr const char* bread = "How to bake rye bread. Step 1: mix the flour, water and starter.";

std::string row_of(std::string_view text) { return fmt::format("{{\"text\":\"{}\"}}\n", text); }

Strings lines_in(const std::string& text) {
  Strings lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

/// Gives the status, the reason and the scores of each record that `pointer` names.
Strings answers_in(const std::string& text, const std::string& pointer) {
  Strings answers;
  for (const std::string& line : lines_in(text)) {
    std::string& answer = answers.emplace_back();
    for (const char* field : {"/status", "/reason", "/warnings", "/predictions/web-topics/scores",
                              "/predictions/web-formats/scores"}) {
      // A shard has null for what other records leave out.
      const std::string value = json_field(line, pointer + field).text;
      if (!value.empty() && value != "null") answer += value + ' ';
    }
  }
  return answers;
}

class Shards : public testing::Test {
 protected:
  CommandResult annotate(const std::string& words) {
    return scratch.run("webkind annotate --output out " + words);
  }
  std::string shard(const std::string& name) {
    return read_file(scratch / ("out/" + name), SIZE_MAX / 8).value_or("");
  }
  std::string written() { return scratch.run("ls out | xargs").out; }

  Scratch scratch;
};

TEST_F(Shards, ARowGetsTheAnswerThatTextGivesItWhateverItsNeighbours) {
  const std::string url = R"("https://forum.example/threads/rye.17/page-2")";
  const std::string text = fmt::format(R"("{}")", bread);
  std::string rows;
  for (const std::string& row :
       Strings{fmt::format(R"({{"Text":{}}})", text),
               fmt::format(R"({{"text":{},"url":{}}})", text, url),
               fmt::format(R"({{"text":{},"url":null,"metadata":{{"url":{}}}}})", text, url),
               fmt::format(R"({{"TEXT":{},"Metadata":{{"url":{}}},"p":NaN}})", text, url),
               R"({"text":"a cup final","text":"  rye bread \ud83d\n"})",
               "{\"text\":\"a caf\xE9 with bread\"}", R"({"text":["rye","bread"]})",
               R"({"text":null})", R"({"text":" "})", "```", "[1]", "{\"te"})
    rows += row + '\n';
  scratch.write("a.jsonl", rows);
  scratch.write("b.jsonl", rows + R"({"html":"<p>hello there world"})");
  const Strings expected = answers_in(
      scratch.run("webkind text --input a.jsonl --model web-topics --model web-formats").out, "");
  ASSERT_EQ(expected.size(), 11);
  EXPECT_NE(expected[0], expected[1]);
  EXPECT_EQ(expected[2], expected[1]);
  EXPECT_EQ(expected[3], expected[1]);
  EXPECT_THAT(expected[5], testing::StartsWith(R"(ok ["bad_bytes"])"));
  EXPECT_THAT(expected[10], testing::StartsWith("error bad_row"));
  ASSERT_EQ(annotate("a.jsonl b.jsonl").exit_code, 0);
  EXPECT_EQ(answers_in(shard("a.jsonl"), "/webkind"), expected);
  EXPECT_THAT(shard("b.jsonl"), testing::StartsWith(shard("a.jsonl")));
  scratch.run("rm -r out");
  ASSERT_EQ(annotate("b.jsonl --text").exit_code, 0);
  EXPECT_EQ(answers_in(shard("b.jsonl"), "/webkind").at(1), expected[1]);
}

TEST_F(Shards, NoRowMakesAFileBeRead) {
  scratch.write("secret.txt", bread);
  scratch.write("a.jsonl", row_of("goal") + R"({"file":"secret.txt"})");
  ASSERT_EQ(annotate("a.jsonl").exit_code, 0);
  EXPECT_EQ(answers_in(shard("a.jsonl"), "/webkind").at(1), "empty blank ");
}

TEST_F(Shards, AnInputIsDoneOnlyWhileItHasTheSameBytes) {
  const std::string many = row_of(std::string(200000, ' '));
  scratch.write("a.jsonl", many + row_of("a cup final") + many);
  ASSERT_EQ(annotate("a.jsonl").exit_code, 0);
  EXPECT_THAT(scratch.run("cp a.jsonl b; mv b a.jsonl; webkind annotate a.jsonl --output out").err,
              HasSubstr("0 written, 1 done before"));
  scratch.write("a.jsonl", many + row_of("a rye bread") + many);
  EXPECT_THAT(annotate("a.jsonl").err, HasSubstr("was not made from a.jsonl as that is now"));
}

TEST_F(Shards, ARunIsNotResumedWithOtherKnownSitesOrIds) {
  scratch.write("a.jsonl", row_of(bread));
  for (const auto& [flags, file, before, after] : std::vector<std::array<std::string, 4>>{
           {"--model site-categories --known k.csv", "k.csv", "url,label\na.example,Games\n",
            "url,label\na.example,Adult\n"},
           {"--model site-categories --known lists", "lists/games/domains", "a.example\n",
            "b.example\n"},
           {"--labels l.csv", "l.csv", "label,id\nFood,1\n", "label,id\nFood,2\n"}}) {
    scratch.run("rm -rf out");
    scratch.write(file, before);
    ASSERT_EQ(annotate("a.jsonl " + flags).exit_code, 0) << flags;
    EXPECT_EQ(annotate("a.jsonl " + flags).exit_code, 0) << flags;
    scratch.write(file, after);
    EXPECT_THAT(annotate("a.jsonl " + flags).err, HasSubstr("other models or options")) << flags;
  }
}

TEST_F(Shards, AnInputThatChangesWhileItIsReadGivesNoShard) {
  const auto input = scratch.write("a.jsonl", row_of(bread));
  AnnotateOptions options{.output = scratch / "out"};
  options.on_progress = [&](const AnnotationProgress&) {
    std::filesystem::rename(scratch.write("longer", row_of(bread) + row_of(bread)), input);
  };
  EXPECT_THAT(webkind::annotate({input}, options).failures,
              ElementsAre(HasSubstr("a.jsonl: it changed while it was read")));
  EXPECT_EQ(written(), "\n");
}

TEST_F(Shards, RunsShareAFolderOnlyWithTheSameSettings) {
  const auto enter = [&](const char* settings) {
    return error_of([&] { const OutputFolder folder(scratch / "out", settings); });
  };
  {
    const OutputFolder at_work(scratch / "out", "model a\n");
    EXPECT_EQ(enter("model a\n"), "");
    EXPECT_THAT(enter("model b\n"), HasSubstr("other models or options (model a)"));
  }
  EXPECT_EQ(enter("model b\n"), "");
}

TEST_F(Shards, WhatCannotBeReadWholeCostsOnlyItsOwnShard) {
  const std::string page = fmt::format(
      "WARC/1.1\r\nWARC-Type: resource\r\nWARC-Target-URI: http://a.example/\r\nContent-Type: "
      "text/html\r\nContent-Length: {}\r\n\r\n{}\r\n\r\n",
      std::strlen(bread), bread);
  const std::string member = compress(Compression::gzip, page);
  const std::string cut = member.substr(0, member.size() / 2);
  const std::map<std::string, std::pair<std::string, std::string>> inputs{
      {"cut.warc.gz", {member + cut, "cut.warc.gz"}},
      {"damaged.warc.gz", {member + cut + member, "damaged.warc.gz"}},
      {"plain.warc", {page + page.substr(0, page.size() - 20), "plain.warc"}},
      {"empty.jsonl.zst", {"", "empty.jsonl.zst: the compressed data is cut off"}},
      {"packed.jsonl.bz2", {"BZh9", "packed.jsonl.bz2: only gzip and zstd"}},
      {"array.json", {"[\n" + row_of(bread) + "]", "array.json: it is one JSON array"}},
      {"line.jsonl", {R"([{"text":"a"}])", "line.jsonl: it is one JSON array"}},
      {"pretty.json", {"{\n\"text\":\"a\"\n}", "pretty.json: no row can be read; line 1"}},
      {"other.jsonl", {R"({"body":"a"})", "other.jsonl: no field is named 'text'"}}};
  for (const auto& [name, input] : inputs) scratch.write("in/" + name, input.first);
  scratch.write("in/sound.jsonl", row_of(bread));
  scratch.run("ln -s nowhere in/gone.jsonl; ln -s nowhere in/disk");
  const auto result = annotate("in");
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_EQ(scratch.run("ls -A out | xargs").out, ".webkind sound.jsonl\n");
  for (const auto& [name, input] : inputs) EXPECT_THAT(result.err, HasSubstr(input.second));
  EXPECT_THAT(result.err,
              testing::AllOf(HasSubstr("gone.jsonl: No such"), HasSubstr("disk: No such"),
                             HasSubstr("1 written, 0 done before, 11 failed")));
}

TEST_F(Shards, EveryFileOfAFolderIsAnnotatedOrNamed) {
  for (const char* name : {"in/a.jsonl", "in/_misc.jsonl", "in/_stats.json", "in/_SUCCESS",
                           "in/b.txt", "disk/c.jsonl", "beside.jsonl"})
    scratch.write(name, row_of(bread));
  scratch.run(
      "ln -s ../disk in/linked; ln -s ../disk in/again; ln -s ../in disk/loop; ln -s .. in/up");
  const auto result = annotate("in");
  EXPECT_EQ(result.exit_code, 0);
  EXPECT_EQ(written(), "_misc.jsonl a.jsonl c.jsonl\n");
  EXPECT_THAT(result.err, HasSubstr("named like shards: in/_stats.json, in/b.txt\n"));
}

TEST_F(Shards, ALinePastTheLimitCostsOnlyItsAnswer) {
  const std::string long_row = row_of(std::string(limits::row_bytes, 'a'));
  std::string vast_line(limits::kept_row_bytes, 'b');
  for (int i = 0; i < 900000; ++i) vast_line += "日";
  scratch.write("a.jsonl", row_of(bread) + long_row + vast_line + "\"\n" + row_of(bread));
  ASSERT_EQ(annotate("a.jsonl").exit_code, 0);
  const Strings rows = lines_in(shard("a.jsonl"));
  ASSERT_EQ(rows.size(), 4);
  const std::string refusal = R"(,"webkind":{"status":"error","reason":"too_large")";
  EXPECT_TRUE(rows[1].starts_with(long_row.substr(0, long_row.size() - 2) + refusal));
  EXPECT_TRUE(rows[2].starts_with(R"({"raw":")" + vast_line + R"(\"")" + refusal));
  EXPECT_EQ(rows[3], rows[0]);
}

TEST_F(Shards, AParquetPageThatFailsItsChecksumIsRefused) {
  std::string bytes = contents_of(fixture("checksums.parquet"));
  scratch.write("sound.parquet", bytes);
  scratch.write("changed.parquet", bytes.replace(bytes.find("rye"), 3, "rXe"));
  EXPECT_THAT(annotate("sound.parquet changed.parquet").err,
              testing::ContainsRegex("changed.parquet: .*checksum"));
  EXPECT_EQ(written(), "sound.parquet\n");
}

TEST_F(Shards, ARecordOfAnEarlierRunLeavesNoTraceInParquet) {
  scratch.write("a.jsonl", R"({"webkind":7,"text":"a cup final"})");
  ASSERT_EQ(annotate("a.jsonl --format parquet").exit_code, 0);
  EXPECT_THAT(scratch.run("webkind text --input out/a.parquet --keep all").out,
              HasSubstr(R"("columns":{"text":"a cup final","webkind":{"status":"ok")"));
}

}  // namespace
}  // namespace webkind
