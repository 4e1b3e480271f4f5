#include <fmt/format.h>
#include <simdjson.h>

#include <regex>
#include <set>

#include "base/strings.h"
#include "support/support.h"
#include "web/addresses/url.h"
#include "web/html/charset.h"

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
    const auto address =
        base.empty() ? parse_address(input) : resolve(parse_address(base).value_or(Url()), input);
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
    if (url == nullptr || url->host() != expected) differing.push_back(each.input);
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

/// RFC 3986, section 6.2.2: an escape is in upper case, and never of an unreserved character. This
/// also escapes what the URL Standard leaves although no URI may hold it.
std::string in_normal_form(const std::string& url) {
  static const std::regex special("%([0-9A-Fa-f]{2})|[%`{}]");
  static const std::regex unreserved("[-._~0-9A-Za-z]");
  std::string normal;
  std::string rest = url;
  for (std::smatch found; std::regex_search(rest, found, special); rest = found.suffix()) {
    const int byte = found[1].matched ? std::stoi(found[1], nullptr, 16) : found.str().front();
    const std::string character(1, static_cast<char>(byte));
    normal += found.prefix();
    normal += std::regex_match(character, unreserved) ? character : fmt::format("%{:02X}", byte);
  }
  return normal + rest;
}

TEST_F(PublicData, AddressesAreThoseOfTheUrlStandardButForTheListedOnes) {
  const std::vector<UrlCase> cases = url_cases(folder());
  std::set<std::string> differences;
  for (const UrlCase& each : cases) {
    if (const std::string found = each.found(); found != in_normal_form(each.expected))
      differences.insert(fmt::format("{:?} gives {:?}", each.input, found));
  }
  const std::string listed = contents_of(fixture("url-differences.txt"));
  for (const std::string_view line : split(listed, "\n")) {
    if (line.starts_with('#')) continue;
    EXPECT_EQ(differences.erase(std::string(line)), 1) << "This does not differ so: " << line;
  }
  EXPECT_TRUE(differences.empty()) << join({differences.begin(), differences.end()}, "\n");
  EXPECT_GT(cases.size(), 400);
}

TEST_F(PublicData, CharsetsAreThoseOfTheHtmlStandard) {
  int alike = 0;
  int undeclared = 0;
  for (const char* name : {"tests1.dat", "tests2.dat", "test-yahoo-jp.dat"}) {
    const std::string tests = contents_of(folder() / "conformance/html5lib_encoding" / name);
    for (const std::string_view test : split(tests, "#data\n")) {
      const std::size_t end = test.rfind("#encoding\n");
      const std::string expected = require_charset(trim(test.substr(end + 10)));
      if (const auto found = declared_charset(Outline(test.substr(0, end)))) {
        EXPECT_EQ(*found, expected) << test;
        ++alike;
      } else if (expected == "windows-1252") {
        // These cases expect that where a page declares nothing, and we take UTF-8.
        ++undeclared;
      } else {
        EXPECT_THAT(std::string(test), testing::ContainsRegex("<script|<style"));
      }
    }
  }
  EXPECT_EQ(alike, 47);
  EXPECT_EQ(undeclared, 32);
}

}  // namespace
}  // namespace webkind
