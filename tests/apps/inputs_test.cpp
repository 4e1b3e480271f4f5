#include <fmt/format.h>

#include "base/strings.h"
#include "base/utf8.h"
#include "formats/json/json.h"
#include "formats/json/json_edits.h"
#include "formats/streams/decompressors.h"
#include "formats/streams/file_signatures.h"
#include "support/support.h"

namespace webkind {
namespace {

using namespace std::string_literals;
using testing::ContainsRegex;

class Inputs : public testing::Test {
 protected:
  /// Gives these columns of the command's CSV, without the header.
  std::string cells(const std::string& command, const char* columns) {
    return scratch
        .run(fmt::format("webkind {} --format csv | tail -n +2 | cut -d, -f{}", command, columns))
        .out;
  }

  Scratch scratch;
};

TEST_F(Inputs, FilesAfterTheFlagAreInputsAndDrawAWarningWithoutIt) {
  scratch.write("a.jsonl", "{\"text\":\"one\"}\n{\"text\":\"\"}\n");
  scratch.write("b.jsonl", "{\"text\":\"two\"}\n");
  EXPECT_EQ(cells("text --input *.jsonl", "1"), "one\n\ntwo\n");
  EXPECT_THAT(scratch.run("webkind text a.jsonl").err, HasSubstr("--input"));
}

TEST_F(Inputs, AFoldersPagesAndImagesAreFoundUnderTheNamesThatADownloaderGives) {
  scratch.run("mkdir d");
  scratch.write("d/a.php", "<!DOCTYPE HTML PUBLIC ''><p>Football");
  scratch.write("d/about", "\xEF\xBB\xBF\n<?xml version='1.0'?><!-- x --><html\nlang=en><p>Tennis");
  scratch.write("d/index.html?x=1", "<p>Golf");
  scratch.write("d/wide", "\xFF\xFE<\0b\0o\0d\0y\0>\0G\0o\0a\0l\0"s);
  scratch.write("d/app.js", "document.write('<html>')");
  scratch.write("d/empty", "");
  scratch.write("d/icon.svg", "<?xml version='1.0'?><svg><title>Icon</title></svg>");
  scratch.write("d/part.vue", "<header>Menu</header>");
  scratch.write("d/photo.png?w=2", contents_of(example("pitch.png")));
  scratch.run("mkfifo d/pipe");
  EXPECT_EQ(cells("page d", "1"), "d/a.php\nd/about\nd/index.html?x=1\nd/wide\n");
  const auto is_image = [&](const std::string& name) { return is_image_file(scratch / name); };
  EXPECT_TRUE(is_image("d/photo.png?w=2"));
  for (const char* name : {"d/about", "d/empty", "d/pipe"}) EXPECT_FALSE(is_image(name)) << name;
}

TEST_F(Inputs, JsonIsReadAsPythonWritesIt) {
  scratch.write("a.jsonl",
                "{\"id\":1,\"te\n"
                R"({"id":123456789012345678901234567890,"text":"football \ud83d","p":NaN})");
  EXPECT_EQ(cells("text --input a.jsonl --keep all", "1,3,6,7"),
            ",,bad_row,\n123456789012345678901234567890,,,Sports\n");
  scratch.write(
      "a.json",
      "\xEF\xBB\xBF[\n {\"url\": \"a.example/],\\\"\", \"n\": [1, {}]},\n \"b.example\"\n]\n");
  EXPECT_THAT(scratch.run("webkind url --input a.json").out,
              ContainsRegex(R"(a.example/],.*"row":1.*b.example.*"row":2)"));
  EXPECT_THAT(scratch.run("head -c 30 a.json > b.json; webkind url --input b.json").err,
              HasSubstr("b.json: the JSON array is cut off"));
}

TEST(PythonJson, LeavesStandardJsonAsItIs) {
  Random random(1);
  for (int round = 0; round < 2000; ++round) {
    const std::string json =
        R"([-1.5e3,18446744073709551615,"\ud83d\ude00",)" +
        json_string(random_text(random, {"NaN", "\\", "\"", "ud83d", ",", "1e999"}, 8)) + ']';
    ASSERT_EQ(standard_json(json), json);
  }
}

TEST_F(Inputs, WorkbooksGiveTheirCellsHoweverTheStringsAreStored) {
  const char* expected = "Müller & Co,football.example,2020-01-02,12\n,recipes.example,,1.5\n";
  const std::string two_sheets =
      "url --keep all --input " + fixture("inline-strings.xlsx").string();
  EXPECT_EQ(cells("url --keep all --input " + fixture("shared-strings.xlsx").string(), "1-4"),
            expected);
  EXPECT_EQ(cells(two_sheets + " --sheet sites", "1-4"), expected);
  EXPECT_EQ(cells(two_sheets + " --sheet 2", "1-4"), expected);
  EXPECT_THAT(scratch.run("webkind " + two_sheets + " --sheet x").err,
              HasSubstr("there are: Notes, Sites"));
  EXPECT_THAT(scratch.run("echo url > a.xlsx; webkind url --input a.xlsx").err,
              HasSubstr("a.xlsx: it is damaged"));
}

TEST_F(Inputs, TablesAreReadInTheEncodingThatIsNamed) {
  scratch.write("a.csv", "name,url\nM\xFCller,a.example\n");
  EXPECT_THAT(scratch.run("webkind url --input a.csv").err, ContainsRegex("line 2: .*--encoding"));
  EXPECT_EQ(cells("url --input a.csv --keep name --encoding windows-1252", "1"), "Müller\n");
  scratch.write("b.txt", "\xFF\xFE\xFC\0.\0d\0e\0\n\0"s);
  EXPECT_EQ(cells("url --input b.txt --encoding utf-16", "1"), "ü.de\n");
  EXPECT_EQ(to_utf8("\xAA\xFE\xA4", "ISO-8859-16"), "Șț€");
}

TEST_F(Inputs, PaddingLongWindowsAndRepeatedNamesLoseNothing) {
  scratch.write("a.csv.gz", compress(Compression::gzip, "url,n,n,,\na.example,1,2,3,4\n") +
                                std::string(512, '\0'));
  const CommandResult result = scratch.run("webkind url --input a.csv.gz --keep all");
  EXPECT_THAT(result.out, HasSubstr(R"("n":"1","n_2":"2","":"3","_2":"4")"));
  EXPECT_EQ(result.exit_code, 0);
  // The frame asks for a window of 2 GiB, and has one raw block.
  scratch.write("b.zst", "\x28\xB5\x2F\xFD\x00\xA8\x21\x00\x00"s + "a.de");
  EXPECT_EQ(cells("url --input b.zst", "1,2"), "a.de,ok\n");
}

TEST_F(Inputs, WhatClingsToAUrlOrPartsWordsIsNoPartOfThem) {
  scratch.write("list",
                "\"http://football.example/"
                "\",\n<football.example>\n“football.example”\nfootball.example\u00A0\n");
  EXPECT_EQ(
      scratch.run("webkind url --input list --model url-topics --format csv | grep -o Sports").out,
      "Sports\nSports\nSports\nSports\n");
  EXPECT_EQ(cells("text 'football\u200Bmatch'", "4"), "Sports\n");
}

TEST_F(Inputs, SavedPagesAndOldArchivesGiveTheirPages) {
  scratch.write("a.mhtml",
                "From: <Saved by Blink>\r\nMIME-Version: 1.0\r\nContent-Type: "
                "multipart/related;\r\n\tboundary=\"b\"\r\n\r\n--b\r\n"
                "Content-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n<p "
                "class=3D\"a\">foot=\r\nball\r\n--b--");
  const std::string page =
      "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n<p>football";
  scratch.write(
      "a.arc",
      fmt::format("filedesc://a 0.0.0.0 20050101000000 text/plain 2\n1\n\nhttp://a.example/a b "
                  "192.0.2.1 20050101000000 text/html {}\n{}\n",
                  page.size(), page));
  EXPECT_EQ(cells("page a.mhtml a.arc " + fixture("saved.wacz").string(), "1,4"),
            "a.mhtml,Sports\nhttp://a.example/a "
            "b,Sports\nhttp://a.example/,Sports\nhttp://b.example/,Sports\n");
}

TEST_F(Inputs, ARecordOfAWrongLengthCostsNoOther) {
  const auto record = [](std::size_t extra) {
    const std::string block = "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n\r\n<p>football";
    return fmt::format(
        "WARC/1.1\r\nWARC-Type: response\r\nWARC-Identified-Payload-Type: "
        "text/html\r\nContent-Length: {}\r\n\r\n{}\r\n\r\n",
        block.size() + extra, block);
  };
  for (const std::size_t extra : {9, 60, 250, 5000, 1000000000}) {
    scratch.write("a.warc", record(extra) + record(0) + record(0));
    scratch.write("b.warc.gz", compress(Compression::gzip, record(extra)) +
                                   compress(Compression::gzip, record(0) + record(0)));
    for (const char* command : {"page a.warc", "page b.warc.gz"})
      EXPECT_EQ(cells(command, "2"), "ok\nerror\nok\nok\n") << command << extra;
  }
}

TEST_F(Inputs, TrainingGroupsCopiesAndNamesOddLabels) {
  std::string table = "text,label\nThe orbit of a planet,rare\n";
  Random random(1);
  for (int row = 0; row < 40; ++row) {
    const std::string sport =
        random_text(random, {"goal ", "cup ", "coach ", "league ", "tennis "}, 6) +
        fmt::format("match {}", row);
    table += fmt::format(
        "{0},\"Sports, Outdoors\"\n{0} https://a{1}.example,\"Sports, Outdoors\u00A0\"\ngarlic "
        "soup {1},food\n",
        sport, row);
  }
  scratch.write("t.csv", table);
  EXPECT_THAT(scratch.run("webkind train t.csv --output m.safetensors --quiet --threads 1").err,
              ContainsRegex("40 of the rows are copies.*validate 'rare'.*3 labels"));
  EXPECT_EQ(scratch
                .run("WEBKIND_MODELS=none webkind text --model m.safetensors --only 'Sports, "
                     "Outdoors' 'cup match' soup | wc -l")
                .out,
            "1\n");
  EXPECT_THAT(
      scratch
          .run("webkind text --model m.safetensors 'The central bank raised rates after the match'")
          .out,
      HasSubstr("\"sure\":false"));
  EXPECT_THAT(scratch.run("WEBKIND_MODELS=none webkind text a").err, HasSubstr("are not in none"));
}

TEST_F(Inputs, TextsUnlikeAnyThatAModelKnowsAreNotSure) {
  EXPECT_EQ(cells("text --model text-news 'Knead the dough and let it rise for an hour and bake it "
                  "with rosemary and olive oil.' "
                  "'Shares fell after the central bank raised interest rates and the firm cut its "
                  "profit forecast.'",
                  "6"),
            "false\ntrue\n");
  EXPECT_THAT(
      scratch.run("webkind text 'Влада је јуче усвојила закон који ће важити од следеће године.'")
          .out,
      HasSubstr(R"("language":"und")"));
}

}  // namespace
}  // namespace webkind
