#include <atomic>

#include "fetch/downloader.h"
#include "fetch/lookup_judge.h"
#include "fetch/private_address.h"
#include "formats/streams/decompressors.h"
#include "support/server.h"

namespace webkind {
namespace {

using namespace std::chrono_literals;

Download fetch(const std::string& url, FetchOptions options = {.delay = 0}) {
  return Downloader(std::move(options)).fetch(Request::of_user(url).value_or(Request())).get();
}

std::string_view reason_of(const Download& download) {
  return download.fault ? download.fault->reason : "ok";
}

TEST(PrivateAddresses, AreKnownInEveryNotation) {
  for (const char* host : {"127.0.0.1",        "127.1",           "2130706433",
                           "0x7f.1",           "0177.0.0.1",      "0.0.0.0",
                           "10.1.2.3",         "172.31.255.255",  "192.168.0.1",
                           "169.254.0.7",      "100.64.0.1",      "224.0.0.1",
                           "255.255.255.255",  "[::1]",           "[::]",
                           "[fd00::1]",        "[fe80::1]",       "[::ffff:10.0.0.1]",
                           "[64:ff9b::a00:1]", "[2002:c0a8:1::]", "localhost",
                           "a.localhost"}) {
    EXPECT_TRUE(is_private_host(host)) << host;
  }
  for (const char* host : {"172.32.0.1", "100.128.0.1", "203.0.113.5", "[2001:db8::1]",
                           "[::ffff:203.0.113.5]", "localhost.example"})
    EXPECT_FALSE(is_private_host(host)) << host;
}

TEST(Fetching, ARedirectToAPrivateHostNeedsThatHostNamedOrTheFlag) {
  const LoopbackServer inner({{"/", response(200, "secret")}}, "127.0.0.2");
  const LoopbackServer outer(
      {{"/", redirect_to(inner.url())}, {"/robots.txt", redirect_to(inner.url("/robots.txt"))}});
  EXPECT_EQ(reason_of(fetch(outer.url())), "private_address");
  EXPECT_TRUE(inner.hits().empty());
  EXPECT_EQ(fetch(outer.url(), {.delay = 0, .allow_private = true}).response.body, "secret");
}

TEST(Fetching, ALogNamesNoPrivateHostThoughAListDoes) {
  const LoopbackServer server({{"/a", response(200, "<p>Football")}});
  Scratch scratch;
  scratch.write("access.log", "1772442000.101 84 192.0.2.11 TCP_MISS/200 5120 GET " +
                                  server.url("/a") + " - HIER_DIRECT/203.0.113.1 text/html\n");
  scratch.write("list.txt", server.url("/a"));
  const auto records = [&](const std::string& flags) {
    return scratch.run("webkind page --fetch --delay 0 --input " + flags).out;
  };
  EXPECT_THAT(records("access.log"), HasSubstr(R"("reason":"private_address")"));
  EXPECT_TRUE(server.hits().empty());
  for (const char* flags : {"access.log --allow-private", "list.txt"})
    EXPECT_THAT(records(flags), HasSubstr(R"("status":"ok")")) << flags;
}

TEST(Fetching, TheSocketItselfIsGuardedWhateverTheHostIsCalled) {
  const LoopbackServer server({{"/", response(200, "secret")}});
  const auto transport = load_module<CurlModule>()->make_transport({});
  Transfer transfer{.url = server.url(), .most_bytes = 100};
  transport->start(transfer);
  while (transport->wait(100ms).empty()) {
  }
  EXPECT_EQ(transfer.fault.value_or(Fault()).reason, "private_address");
  EXPECT_TRUE(server.hits().empty());
}

TEST(Fetching, AnOpenConnectionToAPrivateAddressServesNoOtherRequest) {
  const LoopbackServer server([](const std::string&) {
    return "HTTP/1.1 200 OK\r\nContent-Length: 0\r\nConnection: keep-alive\r\n\r\n";
  });
  const auto transport = load_module<CurlModule>()->make_transport({});
  for (const bool is_allowed : {true, false}) {
    Transfer transfer{.url = server.url(), .allows_private = is_allowed, .most_bytes = 100};
    transport->start(transfer);
    while (transport->wait(100ms).empty()) {
    }
    EXPECT_EQ(transfer.fault.value_or(Fault()).reason, is_allowed ? "" : "private_address");
  }
  EXPECT_EQ(server.hits().size(), 1);
}

TEST(Fetching, EachFailureHasItsReason) {
  const LoopbackServer server(
      {{"/robots.txt", response(200, "User-agent: *\nDisallow: /no")},
       {"/to-no", redirect_to("/no")},
       {"/loop", redirect_to("/loop")},
       {"/file", redirect_to("file:///a")},
       {"/big", response(200, std::string(3000, 'a'))},
       {"/pdf", response(200, "%PDF", "Content-Type: application/pdf\r\n")}});
  for (const auto& [target, reason] : std::map<std::string, std::string>{{"/no", "robots"},
                                                                         {"/to-no", "robots"},
                                                                         {"/loop", "bad_redirect"},
                                                                         {"/file", "bad_redirect"},
                                                                         {"/big", "too_large"},
                                                                         {"/pdf", "not_html"},
                                                                         {"/gone", "http_error"}}) {
    EXPECT_EQ(reason_of(fetch(server.url(target), {.delay = 0, .max_bytes = 2000})), reason)
        << target;
  }
  EXPECT_THAT(server.pages(), Not(testing::Contains("/no")));
  EXPECT_THAT(server.hits().at(0).head, HasSubstr("User-Agent: webkind/"));
  const LoopbackServer slow([](const std::string&) {
    std::this_thread::sleep_for(300ms);
    return "";
  });
  EXPECT_EQ(reason_of(fetch(slow.url(), {.delay = 0, .timeout = 0.05, .retries = 0})), "timeout");
}

TEST(Fetching, AFailingRobotsTxtForbidsAllForNow) {
  const LoopbackServer server([](const std::string&) { return response(503, ""); });
  const Download download = fetch(server.url(), {.delay = 0, .retries = 0});
  EXPECT_EQ(reason_of(download), "robots");
  EXPECT_TRUE(download.is_passing_failure());
  EXPECT_TRUE(server.pages().empty());
}

TEST(Fetching, TheSizeCapHoldsAfterDecompression) {
  const LoopbackServer server(
      {{"/", response(200, compress(Compression::gzip, std::string(1000000, 'a')),
                      "Content-Encoding: gzip\r\n")}});
  const Download download = fetch(server.url());
  EXPECT_EQ(std::get<Fault>(download.decoded(999999)).reason, "too_large");
  EXPECT_EQ(std::get<PageBytes>(download.decoded(1000000)).bytes.size(), 1000000);
}

TEST(Fetching, WaitsForTheDelayAndForRetryAfter) {
  std::atomic<int> tries = 0;
  const LoopbackServer server([&](const std::string& target) {
    if (target != "/") return std::string();
    return tries++ == 0 ? response(429, "", "Retry-After: 1\r\n") : response(200, "at last");
  });
  EXPECT_EQ(fetch(server.url(), {.delay = 0.2}).response.body, "at last");
  const auto hits = server.hits();
  ASSERT_EQ(hits.size(), 3);
  EXPECT_GE(hits[1].time - hits[0].time, 200ms);
  EXPECT_GE(hits[2].time - hits[1].time, 1s);
}

TEST(Fetching, GoesThroughAProxyOnAPrivateAddressWithItsPassword) {
  const LoopbackServer proxy({{"http://203.0.113.5/", response(200, "by proxy")}});
  Downloader downloader({.delay = 0, .proxy = "http://anna:secret@" + proxy.url("").substr(7)});
  EXPECT_EQ(downloader.fetch({.address = url_from("http://203.0.113.5/")}).get().response.body,
            "by proxy");
  EXPECT_THAT(proxy.hits().back().head, HasSubstr("Proxy-Authorization: Basic YW5uYTpzZWNyZXQ="));
}

TEST(Fetching, AProxyIsNotAskedForANameThatResolvesToAPrivateAddress) {
  const LoopbackServer proxy([](const std::string&) { return response(200, "secret"); });
  const auto transport = load_module<CurlModule>()->make_transport({.proxy = proxy.url("")});
  const auto fetch_from = [&](const char* url, bool allows_private) {
    Transfer transfer{.url = url, .allows_private = allows_private, .most_bytes = 100};
    transport->start(transfer);
    while (transport->wait(100ms).empty()) {
    }
    return transfer.fault ? std::string(transfer.fault->reason) : transfer.response.body;
  };
  // libcurl resolves these without a name server, and the transport takes them as any other.
  for (const char* url : {"http://a.localhost/", "http://a.localhost/b", "https://0x7f.1/"})
    EXPECT_EQ(fetch_from(url, false), "private_address") << url;
  EXPECT_TRUE(proxy.hits().empty());
  EXPECT_EQ(fetch_from("http://a.localhost/", true), "secret");
}

TEST(PrivateAddresses, ASlowLookupGoesToTheProxyOnlyWhileNoNameHasResolved) {
  using enum LookupJudge::Verdict;
  LookupJudge judge;
  EXPECT_EQ(judge.judge("203.0.113.5", LookupResult::public_addresses), send);
  EXPECT_EQ(judge.judge("a.localhost", LookupResult::private_address), refuse);
  EXPECT_EQ(judge.judge("printer.local", LookupResult::timeout), refuse);
  EXPECT_EQ(judge.judge("slow.example", LookupResult::timeout), send);
  EXPECT_EQ(judge.judge("quick.example", LookupResult::public_addresses), send);
  EXPECT_EQ(judge.judge("slow.example", LookupResult::timeout), retry);
  EXPECT_EQ(judge.judge("none.example", LookupResult::no_address), send);
}

TEST(PrivateAddresses, HaveNamesThatThePublicDnsCannotHave) {
  for (const char* host :
       {"intranet", "printer.local", "files.school.internal", "a.home.arpa", "nas.fritz.box"})
    EXPECT_TRUE(is_internal_name(host)) << host;
  for (const char* host : {"a.example", "local.example", "[2001:db8::1]"})
    EXPECT_FALSE(is_internal_name(host)) << host;
}

TEST(Fetching, AProxysRefusalIsAPassingFailureAndTheSitesOwnIsNot) {
  const LoopbackServer proxy(
      {{"http://203.0.113.5/password", response(407, "")},
       {"http://203.0.113.5/blocked", response(403, "")},
       {"http://203.0.113.5/squid", response(404, "", "X-Squid-Error: ERR_ACCESS_DENIED 0\r\n")},
       {"http://203.0.113.6/robots.txt", response(407, "")},
       {"http://203.0.113.6/", response(200, "not to be had without the rules")}});
  const auto is_passing = [&](const char* url) {
    return fetch(url, {.delay = 0, .proxy = proxy.url("")}).is_passing_failure();
  };
  for (const char* url : {"http://203.0.113.5/password", "http://203.0.113.5/blocked",
                          "http://203.0.113.5/squid", "http://203.0.113.6/"})
    EXPECT_TRUE(is_passing(url)) << url;
  EXPECT_FALSE(is_passing("http://203.0.113.5/gone"));
}

TEST(Fetching, FollowsARefreshHeaderBeforeAMetaTagAndThatInItsCharset) {
  const LoopbackServer server(
      {{"/", response(200, "<meta http-equiv=refresh content='0; /wrong'>", "Refresh: 0; a\r\n")},
       {"/a", response(200, "<meta charset=latin1><meta http-equiv=refresh content='0; b?\xE9'>")},
       {"/b?%E9", response(200, "arrived")}});
  EXPECT_EQ(fetch(server.url()).response.body, "arrived");
}

TEST(Fetching, AHostWithoutASchemeFallsBackToHttp) {
  const LoopbackServer server({{"/", response(200, "plain")}});
  EXPECT_EQ(fetch(server.url().substr(std::string("http://").size())).response.body, "plain");
}

TEST(Fetching, ASlowHostHoldsUpNoOtherAndKeepsItsPlace) {
  constexpr std::size_t others = 30;
  const LoopbackServer quick([](const std::string&) { return response(200, "<p>Fresh bread"); });
  const LoopbackServer slow(
      [&](const std::string&) {
        for (int i = 0; i < 1000 && quick.pages().size() < others; ++i)
          std::this_thread::sleep_for(10ms);
        return response(quick.pages().size() == others ? 200 : 404, "<p>Loans and savings");
      },
      "127.0.0.2");
  std::string sites = slow.url() + '\n';
  for (std::size_t i = 0; i < others; ++i) sites += quick.url('/' + std::to_string(i)) + '\n';
  Scratch scratch;
  scratch.write("sites.txt", sites);
  const std::string out =
      scratch.run("webkind page --input sites.txt --fetch --delay 0 --connections 2 --threads 1")
          .out;
  EXPECT_THAT(out.substr(0, out.find('\n')), HasSubstr(slow.url()));
  EXPECT_THAT(out, Not(HasSubstr("error")));
  EXPECT_EQ(std::ranges::count(out, '\n'), others + 1);
}

TEST(Fetching, AnAnalystFetchesTrainsAndGetsTheSheetBack) {
  const LoopbackServer server([](const std::string& target) {
    const std::string text = target.starts_with("/b") ? "Fresh bread, cakes and p\xE2tisserie "
                                                      : "Mortgages, loans and savings ";
    return target == "/robots.txt" ? ""
                                   : response(200, "<title>" + text + target + "</title>",
                                              "Content-Type: text/html; charset=latin1\r\n");
  });
  Scratch scratch;
  std::string sheet = "Name;Website;Trade\n";
  for (const std::string name : {"b1", "m1", "b2", "m2", "b3", "m3"})
    sheet += name + ';' + server.url('/' + name) + ';' +
             (name.ends_with('3') ? "" : name.substr(0, 1)) + '\n';
  scratch.write("sites.csv", sheet);
  const std::string page = "webkind page --input sites.csv --column url=Website --store s.db ";
  EXPECT_THAT(scratch.run("webkind page --input sites.csv --column url=Website").out,
              HasSubstr("not_fetched"));
  const CommandResult first = scratch.run(page + "--fetch --delay 0 --components");
  EXPECT_THAT(first.out, HasSubstr("pâtisserie"));
  EXPECT_EQ(scratch.run(page + "--fetch --delay 0 --components").out, first.out);
  const CommandResult labelled = scratch.run(
      "webkind train sites.csv --column url=Website --column label=Trade --store s.db --arch "
      "linear --output trade.bin && " +
      page + "--model trade.bin --keep Name --format csv | cut -d, -f1,5 | tail -2");
  EXPECT_EQ(labelled.out, "b3,b\nm3,m\n") << labelled.err;
  EXPECT_EQ(server.pages().size(), 6);
}

}  // namespace
}  // namespace webkind
