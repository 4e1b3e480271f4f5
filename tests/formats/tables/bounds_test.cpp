#include <fmt/format.h>

#include "base/limits.h"
#include "formats/entries/entries.h"
#include "formats/tables/parquet_module.h"
#include "support/support.h"

namespace webkind {
namespace {

std::string repeated(std::string_view piece, std::size_t count) {
  std::string all;
  while (count-- > 0) all += piece;
  return all;
}

/// A Parquet file without rows, whose one column lies within this many groups.
std::string nested_parquet(std::size_t groups) {
  using namespace std::string_literals;
  std::string footer = "\x15\x02\x19\xfc";
  std::size_t count = groups + 2;
  for (; count > 127; count >>= 7U) footer += static_cast<char>(count | 128U);
  footer += static_cast<char>(count);
  footer += "\x48\x01r\x15\x02\0"s + repeated("\x35\x02\x18\x01g\x15\x02\0"s, groups) +
            "\x15\x02\x25\x02\x18\x01x\0\x16\0\x19\x0c\0"s;
  const auto size = static_cast<std::uint32_t>(footer.size());
  return "PAR1" + footer + std::string(reinterpret_cast<const char*>(&size), 4) + "PAR1";
}

TEST(TableBounds, ARowThatRepeatsASharedStringCostsOnlyItself) {
  Scratch scratch;
  const auto row = [](const std::string& first, std::size_t repeats) {
    return "<row><c t='str'><v>" + first + "</v></c>" + repeated("<c t='s'><v>1</v></c>", repeats) +
           "</row>";
  };
  scratch.write("xl/workbook.xml", "<workbook><sheet name='s' id='a'/></workbook>");
  scratch.write("xl/_rels/workbook.xml.rels", "<r><Relationship Id='a' Target='s.xml'/></r>");
  scratch.write("xl/sharedStrings.xml",
                "<sst><si/><si><t>" + std::string(limits::mebibyte, 'a') + "</t></si></sst>");
  scratch.write("xl/s.xml", "<w>" + row("title", 16000) + row("url", 0) + row("a.org", 16000) +
                                row("b.org", 2) + "</w>");
  ASSERT_EQ(scratch.run("python3 -m zipfile -c a.xlsx xl").exit_code, 0);
  EntryReader table(scratch / "a.xlsx", {.roles = {{"url"}}, .keep = {"all"}});
  Entry entry;
  ASSERT_TRUE(table.next(entry));
  EXPECT_THAT(entry.fault.value_or(Fault()).message, HasSubstr("row 3: larger than 16 MiB"));
  ASSERT_TRUE(table.next(entry));
  EXPECT_EQ(entry.url, "b.org");
  EXPECT_EQ(entry.columns.at(2).value.size(), limits::mebibyte);
}

TEST(TableBounds, ADeepParquetSchemaIsRefused) {
  Scratch scratch;
  const auto open = [&](const std::string& bytes) {
    return error_of(
        [&] { load_module<ParquetModule>()->open(scratch.write("a.parquet", bytes), {}); });
  };
  EXPECT_EQ(open(nested_parquet(99)), "");
  EXPECT_THAT(open(nested_parquet(20000)), HasSubstr("a.parquet: its schema is more than 100"));
  Random random(1);
  for (int round = 0; round < 300; ++round) {
    std::string damaged = nested_parquet(3);
    damaged[4 + random.below(damaged.size() - 12)] = static_cast<char>(random.below(256));
    EXPECT_THAT(open(damaged), testing::AnyOf("", HasSubstr("a.parquet: ")));
  }
}

TEST(TableBounds, ParquetRowsThatADictionaryHidesComeInSmallBatchesAndOnce) {
  // Its one row group has 500 short rows, and then 50 that repeat a string of 900,000 bytes.
  const auto reader = load_module<ParquetModule>()->open(fixture("long-rows.parquet"), {});
  int id = 0;
  while (const auto batch = reader->next(nullptr)) {
    std::size_t bytes = 0;
    for (std::size_t row = 0; row < batch->size(); ++row) {
      ASSERT_EQ(batch->cell(row, 0).text, std::to_string(id++));
      bytes += batch->cell(row, 2).text.size();
    }
    EXPECT_LT(bytes, 32 * limits::mebibyte);
  }
  EXPECT_EQ(id, 550);
}

TEST(TableBounds, DeepJsonAndKeysThatVaryStayAsTextInParquet) {
  Scratch scratch;
  std::string rows;
  for (int i = 0; i < 400; ++i)
    rows += fmt::format(R"({{"text":"a","m":{{"n":1,"links":{{"s{}":1,"t":{}}}}}}})"
                        "\n",
                        i, i == 0 ? "true" : "2");
  scratch.write("in/a.jsonl", rows);
  scratch.write("in/b.jsonl",
                R"({"text":"a","d":)" + repeated("[", 900) + repeated("]", 900) + "}");
  ASSERT_EQ(scratch.run("webkind annotate in --format parquet --output p").exit_code, 0);
  EXPECT_THAT(scratch.run("webkind text --input p/a.parquet --keep m | tail -1").out,
              HasSubstr(R"("m":{"n":1,"links":"{\"s399\":1,\"t\":2}"})"));
  EXPECT_THAT(scratch.run("webkind text --input p/b.parquet --keep d").out,
              HasSubstr("\"d\":" + repeated("[", 47) + '"' + repeated("[", 853) + ']'));
}

TEST(TableBounds, RowsWithKeysOfTheirOwnAreReadUnlessAllAreKept) {
  Scratch scratch;
  std::string rows;
  for (int i = 0; i < 17000; ++i) rows += fmt::format("{{\"url\":\"a.org\",\"k{}\":1}}\n", i);
  const auto path = scratch.write("a.jsonl", rows + R"({"url":"b.org","Late":7})");
  const auto last_of = [&](const std::string& kept) {
    EntryReader table(path, {.roles = {{"url"}}, .keep = {kept}});
    Entry entry;
    while (table.next(entry)) {
    }
    return entry.columns.at(0).value;
  };
  EXPECT_EQ(last_of("late"), "7");
  EXPECT_THAT(error_of([&] { last_of("all"); }), HasSubstr("more than 1024 different keys"));
  EXPECT_THAT(
      scratch.run("webkind annotate a.jsonl --column text=url --format parquet --output p").err,
      HasSubstr("a.jsonl: its rows have too many different keys"));
}

}  // namespace
}  // namespace webkind
