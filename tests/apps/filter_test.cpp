#include <fmt/format.h>

#include "support/browser.h"
#include "support/server.h"
#include "webkind/webkind.h"

namespace webkind {
namespace {

using testing::MatchesRegex;

TEST(Squid, AnswersEachLineWithAndWithoutAChannel) {
  Scratch scratch;
  scratch.write("in",
                "http://www.bestcasinobonus.example/slots -\r\n007 onlinecasino.example:443 "
                "-\n99999999999999999999999 http://recipes.example/\n"
                "a7 poker-casino.example:443\n192.0.2.1:443 -\n\n3 http://\n4 " +
                    std::string(200000, 'a') + "\n5 -");
  EXPECT_THAT(
      scratch.run("webkind squid < in").out,
      MatchesRegex("OK message=Gambling log=Gambling\n007 OK [^\n]*\n9{23} ERR message=Home "
                   "log=Home\na7 OK [^\n]*\nERR [^\n]*\nERR [^\n]*\n"
                   "3 ERR message=bad_url[^\n]*\n4 ERR message=too_large[^\n]*\n5 ERR[^\n]*\n"));
  EXPECT_EQ(scratch.run("webkind squid --match Casino").exit_code, 2);
}

TEST(Lists, TheMostSpecificEntryWinsAndNamesItsLine) {
  Scratch scratch;
  const auto deny = scratch.write("deny",
                                  "\xEF\xBB\xBF# ours\r\n\r\nHTTPS://WWW.Games.Example/ # all of "
                                  "it\r\n0.0.0.0 xn--bcher-kva.example\r\n"
                                  "learn.games.example/chat/\r\n192.0.2.1\r\nboth.example\r\n");
  const auto allow =
      scratch.write("allow", "*.learn.games.example\nonlinecasino.example\nboth.example\n");
  const UrlClassifier classifier(
      {}, {.filter = {.match = {"Gambling"}, .allow = {allow}, .deny = {deny}}});
  const auto decided = [&](const std::string& url) {
    const Decision decision = classifier.classify({url}).at(0).decision.value_or(Decision());
    return fmt::format("{} {}:{}", decision.matches,
                       std::filesystem::path(decision.list).filename().string(), decision.line);
  };
  for (const auto& [url, expected] : std::map<std::string, std::string>{
           {"a.games.example:443", "true deny:3"},
           {"notgames.example", "false :0"},
           {"www.learn.games.example/chatter", "false allow:1"},
           {"learn.games.example/x/..//%43hat?room=1", "true deny:5"},
           {"BÜCHER.example.", "true deny:4"},
           {"192.0.2.1:443", "true deny:6"},
           {"onlinecasino.example", "false allow:2"},
           {"pokercasino.example", "true :0"},
           {"both.example", "true deny:7"}}) {
    EXPECT_EQ(decided(url), expected) << url;
  }
  scratch.write("allow", "pokercasino.example\n");
  EXPECT_EQ(decided("pokercasino.example"), "false allow:1");
  std::filesystem::remove(allow);
  EXPECT_EQ(decided("pokercasino.example"), "false allow:1");
}

constexpr const char* access_log =
    "1700000000.123     5 10.0.0.7 TCP_TUNNEL/200 99 CONNECT www.onlinecasino.example:443 ada "
    "HIER_DIRECT/192.0.2.1 -\n"
    "1700003600.000     5 10.0.0.8 TCP_MISS/200 99 GET http://www.onlinecasino.example/a - "
    "HIER_DIRECT/192.0.2.1 text/html\n"
    "1700003601.000     5 10.0.0.8 TCP_MISS/200 99 GET "
    "http://cookingrecipes.example/casino/poker/slots/roulette - HIER_DIRECT/192.0.2.1 text/html\n";

TEST(AccessLogs, KeepTimeClientAndUserAndMakeBlockListsOfHosts) {
  Scratch scratch;
  scratch.write("access.log.1", access_log);
  EXPECT_THAT(
      scratch.run("webkind url --input access.log.1 --match Gambling").out,
      HasSubstr(R"("columns":{"time":"2023-11-14T22:13:20Z","client":"10.0.0.7","user":"ada"})"));
  EXPECT_EQ(scratch.run("webkind url --match Gambling --format pihole < access.log.1").out,
            "www.onlinecasino.example\n");
  EXPECT_EQ(scratch.run("webkind url --only Gambling --format e2guardian < access.log.1").out,
            "onlinecasino.example\n");
  EXPECT_EQ(scratch.run("webkind url --format pihole < access.log.1").exit_code, 2);
}

TEST_F(InChromium, TheReportOfAnAccessLogShowsEachHost) {
  scratch.write("access.log", access_log);
  scratch.run("webkind url --input access.log | webkind report - --output r.html");
  EXPECT_THAT(
      ask("r.html", "return all('#traffic tbody tr').map((row) => row.textContent)"),
      MatchesRegex("www.onlinecasino.exampleGambling22023-11-14 22:00.*ada.*,cookingrecipes.*"));
}

TEST(Squid, BlocksOneRequestAndPassesAnotherBehindTheRealProxy) {
  Scratch scratch;
  if (scratch.run("test -x /usr/sbin/squid && command -v curl").exit_code != 0)
    GTEST_SKIP() << "squid is not installed";
  const LoopbackServer site({{"/", response(200, "welcome")}});
  const std::string port = site.url("").substr(site.url("").rfind(':'));
  // The port of a server that has just gone is free.
  const std::string proxy = LoopbackServer(std::map<std::string, std::string>())
                                .url("")
                                .substr(std::string("http://").size());
  scratch.write("hosts", "127.0.0.1 onlinecasino.example cookingrecipes.example\n");
  scratch.write(
      "squid.conf",
      fmt::format(
          "http_port {}\nhosts_file {}\ndns_nameservers 127.0.0.1\nvisible_hostname "
          "test\npid_filename none\naccess_log none\ncache_log /dev/null\n"
          "pinger_enable off\nshutdown_lifetime 0 seconds\ncache deny all\n"
          "external_acl_type webkind ipv4 children-max=1 concurrency=10 %URI {} squid\n"
          "acl unwanted external webkind\nhttp_access deny unwanted\nhttp_access allow all\n",
          proxy, (scratch / "hosts").string(), WEBKIND_COMMAND));
  const CommandResult result = scratch.run(fmt::format(
      "chmod a+rx .; /usr/sbin/squid -N -n t$$ -f squid.conf & trap 'kill $!; wait' EXIT\n"
      "get() {{ curl -s -m 20 --retry 20 --retry-connrefused --retry-delay 1 -x {0} -w ' "
      "%{{http_code}} %{{http_connect}}\\n' \"$@\"; }}\n"
      "get http://cookingrecipes.example{1}/; get -o /dev/null http://onlinecasino.example{1}/; "
      "get -p -o /dev/null http://onlinecasino.example{1}/",
      proxy, port));
  EXPECT_THAT(result.out, testing::EndsWith("welcome 200 000\n 403 000\n 000 403\n")) << result.err;
  EXPECT_EQ(site.pages().size(), 1);
}

}  // namespace
}  // namespace webkind
