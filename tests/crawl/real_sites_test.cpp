#include <fmt/format.h>

#include <future>
#include <sstream>

#include "base/strings.h"
#include "crawl/sitemap.h"
#include "fetch/downloader.h"
#include "store/archive_journal.h"
#include "support/pages.h"
#include "support/server.h"
#include "web/content/links.h"
#include "webkind/webkind.h"

namespace webkind {
namespace {

using namespace std::chrono_literals;

std::string football() {
  return response(200, "<title>Football club</title><p>The striker scored twice in the league.");
}

TEST(Archives, KeepWhatAnotherCrawlHasAppended) {
  const LoopbackServer site([](const std::string& target) {
    return response(200, "<title>Page " + target + "</title><p>Football<a href=/next>x</a>");
  });
  Scratch scratch;
  const auto result =
      scratch.run(fmt::format("crawl() {{ webkind crawl $2 --store $1 --warc all.warc.zst --delay "
                              "0 --no-sitemaps --max-pages $3 --quiet > /dev/null; }}\n"
                              "crawl a.db {0}a 1; crawl b.db {0}b 1; crawl a.db {0}a 2; webkind "
                              "page all.warc.zst --format csv | cut -d, -f1",
                              site.url()));
  EXPECT_EQ(result.out, fmt::format("input\n{0}a\n{0}b\n{0}next\n", site.url()));
  constexpr char checksum_flag = 4;
  EXPECT_NE(contents_of(scratch / "all.warc.zst").at(4) & checksum_flag, 0);
}

TEST(Archives, GetWhatAKilledRunCommittedExactlyOnce) {
  for (const auto& [found, expected] :
       std::map<std::string, std::string>{{"", "[one][two]"},
                                          {"[one][t", "[one][two]"},
                                          {"[one][two]", "[one][two]"},
                                          {"[one][other]", "[one][other][two]"}}) {
    Scratch scratch;
    Store store(scratch / "s.db", true);
    {
      ArchiveJournal killed(store, scratch / "a");
      killed.add("[one]");
      killed.add("[two]");
      killed.write_ahead();
      EXPECT_THAT(error_of([&] { const ArchiveJournal second(store, scratch / "a"); }),
                  HasSubstr("another run"));
    }
    scratch.write("a", found);
    ArchiveJournal resumed(store, scratch / "a");
    resumed.write_ahead();
    resumed.append();
    EXPECT_EQ(contents_of(scratch / "a"), expected);
  }
}

TEST(Stores, OpenInAReadOnlyFolder) {
  const LoopbackServer site({{"/", football()}});
  Scratch scratch;
  const auto result = scratch.run(fmt::format(
      "mkdir 'r?o'; webkind crawl {} --store 'r?o/s.db' --delay 0 > /dev/null; chmod -R a-w 'r?o'\n"
      "[ $UID = 0 ] && as='setpriv --bounding-set=-dac_override'\n"
      "$as webkind page 'r?o/s.db'; ls 'r?o'; chmod -R u+w 'r?o'",
      site.url()));
  EXPECT_THAT(result.out, testing::ContainsRegex("Sports.*\ns.db\n$")) << result.err;
}

TEST(Fetching, FollowsRefreshesAndFramesUnderTheGuardsOfRedirects) {
  const LoopbackServer site(
      {{"/robots.txt", response(200, "User-agent: *\nDisallow: /private", "")},
       {"/refresh", response(200, "<meta http-equiv=Refresh content=\"0;URL='/frames'\">")},
       {"/frames",
        response(200, "<frameset><frame src=menu><frame src=main><frame src=private></frameset>")},
       {"/forbidden", response(200, "<meta http-equiv=refresh content='1; /private'>")},
       {"/menu", response(200, "<a href=main>Home</a>")},
       {"/main", football()}});
  const auto records = PageClassifier().classify(
      {{.url = site.url("/refresh")}, {.url = site.url("/forbidden")}}, Fetcher({.delay = 0}));
  EXPECT_EQ(records.at(0).predictions.at(0).label, "Sports");
  EXPECT_EQ(records.at(1).reason, "robots");
  EXPECT_THAT(site.pages(), Not(testing::Contains("/private")));
}

TEST(Fetching, AHostThatHangsHoldsUpNeitherTheOthersOfASortedListNorTheStore) {
  std::promise<void> release;
  const LoopbackServer hanging(
      [gate = release.get_future().share()](const std::string&) {
        gate.wait_for(60s);
        return football();
      },
      "127.0.2.1");
  const LoopbackServer quick([](const std::string&) { return football(); }, "127.0.2.2");
  std::string list;
  for (const LoopbackServer* site : {&hanging, &quick}) {
    for (int page = 0; page < 200; ++page) list += site->url(fmt::format("/{}\n", page));
  }
  Scratch scratch;
  scratch.write("list", list);
  Store store(scratch / "s.db", true);
  auto run = std::async([&] {
    return scratch.run(
        "webkind page --input list --fetch --delay 0 --store s.db --format csv | cut -d, -f1");
  });
  const auto stored = [&] {
    return Store::Lock(store)->number("SELECT count(DISTINCT page) FROM predictions");
  };
  for (int wait = 0; wait < 1000 && stored() < 200; ++wait) std::this_thread::sleep_for(20ms);
  EXPECT_EQ(stored(), 200);
  release.set_value();
  EXPECT_EQ(run.get().out, "input\n" + list);
}

TEST(Fetching, AnImageThatHangsHoldsUpNeitherOtherHostsNorTheEndOfACrawl) {
  std::promise<void> asked;
  std::promise<void> release;
  const LoopbackServer gallery(
      [&, gate = release.get_future().share()](const std::string& target) {
        if (target == "/") return response(200, "<img src=a.png width=400 height=300>");
        if (target == "/a.png") {
          asked.set_value();
          gate.wait_for(60s);
        }
        return std::string();
      },
      "127.0.2.1");
  const LoopbackServer quick(
      [gate = asked.get_future().share()](const std::string& target) {
        gate.wait_for(60s);
        return response(200, "<p>Football<a href=/next>" + target + "</a>");
      },
      "127.0.2.2");
  Scratch scratch;
  std::size_t committed = 0;
  CrawlOptions options{.store = scratch / "s.db", .sitemaps = false, .fetching = {.delay = 0}};
  options.on_progress = [&](const CrawlProgress& progress) { committed = progress.pages; };
  options.should_stop = [&] { return committed == 2; };
  std::ostringstream out;
  const CrawlProgress end = crawl({gallery.url(), quick.url()}, options, out, {}, {.threads = 1});
  release.set_value();
  EXPECT_TRUE(end.was_interrupted);
  EXPECT_EQ(end.waiting, 1);
  EXPECT_THAT(split(out.str(), "\n"), ElementsAre(HasSubstr(quick.url()), HasSubstr("/next")));
}

TEST(Fetching, AFailureOnTheDownloadersThreadReachesItsCallers) {
  const LoopbackServer site({{"/", redirect_to("/b")}});
  Downloader downloader({.delay = 0});
  Request request = Request::of_user(site.url()).value_or(Request());
  request.is_in_scope = [](const Url&) -> bool { throw Error("broken"); };
  for (int call = 0; call < 2; ++call)
    EXPECT_EQ(error_of([&] { downloader.fetch(request).get(); }), "broken");
}

TEST(Fetching, TrustsTheAuthoritiesThatTheUserNamesForSitesAndProxies) {
  Scratch scratch;
  if (scratch.run("command -v openssl").exit_code != 0) GTEST_SKIP() << "openssl is not installed";
  const auto result = scratch.run(R"(
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out ca.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1 2> /dev/null
: > log; openssl s_server -accept 127.0.0.1:0 -cert ca.pem -key key -www >> log 2>&1 & trap 'kill $!' EXIT
until at=$(grep -o '127.0.0.1:[0-9]*' log); do sleep 0.02; done
fails() { webkind page --delay 0 --retries 0 "$@" 2> /dev/null | grep -c unreachable; }
fails https://$at/; SSL_CERT_FILE=ca.pem fails https://$at/; CURL_CA_BUNDLE=ca.pem fails https://$at/
fails --proxy https://$at http://127.0.0.1:9/; SSL_CERT_FILE=ca.pem fails --proxy https://$at http://127.0.0.1:9/)");
  EXPECT_EQ(result.out, "1\n0\n0\n1\n0\n") << result.err;
}

TEST(Robots, TagsAndTokensAddressOneRobot) {
  EXPECT_FALSE(forbids_following("otherbot: noindex, nofollow", "webkind"));
  EXPECT_TRUE(forbids_following("otherbot: noindex, Bot2: nofollow", "bot2"));
  EXPECT_TRUE(forbids_following("max-snippet: 5, unavailable_after: 25 Jun 2010 15:00:00 PST, none",
                                "webkind"));
  EXPECT_EQ(HttpResponse{"HTTP/1.1 200 OK\r\nX-Robots-Tag: a\r\nx-robots-tag: b\r\n\r\n"}
                .fields("X-Robots-Tag")
                .size(),
            2);
  EXPECT_TRUE(links_of(html_in("<meta name=Bot2 content=nofollow><a href=/a>a</a>"),
                       url_from("http://a.example/"), "bot2")
                  .links.at(0)
                  .is_nofollow);
  const char* rules = "User-agent: bot2/1.0\nDisallow: /\n";
  EXPECT_NE(Robots(rules, product_token_of("Bot2/3 (a)")).forbidding("/a"), nullptr);
  EXPECT_EQ(Robots(rules, "bot").forbidding("/a"), nullptr);
}

TEST(Sitemaps, AreReadFromAnotherHostAndPastThePagesLimitOfBytes) {
  EXPECT_THAT(parse_sitemap("<urlset><url><loc>http://a.example/?a&b=1&amp;c</loc></"
                            "url><url><loc><![CDATA[http://a.example/?d&e]]></loc></url></urlset>")
                  .pages,
              ElementsAre("http://a.example/?a&b=1&c", "http://a.example/?d&e"));
  std::string hidden;
  const LoopbackServer other(
      [&](const std::string&) { return response(200, std::string(5000, '\n') + hidden, ""); },
      "127.0.2.3");
  const LoopbackServer site(
      {{"/robots.txt", response(200, "Sitemap: " + other.url("/map"), "")}, {"/", football()}});
  hidden = site.url("/hidden?z=1&a=2");
  Scratch().run(fmt::format(
      "webkind crawl {} --store s.db --delay 0 --max-bytes 1000 --allow-private", site.url()));
  EXPECT_THAT(site.pages(), ElementsAre("/", "/hidden?z=1&a=2"));
}

TEST(RecordReader, GivesTheRecordsBeforeAFault) {
  EXPECT_TRUE(RecordReader().next().empty());
  RecordReader reader =
      UrlClassifier().read({.arguments = {"a.example"}, .files = {"missing.csv"}});
  EXPECT_EQ(reader.next().size(), 1);
  EXPECT_THAT(error_of([&] { reader.next(); }), HasSubstr("missing.csv"));
}

}  // namespace
}  // namespace webkind
