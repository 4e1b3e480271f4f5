#include "web/url.h"

#include "base/limits.h"
#include "base/utf8.h"
#include "support/support.h"

namespace webkind {
namespace {

std::string normal_form(std::string_view text) {
  const auto parsed = parse_url(text);
  if (const auto* fault = std::get_if<Fault>(&parsed)) return std::string(fault->reason);
  return std::get<Url>(parsed).host + '/' + std::get<Url>(parsed).path;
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

TEST(Url, SaysWhyItIsBad) {
  for (const char* text :
       {"http://", "mailto:a@b.org", "two words", "a.org:99999", "http://[zz]/", "/a/b"}) {
    EXPECT_EQ(normal_form(text), "bad_url") << text;
  }
  EXPECT_EQ(normal_form(" "), "blank");
  EXPECT_EQ(normal_form("a.org/" + std::string(limits::url_bytes, 'x')), "too_large");
}

TEST(Url, SiteIsTheRegistrableDomain) {
  EXPECT_EQ(site_of({.host = "news.example.co.uk"}), "example.co.uk");
  EXPECT_EQ(site_of({.host = "10.0.0.1", .host_is_ip_address = true}), "10.0.0.1");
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
    ASSERT_TRUE(is_utf8(url->host + url->path)) << text;
    ASSERT_EQ(normal_form("http://" + url->host), url->host + '/') << text;
  }
  EXPECT_GT(accepted, 1000);
}

}  // namespace
}  // namespace webkind
