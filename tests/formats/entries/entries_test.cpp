#include "formats/entries/entries.h"

#include <fmt/format.h>

#include "base/limits.h"
#include "base/strings.h"
#include "formats/streams/decompressors.h"
#include "formats/tables/cells.h"
#include "support/support.h"

namespace webkind {
namespace {

std::vector<Entry> read_entries(const std::filesystem::path& path, const EntryLayout& layout) {
  EntryReader table(path, layout);
  std::vector<Entry> entries;
  for (Entry entry; table.next(entry);) entries.push_back(entry);
  return entries;
}

/// Each entry as "URL=LABEL+LABEL", or its fault.
Strings labelled_urls(const std::filesystem::path& path, const std::string& separator = "") {
  Strings lines;
  for (const Entry& entry : read_entries(
           path, {.roles = {{"url"}}, .needs_labels = true, .label_separator = separator})) {
    lines.push_back(entry.fault ? entry.fault->message : entry.url + "=" + join(entry.labels, "+"));
  }
  return lines;
}

/// Gives all that the entries hold, and last any failure. The raw rows are parsed after the reader
/// has gone, and `raw_rows` counts them.
Strings described_entries(const std::filesystem::path& path, const EntryLayout& layout,
                          std::size_t* raw_rows) {
  std::vector<std::variant<Entry, RawEntries>> parts;
  const std::string failure = error_of([&] {
    EntryReader table(path, layout);
    for (Entry entry;;) {
      if (auto raw = raw_rows == nullptr ? std::nullopt : table.next_raw(37)) {
        *raw_rows += raw->rows->size();
        parts.emplace_back(std::move(*raw));
      } else if (table.next(entry)) {
        parts.emplace_back(entry);
      } else {
        return;
      }
    }
  });
  Strings all;
  const auto describe = [&](const Entry& entry) {
    std::string& line = all.emplace_back(
        fmt::format("{}|{}|{}|{}|{}", entry.url, entry.text, entry.source ? entry.source->row : 0,
                    entry.fault ? entry.fault->message : "", entry.warnings.has_bad_bytes));
    for (const Column& column : entry.columns) line += '|' + column.name + '=' + column.value;
  };
  for (const auto& part : parts) {
    const auto* raw = std::get_if<RawEntries>(&part);
    raw == nullptr ? describe(std::get<Entry>(part)) : raw->parse(describe);
  }
  all.push_back(failure);
  return all;
}

TEST(Tables, RawRowsGiveTheEntriesThatReadingInOrderDoes) {
  const Strings lines{R"({"text":"a b","id":7})",
                      R"({"Text":" c ","url":"a.example","id":"x"})",
                      R"({"metadata":{"url":"b.example"},"text":"d"})",
                      "{\"text\":\"caf\xE9\"}",
                      "\xEF\xBB\xBF{}",
                      "[1",
                      "",
                      " ",
                      "```",
                      R"({"text":")" + std::string(3000, 'x') + "\"}"};
  const std::vector<Strings> line_ends{{"\n"}, {"\r\n"}, {"\n", "\r", "\r\n"}};
  Scratch scratch;
  Random random(3);
  for (std::size_t round = 0; round < 12; ++round) {
    std::string bytes = lines[0] + '\n';
    const Strings& ends = line_ends[round % 3];
    for (int i = 0; i < 1500; ++i)
      bytes += lines[random.below(lines.size())] + ends[random.below(ends.size())];
    bytes += lines[0];
    if (round % 4 == 1) bytes = compress(Compression::gzip, bytes);
    if (round % 4 == 1) bytes.resize(bytes.size() - 200);
    const EntryLayout layout{.roles = {{"text"}, {}},
                             .keep = round % 4 == 2 ? Strings{"text"} : Strings(),
                             .encoding = round % 4 == 3 ? "windows-1252" : ""};
    for (const char* name : {"a.jsonl", "a.txt"}) {
      const auto path = scratch.write(name, bytes);
      std::size_t raw_rows = 0;
      ASSERT_EQ(described_entries(path, layout, &raw_rows),
                described_entries(path, layout, nullptr))
          << name << round;
      EXPECT_GT(raw_rows, 500);
    }
  }
}

TEST(Tables, RowsThatMayAddKeptColumnsAreReadInOrder) {
  Scratch scratch;
  const auto path = scratch.write("a.jsonl", "{\"text\":\"a\"}\n{\"b\":1}\n{\"text\":\"c\"}");
  for (const char* kept : {"all", "b", "TEXT"}) {
    const EntryLayout layout{.roles = {{"text"}, {}}, .keep = {kept}};
    std::size_t raw_rows = 0;
    EXPECT_EQ(described_entries(path, layout, &raw_rows), described_entries(path, layout, nullptr));
    EXPECT_EQ(raw_rows, kept == std::string("b") ? 1 : 0) << kept;
  }
}

TEST(Tables, ReadAlikeHoweverTheyWereSaved) {
  const std::vector<std::pair<std::string, std::string>> files{
      {"plain.csv", "url,label\na.org,X\nb.org,Y\n"},
      {"fenced.csv", "```csv\nurl,label\na.org,X\nb.org,Y\n```\n"},
      {"windows.CSV", "\xEF\xBB\xBFURL;Label\r\na.org;X\r\n;\r\n\r\nb.org;Y"},
      {"old-mac.csv", "url,label\ra.org,X\rb.org,Y\r"},
      {"titled.csv", "Our sites, 2026\n\n\"url\", \"label\",\n\"a.org\", X ,\nb.org,Y,\n"},
      {"tabs.tsv", "label\turl\nX\ta.org\nlabel\turl\nY\tb.org\n"},
      {"lines.jsonl",
       "{\"url\":\"a.org\",\"label\":\"X\"}\n\n{\"label\":[\"Y\"],\"url\":\"b.org\"}\n"},
      {"fasttext.txt", "__label__X a.org\nb.org\t__label__Y\n"}};
  Scratch scratch;
  for (const auto& [name, bytes] : files) {
    EXPECT_THAT(labelled_urls(scratch.write(name, bytes)), ElementsAre("a.org=X", "b.org=Y"))
        << name;
  }
}

TEST(Tables, DecompressAndNameDamage) {
  Scratch scratch;
  scratch.write("a.csv", "url,label\na.org,X\n");
  ASSERT_EQ(scratch.run("gzip -k a.csv && head -c 30 a.csv.gz >cut.csv.gz").exit_code, 0);
  EXPECT_THAT(labelled_urls(scratch / "a.csv.gz"), ElementsAre("a.org=X"));
  EXPECT_THAT(error_of([&] { labelled_urls(scratch / "cut.csv.gz"); }), HasSubstr("cut.csv.gz"));

  // One frame with one uncompressed block, by RFC 8878.
  const std::string frame =
      std::string("\x28\xB5\x2F\xFD\x20\x12\x91\0\0", 9) + "url,label\na.org,X\n";
  EXPECT_THAT(labelled_urls(scratch.write("a.csv.zst", frame)), ElementsAre("a.org=X"));
  EXPECT_THAT(error_of([&] { labelled_urls(scratch.write("cut.csv.zst", frame.substr(0, 22))); }),
              HasSubstr("cut.csv.zst"));
}

TEST(Tables, GoOnAfterABadRow) {
  Scratch scratch;
  EXPECT_THAT(labelled_urls(scratch.write(
                  "a.csv", "url,label\n\"a.org,X\nb.org,Y,Z\nc\xE9.org,X\nd.org,Y\n")),
              ElementsAre(HasSubstr("line 2: a quote"), HasSubstr("line 3: 3 cells"),
                          HasSubstr("line 4: not UTF-8"), "d.org=Y"));
  const std::string huge(limits::row_bytes + 1, 'x');
  EXPECT_THAT(labelled_urls(scratch.write(
                  "b.jsonl", "{\"url\":\n" + huge + "\n{\"url\":\"d.org\",\"label\":7}")),
              ElementsAre(HasSubstr("line 1"), HasSubstr("line 2: longer than 16 MiB"), "d.org=7"));
}

TEST(Tables, SplitLabelsOnlyWhenAsked) {
  Scratch scratch;
  const auto path = scratch.write("a.tsv", "url\tlabel\na.org\tFood, Drink\n");
  EXPECT_THAT(labelled_urls(path), ElementsAre("a.org=Food, Drink"));
  EXPECT_THAT(labelled_urls(path, ","), ElementsAre("a.org=Food+Drink"));
}

TEST(Tables, NameAMissingOrAmbiguousColumn) {
  Scratch scratch;
  EXPECT_THAT(error_of([&] { labelled_urls(scratch.write("a.csv", "Website,label\na.org,X\n")); }),
              HasSubstr("a.csv: no column is named 'url'"));
  EXPECT_THAT(error_of([&] { labelled_urls(scratch.write("b.csv", "url,url,label\n")); }),
              HasSubstr("two columns are named 'url'"));
}

TEST(Tables, FindFilesBesideTheTable) {
  Scratch scratch;
  const auto entries = read_entries(scratch.write("set/index.csv", "Saved,url\np/a.html,a.org\n"),
                                    {.roles = {{"file"}}, .columns = {{"file", "Saved"}}});
  ASSERT_EQ(entries.size(), 1);
  EXPECT_EQ(entries[0].path, scratch / "set/p/a.html");
  EXPECT_EQ(entries[0].url, "a.org");
}

TEST(Tables, ReadBackAnyCellsThatWeWrite) {
  Random random(1);
  Grid grid{{"url", "note"}};
  for (int row = 0; row < 500; ++row) {
    grid.push_back({"a.org", "x" + random_text(random, {"\"", ",", ";", "\n", " ", "é", "y"}, 8)});
  }
  Scratch scratch;
  const auto entries = read_entries(scratch.write("a.csv", format_grid(grid, OutputFormat::csv)),
                                    {.roles = {{"url"}}, .keep = {"note"}});
  ASSERT_EQ(entries.size(), 500);
  for (std::size_t i = 0; i < entries.size(); ++i)
    EXPECT_EQ(entries[i].columns[0].value, grid[i + 1][1]);
}

}  // namespace
}  // namespace webkind
