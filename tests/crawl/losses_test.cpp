#include <fmt/format.h>

#include <atomic>

#include "formats/streams/decompressors.h"
#include "support/server.h"

namespace webkind {
namespace {

/// A site that can be made to misbehave between two runs.
class AilingSite : public testing::Test {
 protected:
  CommandResult crawl(const std::string& flags = "") {
    return scratch.run("webkind crawl " + site.url() + " --store s.db --delay 0 --retries 0 " +
                       flags);
  }

  [[nodiscard]] std::string sitemap() const {
    std::string lines;
    for (int i = 0; i < 40; ++i) lines += site.url(fmt::format("/{:x}\n", (i + 1) * 2654435761U));
    const std::string packed = compress(Compression::gzip, lines);
    return response(200, packed.substr(0, packed.size() / (cuts_sitemap ? 2 : 1)),
                    "Content-Encoding: gzip\r\n");
  }

  Scratch scratch;
  std::atomic<bool> is_walled = false;
  std::atomic<bool> cuts_sitemap = false;
  LoopbackServer site{[this](const std::string& target) -> std::string {
    if (target == "/robots.txt" || target == "/gone") return "";
    if (target == "/sitemap.xml") return sitemap();
    if (target == "/moved") return redirect_to("/gone");
    return response(
        200,
        is_walled
            ? "<title>Just a moment...</title><p>Checking your browser before accessing the site."
            : "<title>Football</title><p>The striker scored twice in match " + target);
  }};
};

TEST_F(AilingSite, ABotWallReplacesNeitherAStoredPageNorEarlierResults) {
  const std::string fetch = "webkind page " + site.url() + " --delay 0 ";
  ASSERT_EQ(scratch.run(fetch + "--store s.db --output r.csv").exit_code, 0);
  is_walled = true;
  EXPECT_THAT(crawl("--no-sitemaps").out, HasSubstr("bot_wall"));
  EXPECT_THAT(scratch.run("webkind page s.db").out, HasSubstr("Sports"));
  EXPECT_EQ(scratch.run(fetch + "--output r.csv").exit_code, 1);
  EXPECT_THAT(contents_of(scratch / "r.csv"), HasSubstr("Sports"));
}

TEST_F(AilingSite, AStoredBotWallIsAskedForAgain) {
  const std::string fetch = "webkind page " + site.url() + " --delay 0 --store s.db";
  is_walled = true;
  EXPECT_THAT(scratch.run(fetch).out, HasSubstr("bot_wall"));
  is_walled = false;
  EXPECT_THAT(scratch.run(fetch).out, HasSubstr("Sports"));
}

TEST_F(AilingSite, ASitemapThatBrokeOffCountsAsFailedAndIsReadAgain) {
  cuts_sitemap = true;
  EXPECT_THAT(crawl().err, HasSubstr(" 1 failed"));
  cuts_sitemap = false;
  EXPECT_THAT(crawl().err, HasSubstr(" 0 failed"));
  EXPECT_THAT(site.pages(), testing::Contains(fmt::format("/{:x}", 40 * 2654435761U)));
}

TEST_F(AilingSite, AnArchiveIsAppendedToNoOtherFile) {
  scratch.write("sites.csv", "url\n");
  EXPECT_EQ(crawl("--warc sites.csv").exit_code, 2);
  EXPECT_EQ(contents_of(scratch / "sites.csv"), "url\n");
}

TEST_F(AilingSite, AFailureNamesTheRedirectOrProxyThatItCameFrom) {
  EXPECT_THAT(scratch.run("webkind page --delay 0 " + site.url("/moved")).out,
              HasSubstr("404 after a redirect or refresh to " + site.url("/gone")));
  const std::string closed = LoopbackServer(std::map<std::string, std::string>()).url("");
  EXPECT_THAT(crawl("--proxy " + closed).out, HasSubstr("Could not connect to the proxy"));
  for (const std::string proxy : {"htp://127.0.0.1:3128", "127.0.0.1:99999"})
    EXPECT_EQ(crawl("--proxy " + proxy).exit_code, 2) << proxy;
}

}  // namespace
}  // namespace webkind
