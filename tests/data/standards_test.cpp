#include <simdjson.h>

#include "base/strings.h"
#include "support/support.h"
#include "web/address.h"
#include "web/charset.h"
#include "web/url.h"

namespace webkind {
namespace {

/// A case of the URL Standard that concerns http or https.
struct UrlCase {
  std::string input;
  std::string base;
  /// It lacks the user and the fragment, which no request has, and is empty where the URL is to be
  /// refused.
  std::string expected;
  std::string host;

  [[nodiscard]] std::string found() const {
    const auto address = base.empty() ? parse_address(input)
                                      : resolve(parse_address(base).value_or(WebAddress()), input);
    return address ? address->text() : "";
  }
};

std::vector<UrlCase> url_cases(const std::filesystem::path& data) {
  simdjson::dom::parser parser;
  std::vector<UrlCase> cases;
  for (const simdjson::dom::element test :
       parser.load((data / "conformance/url/wpt-urltestdata.json").string())) {
    const auto field = [&](const char* name) {
      std::string_view text;
      return test[name].get(text) == simdjson::SUCCESS ? std::string(text) : "";
    };
    UrlCase each{.input = field("input"), .base = field("base"), .host = field("hostname")};
    if (!is_web_address(each.base)) each.base.clear();
    if (is_web_address(field("href")))
      each.expected =
          field("protocol") + "//" + field("host") + field("pathname") + field("search");
    if (!each.expected.empty() || (field("href").empty() && is_web_address(each.input)))
      cases.push_back(std::move(each));
  }
  return cases;
}

TEST_F(PublicData, HostsAreThoseOfTheUrlStandard) {
  int compared = 0;
  Strings differing;
  for (const UrlCase& each : url_cases(folder())) {
    if (!each.input.starts_with("http://") && !each.input.starts_with("https://")) continue;
    if (each.expected.empty() || each.host.find_first_not_of('.') == std::string::npos) continue;
    const auto parsed = parse_url(each.input);
    const Url* url = std::get_if<Url>(&parsed);
    // The standard keeps a final dot, which names the same host.
    const std::string expected = each.host.substr(0, each.host.find_last_not_of('.') + 1);
    if (url == nullptr || ascii_host(*url) != expected) differing.push_back(each.input);
    ++compared;
  }
  EXPECT_GT(compared, 100);
  // We keep an address as it was typed, refuse broken punycode, and refuse a host of punctuation.
  EXPECT_THAT(differing, ElementsAre("http://[::127.0.0.1]", "http://[0:0:0:0:0:0:13.1.68.3]",
                                     "http://a.b.c.xn--pokxncvks", "http://10.0.0.xn--pokxncvks",
                                     "http://a.b.c.XN--pokxncvks", "http://a.b.c.Xn--pokxncvks",
                                     "http://10.0.0.XN--pokxncvks", "http://10.0.0.xN--pokxncvks",
                                     "http://!\"$&'()*+,-.;=_`{}~/", "https://0x.0x.0",
                                     "https://0x.0x.0x.0x", "https://xn--/"));
}

TEST_F(PublicData, AddressesAreThoseOfTheUrlStandard) {
  int valid = 0;
  int alike = 0;
  int invalid = 0;
  int refused = 0;
  std::string differences;
  for (const UrlCase& each : url_cases(folder())) {
    const std::string found = each.found();
    // Escapes are compared in their normal form, which the standard does not have.
    const bool agrees = found == with_normal_escapes(each.expected);
    ++(each.expected.empty() ? invalid : valid);
    (each.expected.empty() ? refused : alike) += agrees ? 1 : 0;
    if (!agrees) differences += each.input + " gives " + found + ", not " + each.expected + '\n';
  }
  EXPECT_GE(alike, 226) << "of " << valid << '\n' << differences;
  EXPECT_GE(refused, 149) << "of " << invalid;
}

TEST_F(PublicData, CharsetsAreThoseOfTheHtmlStandard) {
  int cases = 0;
  int alike = 0;
  int undeclared = 0;
  std::string differences;
  for (const char* name : {"tests1.dat", "tests2.dat", "test-yahoo-jp.dat"}) {
    const std::string tests = contents_of(folder() / "conformance/html5lib_encoding" / name);
    for (const std::string_view test : split(tests, "#data\n")) {
      const std::size_t end = test.rfind("#encoding\n");
      const std::string found = declared_charset(Outline(test.substr(0, end))).value_or("UTF-8");
      const std::string expected = require_charset(trim(test.substr(end + 10)));
      ++cases;
      if (found == expected) {
        ++alike;
      } else if (expected == "windows-1252" && found == "UTF-8") {
        ++undeclared;
      } else {
        differences += test.substr(0, 200);
      }
    }
  }
  EXPECT_GE(alike, 47) << "of " << cases;
  // Where a page declares nothing, these cases expect windows-1252, and we take UTF-8.
  EXPECT_GE(alike + undeclared, 79) << differences;
}

}  // namespace
}  // namespace webkind
