#include <fmt/format.h>
#include <map>

#include "base/limits.h"
#include "base/strings.h"
#include "formats/streams/folder_walk.h"
#include "run/warc_items.h"
#include "support/server.h"

namespace webkind {
namespace {

std::string record(const std::string& type, const std::string& url, const std::string& block,
                   const std::string& fields = "") {
  return fmt::format(
      "WARC/1.1\r\nWARC-Type: {}\r\nWARC-Target-URI: <{}>\r\nWARC-Record-ID: "
      "<id>\r\n{}Content-Length: {}\r\n\r\n{}\r\n\r\n",
      type, url, fields, block.size(), block);
}

std::string page_record(const std::string& text) {
  return record("response", "http://a.example/", response(200, "<p>" + text));
}

/// Each item's bytes or text, or else its error or reason.
Strings contents_in(const std::filesystem::path& path) {
  Strings contents;
  WarcItems items(path, false);
  for (Item item; items.next(item);) {
    if (item.fault) {
      contents.push_back(item.fault->message.empty() ? std::string(item.fault->reason)
                                                     : item.fault->message);
    } else {
      contents.push_back(item.has_bytes() ? std::get<PageBytes>(item.web_page()->decoded()).bytes
                                          : std::string(item.text()));
    }
  }
  return contents;
}

TEST(Bodies, AreDecodedWhateverTheirHeadersSay) {
  const std::string html = "<p>hello hello hello";
  const std::string gzip = compress(Compression::gzip, html);
  const std::string brotli = "\x8B\x09\x80" + html + '\x03';
  const auto chunked = [](const std::string& body) {
    return fmt::format("2;x=y\r\n{}\r\n{:x}\r\n{}\r\n0\r\n\r\n", body.substr(0, 2), body.size() - 2,
                       body.substr(2));
  };
  for (const std::string& body :
       {html, gzip, brotli, compress(Compression::zstd, html), chunked(html), chunked(gzip),
        chunked(brotli), gzip.substr(10, gzip.size() - 18), compress(Compression::gzip, gzip)}) {
    for (const char* fields : {"", "Content-Encoding: gzip\r\n",
                               "content-encoding: br\r\nTransfer-Encoding: chunked\r\n"})
      EXPECT_EQ(std::get<PageBytes>(HttpResponse{fields, body}.decoded(1000)).bytes, html)
          << fields << body;
  }
}

TEST(Archives, GiveTheirHtmlAndTextsInAnyCompression) {
  const Strings records{
      record("warcinfo", "", "x"),
      page_record("one"),
      record("revisit", "http://a.example/", response(200, "")),
      record("response", "http://a.example/i", response(200, "GIF", "Content-Type: image/gif\r\n")),
      record("response", "http://a.example/gone", response(404, "<p>gone")),
      record("resource", "http://a.example/r", "<p>two", "Content-Type: text/html\r\n"),
      record("conversion", "http://a.example/t", "three", "Content-Type: text/plain\r\n")};
  Scratch scratch;
  Strings files{join(records, ""), compress(Compression::gzip, join(records, "")), "", ""};
  for (const std::string& each : records) {
    files[2] += compress(Compression::gzip, each);
    files[3] += compress(Compression::zstd, each);
  }
  for (const std::string& bytes : files)
    EXPECT_THAT(contents_in(scratch.write("a", bytes)),
                ElementsAre("<p>one", "error_page", "<p>two", "three"));
  scratch.write("a", files[2]);
  EXPECT_THAT(scratch.run("webkind page a").out,
              HasSubstr(fmt::format(R"("source":{{"file":"a","offset":{},"record_id":"<id>"}})",
                                    compress(Compression::gzip, records[0]).size())));
  EXPECT_EQ(scratch.run("webkind page --input-format warc < a | wc -l").out, "4\n");
}

TEST(Archives, GoOnAfterDamageAndNameItsOffset) {
  Scratch scratch;
  const std::string first = compress(Compression::gzip, page_record("one"));
  std::string spoilt = compress(Compression::gzip, page_record("two"));
  spoilt.replace(10, 4, "\xFF\xFF\xFF\xFF");
  const auto damage_at = [](std::size_t offset) {
    return HasSubstr(fmt::format("a.warc: damaged at offset {}:", offset));
  };
  EXPECT_THAT(contents_in(scratch.write("a.warc", first + spoilt + first)),
              ElementsAre("<p>one", damage_at(first.size()), "<p>one"));
  const std::string plain = page_record("one");
  EXPECT_THAT(contents_in(scratch.write(
                  "a.warc", plain + "junk\nmore\n" + plain + plain.substr(0, plain.size() - 6))),
              ElementsAre("<p>one", damage_at(plain.size()), "<p>one", "<p>o",
                          damage_at((2 * plain.size()) + 10)));
  EXPECT_EQ(scratch.run("webkind page a.warc").exit_code, 1);
}

TEST(Archives, OneChangedByteCostsNoOtherFrame) {
  Scratch scratch;
  Random random(1);
  const std::string frame = compress(Compression::gzip, page_record("kept"));
  for (int round = 0; round < 300; ++round) {
    std::string middle = compress(Compression::gzip, page_record("lost"));
    middle[random.below(middle.size())] = static_cast<char>(random.next());
    std::string bytes = frame + middle;
    for (int i = 0; i < 3; ++i) bytes += frame;
    ASSERT_EQ(std::ranges::count(contents_in(scratch.write("a.warc.gz", bytes)), "<p>kept"), 4)
        << round;
  }
}

TEST(Archives, HoldTheImagesOfTheirPagesAlsoAsRevisits) {
  Scratch scratch;
  std::string bytes;
  for (const std::string& each :
       {page_record("x"),
        record("response", "http://a.example/i.png",
               response(200, "PNG", "Content-Type: image/png\r\n"), "WARC-Payload-Digest: d\r\n"),
        record("revisit", "http://a.example/again.png", "", "WARC-Payload-Digest: d\r\n")}) {
    bytes += compress(Compression::gzip, each);
  }
  Item page;
  WarcItems(scratch.write("a.warc.gz", bytes), true).next(page);
  EXPECT_EQ(page.web_page()->images->find(url_from("http://a.example/i.png")), "PNG");
  EXPECT_EQ(page.web_page()->images->find(url_from("http://a.example/again.png")), "PNG");
  EXPECT_EQ(page.web_page()->images->find(url_from("http://a.example/none.png")), std::nullopt);
}

TEST_F(PublicData, EachRealArchiveHasTheRecordsOfItsIndexAndItsPagesDecode) {
  const std::string index = contents_of(folder() / "warc/index.tsv");
  const auto rows = split(index, "\n");
  ASSERT_EQ(rows.size(), 29);
  for (const auto row : std::span(rows).subspan(1)) {
    const auto path = folder() / "warc" / row.substr(0, row.find('\t'));
    std::map<std::string, std::size_t> types;
    WarcReader reader(path);
    for (WarcRecord each; reader.next(each);)
      ++types[each.damage.empty() ? std::string(each.field("WARC-Type")) : "damage"];
    EXPECT_EQ(types.contains("damage"), contains(row, "damaged")) << path;
    if (types.contains("damage")) continue;
    Strings counts;
    for (const auto& [type, count] : types) counts.push_back(fmt::format("{}={}", type, count));
    EXPECT_THAT(std::string(row), HasSubstr('\t' + join(counts, " ") + '\t'));
    for (const std::string& content : contents_in(path))
      EXPECT_THAT(content, testing::AnyOf(HasSubstr("<"), "redirect", "error_page", "",
                                          HasSubstr("Escopete"), HasSubstr("a WAT file")))
          << path;
  }
}

TEST(Archives, InflatedAheadGiveTheBytesAndOffsetsOfAStream) {
  Random random(1);
  Scratch scratch;
  // Noise is stored as it is, so these magic numbers stand in the file and are no members.
  const auto noise = [&](std::size_t size) {
    std::string bytes;
    while (bytes.size() < size)
      bytes += random.below(500) == 0 ? "\x1F\x8B\x08"
                                      : std::string(1, static_cast<char>(random.below(256)));
    return bytes;
  };
  std::string file;
  for (int i = 0; i < 120; ++i) {
    const std::string bytes =
        i % 3 == 0 ? noise(random.below(40000)) : random_text(random, {"tennis ", "club "}, 90000);
    file += compress(Compression::gzip, i == 50 ? noise(700000) : bytes) +
            std::string(i % 20 == 0 ? 3 : 0, '\0');
  }
  file[file.size() / 5] ^= 1;
  const auto read_on = [path = scratch.write("a.gz", file)](std::size_t threads) {
    ByteStream stream(path);
    if (threads > 0) stream.inflate_on(threads);
    std::map<std::uint64_t, std::string> frames;
    std::string block(50000, '\0');
    for (std::size_t count = 1; count > 0;) {
      try {
        const std::string_view bytes = stream.view(block);
        count = bytes.size();
        if (count > 0) frames[stream.frame_offset()] += bytes;
      } catch (const DamagedStream&) {
        frames[stream.frame_offset()] = "damaged";
        stream.skip_damage();
      }
    }
    return frames;
  };
  const auto streamed = read_on(0);
  EXPECT_GE(streamed.size(), 115);
  EXPECT_TRUE(read_on(1) == streamed);
  EXPECT_TRUE(read_on(3) == streamed);
}

}  // namespace
}  // namespace webkind
