#include <fmt/format.h>

#include "base/strings.h"
#include "formats/archives/http_message.h"
#include "formats/streams/decompressors.h"
#include "support/support.h"

namespace webkind {
namespace {

class WarningsOfRecords : public testing::Test {
 protected:
  /// The warnings of each record that a shell line prints: "-" for none, or "error".
  Strings warnings_of(const std::string& line) {
    const std::string out = scratch.run(line).out;
    constexpr std::string_view key = R"("warnings":[)";
    Strings found;
    for (std::string_view record : split(out, "\n")) {
      if (const std::size_t at = record.find(key); at != npos) {
        record.remove_prefix(at + key.size());
        std::erase(found.emplace_back(record.substr(0, record.find(']'))), '"');
      } else {
        found.emplace_back(contains(record, R"("status":"error")") ? "error" : "-");
      }
    }
    return found;
  }

  static std::string warc(const std::string& type, const std::string& block,
                          const std::string& fields = "") {
    return fmt::format(
        "WARC/1.1\r\nWARC-Type: {}\r\nWARC-Target-URI: http://a.example/\r\nWARC-Record-ID: "
        "<id>\r\n{}Content-Length: {}\r\n\r\n{}\r\n\r\n",
        type, fields, block.size(), block);
  }

  static std::string long_page() {
    std::string html = "<form><input name=q></form>";
    for (int i = 0; i < 9000; ++i) html += fmt::format("<p>Loaf {} takes {} grams.", i, i * 7919);
    return html;
  }

  const std::string head = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n";
  const std::string page = "<form><input name=q></form><p>The football team won the match.";
  Scratch scratch;
};

TEST_F(WarningsOfRecords, SayWhereAnArchiveHasCutAPageOrATextOff) {
  const std::string whole = warc("response", head + page);
  scratch.write("a.warc", whole + warc("response", head + page, "WARC-Truncated: length\r\n") +
                              warc("response", head + page, "WARC-Segment-Number: 1\r\n") +
                              warc("continuation", "more", "WARC-Segment-Number: 2\r\n") +
                              warc("response", head + page + "\xC3", "WARC-Truncated: time\r\n") +
                              warc("response", head + "\xC3 " + page, "WARC-Truncated: time\r\n") +
                              whole.substr(0, whole.size() - 9));
  for (const std::string verb : {"page", "forms"})
    EXPECT_THAT(warnings_of("webkind " + verb + " a.warc"),
                ElementsAre("-", "truncated", "truncated", "truncated", "truncated,bad_bytes",
                            "truncated", "error"));
  const std::string plain = "Content-Type: text/plain\r\n";
  scratch.write("a.wet", warc("conversion", "football", plain) +
                             warc("conversion", "football", plain + "WARC-Truncated: length\r\n") +
                             warc("conversion", "football caf\xE9 club", plain) +
                             warc("conversion", "football caf\xE9 club",
                                  "Content-Type: text/plain; charset=latin1\r\n"));
  EXPECT_THAT(warnings_of("webkind page a.wet"), ElementsAre("-", "truncated", "bad_bytes", "-"));
}

TEST_F(WarningsOfRecords, ABodyIsTruncatedWhereItsOwnFramingSaysSo) {
  const auto is_cut = [](const std::string& fields, const std::string& body) {
    return std::get<PageBytes>(HttpResponse{fields, body}.decoded(1000000)).is_truncated;
  };
  EXPECT_TRUE(is_cut("Content-Length: 5\r\n", "<p>a"));
  EXPECT_FALSE(is_cut("Content-Length: 4\r\n", "<p>a"));
  EXPECT_FALSE(is_cut("Content-Length: 24\r\nContent-Encoding: gzip\r\n", "<p>a"));
  const std::string part = "HTTP/1.1 206 Partial Content\r\nContent-Range: bytes 0-3/";
  EXPECT_TRUE(is_cut(part + "900\r\n", "<p>a"));
  EXPECT_FALSE(is_cut(part + "4\r\n", "<p>a"));
  const std::string chunked = "Transfer-Encoding: chunked\r\n";
  EXPECT_TRUE(is_cut(chunked, "9\r\n<p>a"));
  EXPECT_TRUE(is_cut(chunked, "4\r\n<p>a\r\n"));
  EXPECT_FALSE(is_cut(chunked, "4\r\n<p>a\r\n0\r\n\r\n"));
  EXPECT_FALSE(is_cut(chunked, "<p>a"));
  for (const Compression format : {Compression::gzip, Compression::zstd}) {
    const std::string packed = compress(format, long_page());
    EXPECT_TRUE(is_cut("", packed.substr(0, packed.size() / 2)));
    EXPECT_FALSE(is_cut("", packed));
    EXPECT_FALSE(is_cut("", packed + "\r\n"));
  }
  // One stored block of brotli, of 20 bytes.
  const std::string brotli = std::string("\x8B\x09\x80") + "<p>\x01\x02llo hello hello\x03";
  EXPECT_FALSE(is_cut("Content-Encoding: br\r\n", brotli));
  EXPECT_TRUE(is_cut("Content-Encoding: br\r\n", brotli.substr(0, 14)));
}

TEST_F(WarningsOfRecords, HalfACompressedFileGetsAnAnswer) {
  const std::string packed = compress(Compression::gzip, long_page());
  scratch.write("whole.html.gz", packed);
  scratch.write("half.html.gz", packed.substr(0, packed.size() / 2));
  scratch.write("start.html.gz", packed.substr(0, 11));
  scratch.write("files.csv", "file\nwhole.html.gz\nhalf.html.gz\nstart.html.gz\n");
  for (const std::string verb : {"page", "forms", "text"})
    EXPECT_THAT(warnings_of("webkind " + verb + " --input files.csv"),
                ElementsAre("-", "truncated", "error"));
}

TEST_F(WarningsOfRecords, BadBytesAreThoseThatTheCharsetInUseLacks) {
  scratch.write("a.html", page + " caf\xE9 club");
  scratch.write("b.html", "<meta charset=latin1>" + page + " caf\xE9 club");
  scratch.write("c.html", "<meta charset=shift_jis>" + page + "\x93\xFA\xFF club");
  scratch.write("d.html", page + "\uFFFD");
  scratch.write("e.html", page + "\xC3");
  for (const std::string verb : {"page", "forms"})
    EXPECT_THAT(warnings_of("webkind " + verb + " ?.html"),
                ElementsAre("bad_bytes", "-", "bad_bytes", "-", "bad_bytes"));
  EXPECT_THAT(warnings_of("webkind text 'football caf\xE9 club' football"),
              ElementsAre("bad_bytes", "-"));
  scratch.write("a.jsonl", "{\"text\":\"football caf\xE9 club\"}\n{\"text\":\"football\"}\n");
  EXPECT_THAT(warnings_of("webkind annotate a.jsonl --output out >&2; cat out/a.jsonl"),
              ElementsAre("bad_bytes", "-"));
}

TEST_F(WarningsOfRecords, AnArchivesCharsetCountsWhereThePageNamesNone) {
  const std::string russian = head + "<title>\xEC\xE0\xF2\xF7</title>" + page;
  const std::string type = "WARC-Identified-Payload-Type: text/html";
  const std::string cyrillic = type + "; charset=\"windows-1251\"\r\n";
  scratch.write(
      "a.warc",
      warc("response", russian, cyrillic) +
          warc("response", head + "<meta charset=utf-8><title>матч</title>" + page, cyrillic) +
          warc("response", russian, type + "\r\n") +
          warc("metadata", "charset-detected: windows-1251\r\n", "WARC-Concurrent-To: <id>\r\n") +
          warc("response", russian, type + "\r\n") + warc("response", russian));
  EXPECT_THAT(warnings_of("webkind page a.warc"),
              ElementsAre("-", "-", "-", "bad_bytes", "bad_bytes"));
  EXPECT_EQ(scratch.run("webkind page a.warc --text | grep -c '\"title\":\"матч\"'").out, "3\n");
}

}  // namespace
}  // namespace webkind
