#include "fetch/robots.h"

#include <simdjson.h>

#include "base/base64.h"
#include "base/strings.h"
#include "crawl/sitemap.h"
#include "formats/streams/byte_stream.h"
#include "support/support.h"
#include "web/addresses/url.h"

namespace webkind {
namespace {

bool allows(const std::string& text, const std::string& target) {
  return Robots(text, "webkind").forbidding(target) == nullptr;
}

TEST(Robots, Section2_2_1_OwnGroupsAreMergedAndHideThatOfAll) {
  const std::string text =
      "User-agent: *\nDisallow: /\n\nuser-agent: WebKind/2\nUser-agent: b\nDisallow: "
      "/a\nUser-agent: c\nDisallow: /c\n"
      "USER-AGENT: webkind\nCrawl-delay: 2.5\ndisallow: /b # why";
  EXPECT_TRUE(allows(text, "/c"));
  EXPECT_FALSE(allows(text, "/a"));
  EXPECT_EQ(Robots(text, "webkind").forbidding("/b")->line, 11);
  EXPECT_EQ(Robots(text, "webkind").crawl_delay(), 2.5);
  EXPECT_NE(Robots(text, "web").forbidding("/c"), nullptr);
}

TEST(Robots, Section2_2_2_TheLongestRuleWinsAndATieAllows) {
  const std::string text =
      "User-agent: *\nDisallow: /a\nAllow: /a/b\nDisallow: /a/b\nDisallow: /a/b/c\nDisallow: "
      "/%7Ex\nDisallow: /r";
  EXPECT_TRUE(allows(text, "/a/b"));
  EXPECT_FALSE(allows(text, "/a/b/c"));
  EXPECT_FALSE(allows(text, "/~x"));
  EXPECT_TRUE(allows(text, "/robots.txt"));
}

TEST(Robots, Section2_2_3_StarsAndDollarsMatchAsARegularExpressionWould) {
  Random random(1);
  for (int round = 0; round < 3000; ++round) {
    const std::string pattern =
        '/' + random_text(random, {"a", "b", "*"}, 6) + (random.below(2) == 0 ? "$" : "");
    const std::string target = '/' + random_text(random, {"a", "b"}, 8);
    std::string expression = "^";
    for (const char c : pattern) expression += c == '*' ? ".*" : std::string(1, c);
    ASSERT_EQ(!allows("User-agent: *\nDisallow: " + pattern, target),
              testing::Value(target, testing::ContainsRegex(expression)))
        << pattern << ' ' << target;
  }
}

TEST(Robots, Section2_2_3_AnEscapedStarOrDollarStandsForItself) {
  const std::string text =
      "User-agent: *\nDisallow: /a-%2a.html\nDisallow: /b-%24\nDisallow: /c$d$\nDisallow: "
      "/e?to=https%3A%2F%2F";
  for (const char* target :
       {"/a-*.html", "/a-%2A.html", "/b-$x", "/c$d", "/c%24d", "/e?to=https://a"})
    EXPECT_FALSE(allows(text, target)) << target;
  for (const char* target : {"/a-b.html", "/b-", "/c", "/c$de"})
    EXPECT_TRUE(allows(text, target)) << target;
}

TEST_F(PublicData, RobotsPassesTheStandardCasesButWhereTheyGoAgainstTheRfc) {
  const std::string cases = contents_of(folder() / "conformance/robots/cases.jsonl");
  simdjson::dom::parser parser;
  Strings differing;
  for (const auto line : split(cases, "\n")) {
    const simdjson::dom::element each = parser.parse(line);
    const auto text = [&](const char* key) { return each[key].get_string().value(); };
    if (text("type") != "STANDARD") continue;
    const std::string target =
        std::string(parse_address(text("url")).value_or(url_from("a.example")).target());
    const Robots robots(decode_base64(text("robots_txt_base64")).value_or(""), text("user_agent"));
    if ((robots.forbidding(target) == nullptr) != (text("expected") == "ALLOWED"))
      differing.emplace_back(text("url"));
  }
  // Section 2.2.2 has both sides escaped alike before they are compared, and these expect
  // otherwise.
  EXPECT_THAT(differing, ElementsAre("http://foo.bar/foo/bar/ツ", "http://foo.bar/foo/bar/ツ",
                                     "http://foo.bar/foo/bar/baz"));
}

TEST(Sitemaps, GivePagesAndFurtherSitemapsButNoImages) {
  const Sitemap sitemap = parse_sitemap(
      "\xEF\xBB\xBF\n<?xml version='1.0'?><urlset xmlns:i='i'><url><loc> http://a.example/?a&amp;b "
      "</loc><i:image><i:loc>http://a.example/i</i:loc>"
      "</i:image></url><url><loc><![CDATA[http://a.example/c]]></loc></url><sitemap><loc>http://"
      "a.example/s.xml</loc></sitemap></urlset>");
  EXPECT_THAT(sitemap.pages, ElementsAre("http://a.example/?a&b", "http://a.example/c"));
  EXPECT_THAT(sitemap.sitemaps, ElementsAre("http://a.example/s.xml"));
  EXPECT_THAT(parse_sitemap("Pages\r\nhttp://a.example/\r\n").pages,
              ElementsAre("http://a.example/"));
}

TEST_F(PublicData, EachRealSitemapGivesAddresses) {
  std::size_t files = 0;
  for (const auto& source : list_folder(folder() / "conformance/sitemaps")) {
    for (const auto& path : list_folder(source)) {
      const Sitemap sitemap = parse_sitemap(read_file(path, SIZE_MAX - 1).value_or(""));
      EXPECT_GT(sitemap.pages.size() + sitemap.sitemaps.size(), 0) << path;
      ++files;
    }
  }
  EXPECT_GT(files, 10);
}

}  // namespace
}  // namespace webkind
