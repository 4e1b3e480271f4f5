#include <fmt/format.h>

#include <set>
#include <sstream>

#include "base/strings.h"
#include "store/store.h"
#include "support/server.h"
#include "webkind/webkind.h"

namespace webkind {
namespace {

using testing::UnorderedElementsAre;

std::string page_with(const std::string& title, const Strings& links) {
  std::string html = "<title>" + title + "</title><p>A page of the club about " + title;
  for (const std::string& link : links) html += fmt::format("<a href='{0}'>{0}</a> ", link);
  return response(200, html);
}

const std::map<std::string, std::string>& tree() {
  static const std::map<std::string, std::string> pages{{"/", page_with("home", {"/a", "/b"})},
                                                        {"/a", page_with("a", {"/a1", "/"})},
                                                        {"/b", page_with("b", {"/b1"})},
                                                        {"/a1", page_with("a1", {})},
                                                        {"/b1", page_with("b1", {})}};
  return pages;
}

class Crawling : public testing::Test {
 protected:
  std::string crawl_from(const std::string& seed, CrawlOptions options = {}) {
    options.store = scratch / "s.db";
    options.fetching.delay = 0;
    std::ostringstream out;
    crawl({seed}, options, out);
    return out.str();
  }

  std::int64_t number(const char* sql) {
    return Database(scratch / "s.db", false).number(sql).value_or(-1);
  }

  Scratch scratch;
};

TEST_F(Crawling, GoesBreadthFirstAndResumesPastItsLimits) {
  const LoopbackServer server(tree());
  crawl_from(server.url(), {.max_pages = 2});
  EXPECT_THAT(server.pages(), ElementsAre("/", "/a"));
  crawl_from(server.url(), {.depth = 1});
  EXPECT_THAT(server.pages(), ElementsAre("/", "/a", "/b"));
  crawl_from(server.url());
  EXPECT_EQ(crawl_from(server.url()), "");
  EXPECT_THAT(server.pages(), ElementsAre("/", "/a", "/b", "/a1", "/b1"));
}

TEST_F(Crawling, GoesDepthFirst) {
  const LoopbackServer server(tree());
  crawl_from(server.url(), {.order = CrawlOrder::depth_first});
  EXPECT_THAT(server.pages(), ElementsAre("/", "/a", "/a1", "/b", "/b1"));
}

TEST_F(Crawling, TakesFirstTheLinksThatPromiseTheFocus) {
  const LoopbackServer server(
      {{"/", page_with("home", {"/mortgage-rates", "/soup-recipes", "/football-league"})}});
  crawl_from(server.url(), {.focus = "Sports", .max_pages = 2});
  EXPECT_THAT(server.pages(), ElementsAre("/", "/football-league"));
  EXPECT_THROW(crawl_from(server.url(), {.focus = "Sport"}), UsageError);
}

TEST_F(Crawling, HuntsForTheSearchFormsOfOneDomain) {
  const std::string flights = contents_of(example("flight-search.html"));
  const LoopbackServer server(
      {{"/",
        page_with("home", {"/about", "/search-books", "/search-flights", "/search-flights/again"})},
       {"/search-flights", response(200, flights)},
       {"/search-flights/again", response(200, flights + "<p>Again")}});
  const std::string out = crawl_from(server.url(), {.focus = "form-domain:Airfares"});
  EXPECT_THAT(server.pages().at(1), HasSubstr("flights"));
  EXPECT_EQ(server.pages().back(), "/about");
  EXPECT_THAT(split(out, "\n"), ElementsAre(HasSubstr(R"("form-domain":{"label":"Airfares")")));
}

TEST_F(Crawling, StaysInScopeAndOffPrivateHostsThatWereNotNamed) {
  const LoopbackServer other({{"/", page_with("other", {})}}, "127.0.0.2");
  const LoopbackServer server(
      {{"/", page_with("home", {other.url(), "/away"})}, {"/away", redirect_to(other.url())}});
  EXPECT_THAT(crawl_from(server.url()), HasSubstr("out_of_scope"));
  std::filesystem::remove(scratch / "s.db");
  EXPECT_THAT(crawl_from(server.url(), {.scope = {"any"}}), HasSubstr("private_address"));
  EXPECT_TRUE(other.hits().empty());
  crawl_from(server.url(), {.scope = {"any"}, .fetching = {.allow_private = true}});
  EXPECT_THAT(other.pages(), testing::Contains("/"));
}

TEST_F(Crawling, ObeysRobotsAndNofollowAndReadsSitemaps) {
  std::string origin;
  const LoopbackServer server([&](const std::string& target) -> std::string {
    if (target == "/robots.txt")
      return response(200, "User-agent: webkind\nDisallow: /secret\nSitemap: /index.xml");
    if (target == "/index.xml")
      return response(
          200, "<sitemapindex><sitemap><loc>" + origin + "/map.txt</loc></sitemap></sitemapindex>");
    if (target == "/map.txt")
      return response(200, origin + "/orphan\n", "Content-Type: text/plain\r\n");
    if (target == "/orphan")
      return response(200, "<a href=/hidden>x</a>",
                      "Content-Type: text/html\r\nX-Robots-Tag: nofollow\r\n");
    return page_with("home", {"/secret", "/photo.JPG", "/?utm_source=x"});
  });
  origin = server.url("");
  EXPECT_THAT(crawl_from(server.url()), HasSubstr("line 2 of robots.txt forbids it"));
  EXPECT_THAT(server.pages(), UnorderedElementsAre("/", "/index.xml", "/map.txt", "/orphan"));
}

TEST_F(Crawling, EndsInSpiteOfTrapsAndKeepsADuplicateOnce) {
  const LoopbackServer server([](const std::string& target) {
    if (target.starts_with("/calendar"))
      return page_with(target,
                       {fmt::format("/calendar?month={}", std::stoi(target.substr(16)) + 1)});
    if (target.starts_with("/loop")) return page_with(target, {"loop/"});
    return target.ends_with("txt") || target.ends_with("xml")
               ? ""
               : page_with("home", {"/calendar?month=0", "/loop/", "/copy"});
  });
  crawl_from(server.url());
  EXPECT_EQ(server.pages().size(), 1 + 101 + 3 + 1);
  EXPECT_EQ(number("SELECT count(*) FROM pages WHERE reason = 'duplicate' AND url LIKE '%/copy'"),
            1);
}

TEST_F(Crawling, KeepsComponentsFormsAndPredictionsAndClassifiesThemAgainWithoutFetching) {
  const LoopbackServer server(
      {{"/", response(200, "<meta name=keywords content=air><b>Fly</b>" +
                               contents_of(example("flight-search.html")))}});
  crawl_from(server.url());
  EXPECT_EQ(number("PRAGMA user_version"), 1);
  EXPECT_EQ(number("SELECT count(*) FROM components WHERE (text = 'Fly' AND weight = 1.5) OR (type "
                   "= 'keywords' AND text = 'air')"),
            2);
  EXPECT_EQ(number("SELECT count(*) FROM forms JOIN predictions USING (page, form_index) WHERE "
                   "label = 'Airfares'"),
            1);
  EXPECT_THAT(scratch.run("webkind page s.db --model text-news").out,
              HasSubstr(R"("text-news":{"label")"));
  EXPECT_THAT(scratch.run("webkind forms --input s.db").out,
              HasSubstr(R"("source":{"file":"s.db","row":1})"));
  EXPECT_EQ(server.pages().size(), 1);
}

TEST_F(Crawling, LosesNoPrintedPageWhenKilledAndItsArchiveHoldsEachOnce) {
  const LoopbackServer server([](const std::string& target) {
    const int number = target.starts_with("/p") ? std::stoi(target.substr(2)) : -1;
    return number < 0 ? "" : page_with(target, {fmt::format("/p{}", std::min(number + 1, 79))});
  });
  const std::string command = "webkind crawl " + server.url("/p0") +
                              " --store s.db --warc a.warc.gz --delay 0.02 --quiet >> out";
  for (const char* signal : {"KILL", "INT"})
    scratch.run(
        fmt::format("touch out; n=$(wc -l < out); {} & until (( $(wc -l < out) > n )); do sleep "
                    "0.01; done; sleep 0.1; kill -{} $!; wait",
                    command, signal));
  EXPECT_GE(number("SELECT count(*) FROM pages"),
            std::ranges::count(contents_of(scratch / "out"), '\n'));
  EXPECT_EQ(scratch.run(command).exit_code, 0);
  EXPECT_EQ(number("SELECT count(*) FROM pages WHERE status = 'ok'"), 80);
  const CommandResult archived = scratch.run(
      "webkind page a.warc.gz --format csv | cut -d, -f1 | grep /p | sort | uniq -u | wc -l");
  EXPECT_EQ(archived.out, "80\n");
  EXPECT_EQ(archived.err, "");
}

TEST_F(Crawling, RefusesAnotherDatabaseAndALaterStore) {
  Database(scratch / "s.db", true).run_script("CREATE TABLE mine (a)");
  EXPECT_THAT(error_of([&] { Store(scratch / "s.db", true); }),
              HasSubstr("s.db: not a webkind store"));
  {
    const Store made(scratch / "t.db", true);
  }
  Database(scratch / "t.db", true).run_script("PRAGMA user_version = 7");
  EXPECT_THAT(error_of([&] { Store(scratch / "t.db", false); }),
              HasSubstr("version 7, and this webkind reads up to version 1"));
  const auto notes = scratch.write("notes.txt", std::string(500, 'a'));
  EXPECT_THAT(error_of([&] { Store(notes, true); }),
              HasSubstr("notes.txt: file is not a database"));
  EXPECT_EQ(contents_of(notes), std::string(500, 'a'));
}

TEST(Forms, UniqueListsASitesRepeatedFormOnce) {
  Scratch scratch;
  const std::string box = "<form action=/s><input name=q><input type=hidden name=t value=";
  scratch.write("a/1.html", box + "1></form>");
  scratch.write("a/2.html", box + "2></form><form><input type=password></form>");
  scratch.write("b/1.html", box + "1></form>");
  EXPECT_EQ(scratch.run("webkind forms a b --unique --format csv | cut -d, -f1,10").out,
            "input,form_index\na/1.html,0\na/2.html,1\nb/1.html,0\n");
}

}  // namespace
}  // namespace webkind
