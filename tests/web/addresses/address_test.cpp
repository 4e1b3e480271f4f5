#include "web/addresses/url.h"

#include "base/strings.h"
#include "base/utf8.h"
#include "support/support.h"
#include "web/addresses/credentials.h"

namespace webkind {
namespace {

Url at(std::string_view text) { return parse_address(text).value_or(Url()); }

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

TEST(Credentials, LeaveEveryAddressInAText) {
  for (const auto& [text, expected] : std::map<std::string, std::string>{
           {"http://anna:secret@a.example/b", "http://a.example/b"},
           {"https://token@a.example", "https://a.example"},
           {"HTTP:\\\\anna:secret@a.example", "HTTP:\\\\a.example"},
           {"http:anna:secret@a.example", "http:a.example"},
           {"//anna:secret@a.example", "//a.example"},
           {"socks5://anna:secret@[::1]:1080", "socks5://[::1]:1080"},
           {"http://anna:se/cr#e?t@a.example:99999", "http://a.example:99999"},
           {"http://anna:12#34@a.example", "http://a.example"},
           {"http://anna:open sesame@a.example", "http://a.example"},
           {"http://anna@b.example:se/c@ret@a.example/@b", "http://a.example/@b"},
           {"http://SCHOOL\\anna:secret@proxy:3128", "http://SCHOOL\\proxy:3128"},
           {"anna:secret@a.example", "a.example"},
           {"<anna:se/cret@a.example>", "<a.example>"},
           {"CONNECT anna:secret@a.example:443 -", "CONNECT a.example:443 -"},
           {"'ftp://a:b@c.example' or http://d:e@f.example.",
            "'ftp://c.example' or http://f.example."},
           {"http://a.example/?to=http://anna:secret@b.example/",
            "http://a.example/?to=http://b.example/"},
           {"a.example/?to=http%3A%2F%2Fanna%3Asecret%40b.example%2F%40c",
            "a.example/?to=http%3A%2F%2Fb.example%2F%40c"}}) {
    EXPECT_EQ(without_credentials(text), expected);
  }
}

TEST(Credentials, GoWithAUserOfOneLetterButADriveStays) {
  EXPECT_EQ(without_credentials("u:secret@a.example/b"), "a.example/b");
  EXPECT_EQ(without_credentials("C:/mail/anna@a.example/b"), "C:/mail/anna@a.example/b");
}

TEST(Credentials, AreNotSeenInMailAddressesOrPaths) {
  for (const char* text :
       {"anna@a.example", "mailto:anna@a.example", "Write to Kontakt:anna@a.example today",
        "https://a.example/@anna", "http://a.example:8080/b@c", "http://intranet:80/?m=b@c.example",
        "a.example:8080/b@c", "http://[::1]:80/@b", "http://a.example//b@2x.png",
        "http://a.example\\@b.example", "See http://a.example:80, or ask b@c.example",
        "http://a.example: ask b@c.example", "C:\\b@c.example\\d", "http://a.example/?m=b%40c"}) {
    EXPECT_EQ(without_credentials(text), text);
  }
}

TEST(Credentials, GoFromTheWantedStartAsFromTheWholeText) {
  Random random(1);
  for (int round = 0; round < 3000; ++round) {
    const std::string text =
        random_text(random, {"http://", "anna:", "pw", "@", "a.example", "/", " ", "é"}, 30);
    const std::size_t wanted = random.below(40);
    ASSERT_EQ(first_characters(without_credentials(text, wanted), wanted),
              first_characters(without_credentials(text), wanted))
        << text;
  }
}

TEST(Credentials, GoWhateverThePasswordHolds) {
  Random random(1);
  for (int round = 0; round < 3000; ++round) {
    const std::string password =
        'x' + random_text(random, {"x", "1", "/", "\\", "?", "#", ":", " ", "%", "\"", "é"}, 6);
    if (contains(password, "://")) continue;
    ASSERT_EQ(without_credentials("http://anna:" + password + "@a.example/b"), "http://a.example/b")
        << password;
  }
}

}  // namespace
}  // namespace webkind
