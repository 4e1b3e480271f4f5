#include "web/address.h"

#include "support/support.h"
#include "web/links.h"

namespace webkind {
namespace {

WebAddress at(std::string_view text) { return parse_address(text).value_or(WebAddress()); }

std::string resolved(std::string_view link) {
  const auto address = resolve(at("http://a.example/b/c/d;p?q"), link);
  return address ? address->text() : "none";
}

TEST(Addresses, ResolveAsInSection5_4OfRfc3986) {
  for (const auto& [link, path] :
       std::map<std::string, std::string>{{"g", "/b/c/g"},
                                          {"./g", "/b/c/g"},
                                          {"g/", "/b/c/g/"},
                                          {"/g", "/g"},
                                          {"?y", "/b/c/d;p?y"},
                                          {"g?y#s", "/b/c/g?y"},
                                          {"#s", "/b/c/d;p?q"},
                                          {".", "/b/c/"},
                                          {"..", "/b/"},
                                          {"../../../g", "/g"},
                                          {"g?y/../x", "/b/c/g?y/../x"}}) {
    EXPECT_EQ(resolved(link), "http://a.example" + path) << link;
  }
  EXPECT_EQ(resolved("//g.example"), "http://g.example/");
  for (const char* other :
       {"mailto:a@b.example", "javascript:go()", "file:///etc/hosts", "ftp://a.example/"}) {
    EXPECT_EQ(resolved(other), "none");
    EXPECT_FALSE(parse_address(other)) << other;
  }
}

TEST(Addresses, HaveOneNormalForm) {
  EXPECT_EQ(at(" HTTP://me:pw@Bücher.Example.:80/%7ea/%2e%2E/ü b%2f?#top").text(),
            "http://xn--bcher-kva.example/%C3%BC%20b%2F");
  EXPECT_EQ(at("http://0xC0.0250.1/{a}").text(), "http://192.168.0.1/%7Ba%7D");
  EXPECT_EQ(at("http://[1:0::A]").text(), "http://[1::a]/");
  EXPECT_FALSE(parse_address("http://[1::2::3]"));
  EXPECT_EQ(resolved(R"(http:\\g.example\h)"), "http://g.example/h");
  EXPECT_EQ(resolved("http:g"), "http://a.example/b/c/g");
  EXPECT_EQ(resolved("https:/g.example"), "https://g.example/");
  EXPECT_EQ(at("shop.example:8080").text(), "https://shop.example:8080/");
  Random random(1);
  int addresses = 0;
  for (int round = 0; round < 5000; ++round) {
    const std::string link = random_text(random,
                                         {"/", "\\", ".", "..", "%2e", "%41", "%", "?", "#", "a",
                                          "é", " ", ":", "@", "\r\n", "http://"},
                                         9);
    const std::string once = resolved(link);
    if (once == "none") continue;
    ASSERT_EQ(at(once).text(), once) << link;
    ASSERT_EQ(once.find_first_of(" \r\n#"), std::string::npos) << link;
    ++addresses;
  }
  EXPECT_GT(addresses, 2500);
}

TEST(Links, FollowTheBaseAndLeaveOutWhatIsForbidden) {
  Strings found;
  for (const Link& link : links_of("<base href=/in/><meta http-equiv=refresh content=\"0; "
                                   "URL='next'\"><a href=a>One <img alt=more></a> no"
                                   "<a href=b rel='ugc NoFollow'>x</a><a name=c>y</a><frame "
                                   "src=d><script>'<a href=e>'</script>",
                                   at("s.example"))) {
    found.push_back(link.address.target + ' ' + link.anchor);
  }
  EXPECT_THAT(found, ElementsAre("/in/next ", "/in/a One more ", "/in/d "));
  EXPECT_TRUE(
      links_of("<a href=a>x</a><meta name=ROBOTS content='noindex, nofollow'>", at("s.example"))
          .empty());
}

}  // namespace
}  // namespace webkind
