#include <fmt/format.h>

#include <atomic>
#include <deque>
#include <future>
#include <set>
#include <sstream>

#include "base/strings.h"
#include "crawl/traps.h"
#include "formats/streams/decompressors.h"
#include "store/store_claim.h"
#include "support/server.h"
#include "webkind/webkind.h"

namespace webkind {
namespace {

using testing::Pair;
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
    progress = crawl({seed}, options, out);
    return out.str();
  }

  std::int64_t number(const char* sql) {
    return Database(scratch / "s.db", false).number(sql).value_or(-1);
  }

  Scratch scratch;
  CrawlProgress progress;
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

TEST_F(Crawling, HuntsForTheSearchFormsOfASubjectByItsName) {
  const LoopbackServer server(
      {{"/", page_with("home", {"/about", "/find-wine", "/find-football"})},
       {"/find-wine", response(200, "<form>Grape <input>Vintage <input><button>Search</button>")},
       {"/find-football",
        response(200, "<form>Team <input>League <input>Season <input><button>Search</button>")}});
  // text-topics has the label Sports too.
  scratch.write("mine.txt", "Wine\nSports\n");
  const auto run = scratch.run(
      "webkind crawl --store s.db --delay 0 --find-forms --labels mine.txt "
      "--focus Sports " +
      server.url());
  EXPECT_EQ(server.pages().at(1), "/find-football");
  EXPECT_THAT(split(run.out, "\n"), ElementsAre(HasSubstr(R"("mine":{"label":"Sports")")));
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
  EXPECT_EQ(server.pages().size(), 1 + 102 + 3 + 1);
  EXPECT_THAT(progress.left_out, ElementsAre(Pair("trap", 2)));
  EXPECT_EQ(number("SELECT count(*) FROM pages WHERE reason = 'duplicate' AND url LIKE '%/copy'"),
            1);
}

/// Spells a number in letters, so that it makes a page new.
std::string word_for(int number) {
  std::string word = std::to_string(number);
  for (char& c : word) c = static_cast<char>(c - '0' + 'k');
  return word;
}

TEST_F(Crawling, GoesOnForAsLongAsPagesAreNew) {
  const LoopbackServer server([](const std::string& target) {
    if (!contains(target, "=")) return std::string();
    const int number = std::stoi(target.substr(target.find('=') + 1));
    const std::string path = target.substr(0, target.find('='));
    return page_with(path == "/2024?page" ? word_for(number) : "figures",
                     {fmt::format("{}={}", path, std::min(number + 1, 120))});
  });
  for (const char* listing : {"/2024?page=", "/figures?page="}) {
    crawl_from(server.url(listing) + "1");
    EXPECT_EQ(server.pages().back(), listing + std::string("120"));
    EXPECT_THAT(progress.left_out, ElementsAre());
  }
}

TEST_F(Crawling, EndsWhereEveryLinkHasANewSessionKey) {
  for (const std::string key :
       {"?session_id=0123456789ab", "?session_id=", "?visit=0123456789ab", "?s=ab-cd-ef-"}) {
    int visits = 0;
    const LoopbackServer server([&](const std::string& target) {
      std::string html = "<p>About " + target.substr(0, target.find('?'));
      for (const char* path : {"/a", "/b", "/c"})
        html += fmt::format("<a href='{}{}{}'>more</a>", path, key, ++visits);
      return response(200, html);
    });
    crawl_from(server.url(), {.max_pages = 100, .sitemaps = false});
    EXPECT_EQ(server.pages().size(), key == "?session_id=0123456789ab" ? 4 : 31) << key;
    std::filesystem::remove(scratch / "s.db");
  }
}

TEST(Traps, FiltersThatMultiplyHaveABudgetUnlessTheirPagesAreNew) {
  TrapDetector traps;
  const auto link = [](int number) {
    return url_from(fmt::format("http://a.example/shop?size=m&colour={}", word_for(number)));
  };
  int allowed = 0;
  while (allowed < 5000 && traps.allows(link(allowed), 1)) ++allowed;
  EXPECT_EQ(allowed, 2000);
  EXPECT_TRUE(traps.allows(link(allowed), 0));
  const auto judge = [&](int number, const std::string& product) {
    const std::vector<Component> page{{.text = "Shirts in " + word_for(number)}, {.text = product}};
    return traps.judge(PageSignature::of(link(number), page, {}));
  };
  EXPECT_EQ(judge(1, "Linen, 2 left"), Freshness::fresh);
  EXPECT_EQ(judge(2, "Linen, 1 left"), Freshness::stale);
  EXPECT_EQ(judge(3, "Silk"), Freshness::fresh);
}

TEST_F(Crawling, TakesPagesThatLookLikeSessionsOrFilesAndCountsWhatItLeavesOut) {
  const Strings pages{"/", "/talk?session_id=7", "/talk?session=opening-keynote", "/wiki/Node.js",
                      "/wiki/File:Map.png"};
  const LoopbackServer server([&](const std::string& target) {
    Strings links = pages;
    links.insert(links.end(), {"/map.png", "/a.pdf", "http://a.example/", "mailto:a@a.example",
                               "/no' rel='nofollow", "/' rel='nofollow"});
    if (target != "/") links.emplace_back("/deep");
    return page_with(target, links);
  });
  const auto result =
      scratch.run("webkind crawl --store s.db --delay 0 --depth 1 --no-sitemaps " + server.url());
  EXPECT_EQ(server.pages(), pages);
  EXPECT_THAT(result.err, HasSubstr("5 pages, 0 waiting, 0 failed, 6 links left out (2 file, 1 "
                                    "nofollow, 1 not_http, 1 out_of_scope, 1 too_deep), "));
}

TEST_F(Crawling, KeepsAStoredPageThroughAFailureUnlessItIsGone) {
  std::atomic<int> status = 200;
  const LoopbackServer server([&](const std::string& target) {
    return target == "/" ? response(status, "<p>The football club won the league") : "";
  });
  scratch.run("webkind page --store s.db --delay 0 " + server.url());
  for (const int failure : {503, 407, 404}) {
    status = failure;
    EXPECT_THAT(crawl_from(server.url(), {.fetching = {.retries = 0}}), HasSubstr("http_error"));
    EXPECT_EQ(number("SELECT count(*) FROM pages JOIN bodies ON page = number"),
              failure == 404 ? 0 : 1);
  }
}

TEST_F(Crawling, AsksAgainForWhatItsFlagsRefusedOnlyOnceTheyChange) {
  const LoopbackServer other({{"/", page_with("other", {})}}, "127.0.0.2");
  const LoopbackServer server({{"/robots.txt", response(200, "User-agent: webkind\nDisallow: /no")},
                               {"/", page_with("home", {"/big", "/no", "/away"})},
                               {"/big", page_with(std::string(2000, 'a'), {})},
                               {"/no", page_with("no", {})},
                               {"/away", redirect_to(other.url())}});
  CrawlOptions options{.sitemaps = false, .fetching = {.max_bytes = 1000, .allow_private = true}};
  const auto failures = [&] {
    crawl_from(server.url(), options);
    return number("SELECT count(*) FROM pages WHERE status = 'error'");
  };
  EXPECT_EQ(failures(), 3);
  EXPECT_EQ(crawl_from(server.url(), options), "");
  options.fetching.max_bytes = 10000;
  EXPECT_EQ(failures(), 2);
  options.fetching.user_agent = "other";
  EXPECT_EQ(failures(), 1);
  options.scope = {"any"};
  EXPECT_EQ(failures(), 0);

  const std::string page = "webkind page --store t.db --delay 0 " + server.url("/big");
  EXPECT_THAT(scratch.run(page + " --max-bytes 1000").out, HasSubstr("too_large"));
  EXPECT_THAT(scratch.run(page).out,
              testing::AllOf(HasSubstr("\"status\""), Not(HasSubstr("too_large"))));
}

TEST_F(Crawling, APauseThatAHostAsksForOutlastsTheRun) {
  for (const std::string pause : {"3600", "Fri, 31 Dec 2100 00:00:00 GMT"}) {
    const LoopbackServer server({{"/", response(429, "", "Retry-After: " + pause + "\r\n")}});
    scratch.run("rm -f s.db; webkind page --store s.db --delay 0 " + server.url());
    EXPECT_THAT(scratch.run("webkind page --store s.db --delay 0 " + server.url("/b")).out,
                HasSubstr("the host has asked for a pause until 2"));
    crawl_from(server.url());
    EXPECT_EQ(server.hits().size(), 2);
  }
  Database(scratch / "s.db", true).run("UPDATE pauses SET until = until - 8 * 24 * 3600");
  const LoopbackServer server(tree());
  crawl_from(server.url());
  EXPECT_EQ(server.pages().size(), tree().size());
}

TEST_F(Crawling, OnlyOneRunFetchesIntoAStore) {
  const LoopbackServer server(tree());
  {
    const StoreClaim first(scratch / "s.db", {}, "");
    for (const char* verb : {"crawl", "page"}) {
      EXPECT_THAT(
          scratch
              .run(fmt::format("ln -sf s.db t.db; webkind {} --store t.db {}", verb, server.url()))
              .err,
          HasSubstr("t.db: another run is fetching into it"));
    }
    EXPECT_EQ(scratch.run("webkind page s.db").exit_code, 0);
    EXPECT_TRUE(server.hits().empty());
  }
  EXPECT_FALSE(exists(scratch / "s.db-lock"));
}

TEST_F(Crawling, ResumesInAStoreOfVersion1) {
  const LoopbackServer server(tree());
  scratch.write("s.db", contents_of(fixture("store-1.db")));
  const std::int64_t before = number("SELECT count(*) FROM bodies");
  Database(scratch / "s.db", true).run("UPDATE frontier SET state = 'done'");
  crawl_from(server.url());
  EXPECT_EQ(number("SELECT count(*) FROM bodies"), before + 5);
}

TEST_F(Crawling, NoPasswordReachesTheStoreTheArchiveOrTheOutput) {
  std::promise<std::string> own_address;
  const LoopbackServer server([own = own_address.get_future().share()](const std::string& target) {
    const std::string& secret = own.get();
    if (target == "/robots.txt") return response(200, "Sitemap: " + secret + "/map");
    if (target == "/a.png") return response(200, "GIF89a", "");
    if (target == "/moved") return redirect_to(secret + "/there?from=" + secret);
    if (target == "/map") return response(200, compress(Compression::gzip, secret + "/listed"));
    const std::string html = fmt::format(
        "<p>Football {1}<a href='{0}/moved'>{0}</a><a href='/go?to={0}'>go</a><img "
        "src='{0}/a.png' alt=Goal><form action='{0}/s'><input name=q></form>",
        secret, target.size());
    return response(200, compress(Compression::gzip, html), "Link: <" + secret + ">\r\n");
  });
  const std::string secret = "http://anna:hunter2@" + server.url("").substr(7);
  own_address.set_value(secret);
  const auto result = scratch.run(fmt::format(
      "exec 2>&1; webkind crawl '{0}/?x={0}' --store s.db --warc a.warc --delay 0; webkind page "
      "{0}/a --store s.db --delay 0; webkind crawl {0}x --store s.db; webkind page --proxy {0} "
      "ftp://anna:hunter2@a.example; for verb in url text image; do webkind $verb {0}; done",
      secret));
  EXPECT_THAT(server.pages(), testing::IsSupersetOf(Strings{"/?x=" + secret, "/listed", "/a"}));
  for (const std::string& text :
       {result.out, contents_of(scratch / "s.db"), contents_of(scratch / "a.warc")}) {
    EXPECT_TRUE(contains(text, server.url()));
    EXPECT_FALSE(contains(text, "hunter2")) << text.substr(text.find("hunter2") - 40, 80);
  }
}

TEST_F(Crawling, WhatOnlyTheArchiveMayHoldLeavesNoTraceInTheStore) {
  // Records of many sizes lie both within SQLite's pages and in their overflow.
  const LoopbackServer server([](const std::string& target) {
    if (contains(target, ".")) return response(404, "");
    std::string html = "<p>Football " + target + "<a href='ftp://bob:hunter2@a.example/'>files</a>";
    for (std::size_t link = 0; link < 12; ++link)
      html += fmt::format("<a href=/{}>next</a>", std::string(link + 1, 'a'));
    html += "<!--" + std::string(200 * target.size() * target.size(), 'x') + "-->";
    return response(200, html, "Content-Type: text/html\r\nSet-Cookie: id=s3cret\r\n");
  });
  scratch.run("webkind crawl " + server.url() + " --store s.db --warc a.warc --delay 0");
  EXPECT_EQ(server.pages().size(), 13);
  for (const char* secret : {"hunter2", "s3cret"}) {
    EXPECT_TRUE(contains(contents_of(scratch / "a.warc"), secret));
    EXPECT_EQ(scratch.run(fmt::format("cat s.db* | grep -ac {}", secret)).out, "0\n");
  }
}

TEST_F(Crawling, TheArchiveSaysWhichResponsesWereCutShort) {
  const LoopbackServer server(
      {{"/", page_with("home", {"/long", "/json", "/short", "/broken"})},
       {"/long", response(404, std::string(600000, 'a'))},
       {"/json", response(404, std::string(600000, 'a'), "Content-Type: application/json\r\n")},
       {"/short", response(404, "{}", "Content-Type: application/json\r\n")},
       {"/broken", "HTTP/1.1 404 X\r\nContent-Length: 99\r\n\r\n<p>"}});
  crawl_from(server.url(), {.sitemaps = false,
                            .warc = scratch / "a.warc",
                            .fetching = {.retries = 0, .max_bytes = 300000}});
  EXPECT_EQ(
      scratch.run("grep -aE '^WARC-T(arget|runc)' a.warc | sed 's|.*[ /]||' | tr -s '\\r\\n' ' '")
          .out,
      " long length json unspecified short broken disconnect ");
}

TEST_F(Crawling, APageThatWasCutOffSaysSoFromTheStoreAndTheArchiveToo) {
  std::string html;
  for (int loaf = 0; loaf < 300; ++loaf)
    html += fmt::format("<p>A truncated loaf of {} g", loaf * 7919);
  const std::string whole = compress(Compression::gzip, html);
  const LoopbackServer server({{"/cut", response(200, whole.substr(0, whole.size() / 2))},
                               {"/whole", response(200, whole)}});
  for (const char* verb : {"crawl --no-sitemaps --warc a.warc", "page", "forms"}) {
    const auto result = scratch.run(fmt::format(
        "rm -f s.db; webkind {} --store s.db --delay 0 {} {} > /dev/null; for from in s.db a.warc; "
        "do webkind page $from | grep 'warnings.:..truncated' | cut -d'\"' -f4; done",
        verb, server.url("/cut"), server.url("/whole")));
    EXPECT_THAT(split(result.out, "\n"), ElementsAre(server.url("/cut"), server.url("/cut")))
        << verb;
  }
  EXPECT_THAT(scratch.run("webkind page --delay 0 " + server.url("/cut")).out,
              HasSubstr(R"("warnings":["truncated"])"));
}

TEST_F(Crawling, KeepsOneOfTheEqualPagesThatArriveTogether) {
  std::deque<LoopbackServer> mirrors;
  std::string command = "webkind crawl --store s.db --delay 0 --no-sitemaps --threads 4";
  for (int host = 1; host <= 8; ++host)
    command += ' ' + mirrors.emplace_back(tree(), fmt::format("127.0.3.{}", host)).url("/a1");
  scratch.run(command);
  EXPECT_EQ(number("SELECT count(*) FROM bodies"), 1);
  EXPECT_EQ(number("SELECT count(*) FROM pages WHERE reason = 'duplicate'"), 7);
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
