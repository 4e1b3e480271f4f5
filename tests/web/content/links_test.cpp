#include "web/content/links.h"

#include <map>

#include "base/strings.h"
#include "support/pages.h"
#include "support/support.h"

namespace webkind {
namespace {

Url at(std::string_view text) { return parse_address(text).value_or(Url()); }

TEST(Links, FollowTheBaseAndKnowWhatIsForbidden) {
  Strings found;
  const PageLinks page = links_of(
      html_in(
          "<base href=/in/><meta http-equiv=refresh content=\"0; URL='next'\"><a href=a>One <img "
          "alt=more></a> no<a href=b rel='ugc NoFollow'>x</a><a name=c>y</a><frame src=d><a "
          "href=tel:1><script>'<a href=e>'</script>"),
      at("s.example"));
  for (const Link& link : page.links)
    found.push_back(std::string(link.address.target()) + (link.is_nofollow ? '!' : ' ') +
                    link.anchor);
  EXPECT_THAT(found, ElementsAre("/in/next ", "/in/a One more ", "/in/b!x ", "/in/d "));
  EXPECT_THAT(page.unusable, ElementsAre("tel:1"));
  EXPECT_TRUE(links_of(html_in("<a href=a>x</a><meta name=ROBOTS content='noindex, nofollow'>"),
                       at("s.example"))
                  .links.at(0)
                  .is_nofollow);
}

TEST(Links, HaveTheirQueryInThePagesCharsetAndTheirPathInUtf8) {
  const auto target = [](const char* charset) {
    std::string bytes;
    for (const char c : std::string_view("<a href='/&eacute;?&eacute;=&#x8DB3;&a#&eacute;'>"))
      bytes.append(1, c).append(std::string_view(charset) == "UTF-16LE" ? 1 : 0, '\0');
    return std::string(
        links_of(html_in(bytes, charset), at("s.example")).links.at(0).address.target());
  };
  EXPECT_EQ(target("windows-1252"), "/%C3%A9?%E9=%26%2336275%3B&a");
  EXPECT_EQ(target("gb18030"), "/%C3%A9?%A8%A6=%D7%E3&a");
  EXPECT_EQ(target("UTF-16LE"), "/%C3%A9?%C3%A9=%E8%B6%B3&a");
}

TEST(Refreshes, AreReadAsTheHtmlStandardHasIt) {
  for (const auto& [value, target] :
       std::map<std::string, std::string>{{"0; ../up", "../up"},
                                          {"0;2024.html", "2024.html"},
                                          {" 1.5 , URL = 'a b' c", "a b"},
                                          {".5 \"a", "a"},
                                          {"0; urls.html", "urls.html"},
                                          {"0;;a", ";a"},
                                          {"0; url=a'b'", "a'b'"},
                                          {"5", "none"},
                                          {"11; url=a", "none"},
                                          {"99999999999999999999; url=a", "none"},
                                          {"url=a", "none"},
                                          {"-1; url=a", "none"},
                                          {"0x; url=a", "none"}}) {
    EXPECT_EQ(prompt_refresh_target(value).value_or("none"), target) << value;
  }
  const auto target = [](const std::string& html) {
    return std::string(
        forwarding_of(html_in(html), at("s.example/a/b")).refresh.value_or(Url()).target());
  };
  const std::string meta = "<meta http-equiv=refresh content='0; c'>";
  EXPECT_EQ(target("<base href=/in/>" + meta), "/in/c");
  EXPECT_EQ(target(meta + "<base href=/in/>"), "/a/c");
  EXPECT_EQ(target("<noscript>" + meta + "</noscript>"), "");
  EXPECT_EQ(target("<meta http-equiv=refresh content=600>" + meta), "");
}

}  // namespace
}  // namespace webkind
