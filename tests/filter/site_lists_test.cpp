#include "filter/site_lists.h"

#include <fmt/format.h>

#include <fstream>
#include <thread>

#include "formats/list_syntax.h"
#include "support/support.h"

namespace webkind {
namespace {

class DenyList : public testing::Test {
 protected:
  void open(std::string_view text) {
    warnings.clear();
    lists.emplace(FilterOptions{.deny = {scratch.write("deny", text)}},
                  [this](const std::string& each) { warnings.push_back(each); });
  }

  /// Gives those of the URLs that are denied.
  [[nodiscard]] Strings denied(Strings urls) const {
    std::erase_if(urls, [&](const std::string& url) {
      return !lists || !lists->current().decide(std::get<Url>(parse_url(url)));
    });
    return urls;
  }

  Scratch scratch;
  Strings warnings;
  std::optional<SiteLists> lists;
};

TEST_F(DenyList, ReadsEveryToolsSyntaxWithoutAWarning) {
  for (const char* text :
       {"[Adblock Plus 2.0]\n! Title: "
        "x\n||a.example^\n||b.example^$important\n||c.example^\n@@||c.example^\n",
        "127.0.0.1 localhost local\n::1 ip6-localhost\nfe80::1%lo0 localhost\n0.0.0.0 "
        "0.0.0.0\n0.0.0.0\ta.example b.example # two\n",
        ":: a.example\n10.0.0.1 b.example\n", "a.example, b.example\n",
        "a.example/*\n*.b.example\n", "address=/a.example/0.0.0.0\nlocal=/b.example/\n",
        "server=/a.example/b.example/\n",
        "server:\nlocal-zone: \"a.example.\" refuse\nlocal-zone: \"b.example\" static\n",
        "$TTL 2h\n@ IN SOA localhost. root.localhost. (\n 1 ; serial\n 1h )\n IN NS "
        "localhost.\na.example CNAME .\n*.b.example CNAME .\n",
        "(\\.|^)a\\.example$\n^b[0-9]*\\.example$\n"}) {
    open(text);
    EXPECT_THAT(denied({"www.a.example/x", "b.example", "c.example", "printer.local", "localhost",
                        "10.0.0.1", "0.0.0.0"}),
                ElementsAre("www.a.example/x", "b.example"))
        << text;
    EXPECT_THAT(warnings, ElementsAre()) << text;
  }
}

TEST_F(DenyList, CoversRangesOfAddresses) {
  open("192.0.2.0/25\n2001:db8::/32\n198.51.100.7\n");
  EXPECT_THAT(denied({"192.0.2.127:443", "192.0.2.128", "[2001:db8:1::1]:443", "[2001:db9::1]",
                      "[::ffff:198.51.100.7]"}),
              ElementsAre("192.0.2.127:443", "[2001:db8:1::1]:443", "[::ffff:198.51.100.7]"));
}

TEST_F(DenyList, BlocksNoMoreThanItNamesAndCountsWhatItSkips) {
  open(
      "news.example##.ad\nshop.example#@#.promo\n||cdn.example^$third-party\nMy deny "
      "list\n(a)\\1\nwww.gov.uk\n");
  EXPECT_THAT(
      denied({"news.example", "shop.example", "cdn.example", "a.my", "tax.gov.uk", "www.gov.uk"}),
      ElementsAre("www.gov.uk"));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("deny: 5 lines are skipped, such as line 1")));
}

TEST_F(DenyList, MatchesAnExpressionThatWouldBacktrackForEver) {
  open("^(a+)+$\n");
  EXPECT_THAT(denied({std::string(60, 'a') + ".example", "aaa"}), ElementsAre("aaa"));
}

TEST_F(DenyList, KeepsItsEntriesUntilTheNewListIsWhole) {
  const Strings all{"a.example", "b.example", "c.example"};
  open("a.example\nb.example\n");
  {
    std::ofstream writer(scratch / "deny");
    writer << "c.example\nd.example\ne.exa" << std::flush;
    EXPECT_THAT(denied(all), ElementsAre("a.example", "b.example"));
    writer << "mple\nb.example\n";
  }
  EXPECT_THAT(denied(all), ElementsAre("b.example", "c.example"));
  scratch.run(": > deny");
  EXPECT_THAT(denied(all), ElementsAre("b.example", "c.example"));
  scratch.run("echo a.example > new; mv new deny");
  EXPECT_THAT(denied(all), ElementsAre("a.example"));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("reloaded, 4 entries"),
                                    HasSubstr("empty; its 4 entries are kept"),
                                    HasSubstr("reloaded, 1 entry")));
}

TEST_F(DenyList, LetsGoOfEntriesOnceAShrunkFileHasSettled) {
  open("a.example\nb.example\n");
  scratch.run("echo a.example > deny");
  EXPECT_THAT(denied({"b.example"}), ElementsAre("b.example"));
  std::this_thread::sleep_for(std::chrono::milliseconds(2100));
  EXPECT_THAT(denied({"b.example"}), ElementsAre());
}

TEST(ListSyntax, ALineThatIsSkippedNamesNothing) {
  Random random(1);
  const Strings pieces{"||",      "@@",        "^", "$", "a.example", " ", "/",  "*",     "#", "::",
                       "0.0.0.0", "address=/", "[", "]", "\\",        ",", "24", "CNAME", "\""};
  for (int round = 0; round < 20000; ++round) {
    const std::string text = random_text(random, pieces, 6);
    const ListLine line = ListSyntax().read(text);
    ASSERT_TRUE(line.fault.empty() ||
                (line.sites.empty() && line.ranges.empty() && line.pattern.empty()))
        << text;
    for (const Url& url : line.sites) ASSERT_NE(url.host, "") << text;
  }
}

}  // namespace
}  // namespace webkind
