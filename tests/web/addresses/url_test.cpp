#include "web/addresses/url.h"

#include <fmt/format.h>

#include "base/limits.h"
#include "base/utf8.h"
#include "support/support.h"

namespace webkind {
namespace {

std::string normal_form(std::string_view text) {
  const auto parsed = parse_url(text);
  if (const auto* fault = std::get_if<Fault>(&parsed)) return std::string(fault->reason);
  const Url& url = std::get<Url>(parsed);
  return fmt::format("{}/{}", url.unicode_host(), url.decoded_target());
}

TEST(Url, NormalisesAsAPersonExpects) {
  for (const char* text :
       {"example.org", "HTTPS://Example.ORG:8443/", "example.org:443", " //example.org./#top ",
        "http://me:secret@ex%61mple.org/a/..", "*.example.org", "ｅｘａｍｐｌｅ。org"}) {
    EXPECT_EQ(normal_form(text), "example.org/") << text;
  }
  EXPECT_EQ(normal_form("xn--bcher-kva.example/caf%C3%A9%20x?q=%zz"),
            "bücher.example/café x?q=%zz");
  EXPECT_EQ(normal_form("[::1]:80/a"), "[::1]/a");
}

TEST(Url, HasOneFormForRequestsAndOneForModels) {
  const Url url = url_from("HTTPS://me@Bücher.example:8080/x/%2e%2E/café?q=%41#top");
  EXPECT_EQ(url.text(), "https://xn--bcher-kva.example:8080/caf%C3%A9?q=A");
  EXPECT_EQ(url.origin(), "https://xn--bcher-kva.example:8080");
  EXPECT_EQ(url.host(), "xn--bcher-kva.example");
  EXPECT_EQ(url.path(), "/caf%C3%A9");
  EXPECT_EQ(url.written_target(), "/x/%2e%2E/café?q=%41");
  EXPECT_EQ(url.decoded_target(), "x/../café?q=A");
  const Url other = url.with_target("?b").without_tls();
  EXPECT_EQ(other.text(), "http://xn--bcher-kva.example:8080/?b");
  EXPECT_EQ(other.host(), url.host());
  EXPECT_EQ(other.unicode_host(), "bücher.example");
  EXPECT_EQ(other.decoded_target(), "?b");
}

TEST(Url, SaysWhyItIsBad) {
  for (const char* text :
       {"http://", "mailto:a@b.org", "two words", "a.org:99999", "http://[zz]/", "/a/b"}) {
    EXPECT_EQ(normal_form(text), "bad_url") << text;
  }
  EXPECT_EQ(normal_form(" "), "blank");
  EXPECT_EQ(normal_form("a.org/" + std::string(limits::url_bytes, 'x')), "too_large");
}

TEST(Url, SiteIsTheRegistrableDomain) {
  EXPECT_EQ(url_from("news.example.co.uk").site(), "example.co.uk");
  EXPECT_EQ(url_from("10.0.0.1").site(), "10.0.0.1");
}

TEST(Url, AnyBytesGiveAFaultOrAHostThatParsesToItself) {
  Random random(1);
  const Strings pieces{"http:", "/", "\\", ".", "..", "a", "B", "%", "%41",  "%FF", "xn--",
                       ":",     "8", "@",  "[", "]",  "?", "#", "é", "\xFF", " "};
  int accepted = 0;
  for (int round = 0; round < 20000; ++round) {
    const std::string text = random_text(random, pieces, 8);
    const auto parsed = parse_url(text);
    const auto* url = std::get_if<Url>(&parsed);
    if (url == nullptr) continue;
    ++accepted;
    ASSERT_TRUE(is_utf8(normal_form(text))) << text;
    const std::string host(url->unicode_host());
    ASSERT_EQ(normal_form("http://" + host), host + '/') << text;
    ASSERT_EQ(url_from(url->text() + '#').text(), url->text()) << text;
  }
  EXPECT_GT(accepted, 1000);
}

TEST(Url, ANameOutsideAsciiIsNoIpAddressThoughItEndsInANumber) {
  const Url url = std::get<Url>(parse_url("//\u0305a.1"));
  EXPECT_FALSE(url.host_is_ip_address());
  EXPECT_NE(url.site(), "");
}

}  // namespace
}  // namespace webkind
