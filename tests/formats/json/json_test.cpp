#include "formats/json/json.h"

#include <fmt/format.h>

#include "formats/json/json_output.h"
#include "support/support.h"

namespace webkind {
namespace {

TEST(Json, StringsSurviveARoundTrip) {
  Random random(2);
  Strings strings;
  for (int i = 0; i < 300; ++i)
    strings.push_back(random_text(random, {"\"", "\\", "\x01", "\n", "日", "\u2028", "a"}, 9));
  EXPECT_EQ(parse_json_array(json_array(strings)), strings);
}

TEST(Json, NoCharacterOfAStringEndsItsLine) {
  EXPECT_EQ(json_string("a\u0085b\u2028\u2029\r\n…"), R"("a\u0085b\u2028\u2029\u000d\n…")");
}

TEST(Json, AByteIsEscapedWhereverItStands) {
  const std::vector<std::pair<std::string, std::string>> pairs{
      {"\"", "\\\""},     {"\\", "\\\\"},       {"\x1F", "\\u001f"}, {"\u2028", "\\u2028"},
      {"\xFF", "\uFFFD"}, {"\u00A0", "\u00A0"}, {"\x7F", "\x7F"},    {"#", "#"}};
  for (const auto& [given, written] : pairs) {
    for (std::size_t before = 0; before < 20; ++before) {
      for (std::size_t after = 0; after < 20; ++after) {
        const auto around = [&](const std::string& middle) {
          return std::string(before, '!') + middle + std::string(after, ' ');
        };
        ASSERT_EQ(json_string(around(given)), '"' + around(written) + '"');
      }
    }
  }
}

TEST(Json, EveryScoreIsWrittenWithoutItsLastZeros) {
  for (int whole = 0; whole <= 10000; ++whole) {
    std::string expected = fmt::format("{}.{:04}", whole / 10000, whole % 10000);
    expected.resize(std::max<std::size_t>(3, expected.find_last_not_of('0') + 1));
    std::string written;
    append_score(written, static_cast<float>(whole) / 10000);
    ASSERT_EQ(written, expected);
  }
}

TEST(Json, ScoresHaveKeysOfAnyLength) {
  const std::string long_name(70, 'x');
  const ScoreKeys keys(Strings{"", long_name, "small", "a\"b"});
  std::string written = "[";
  JsonOutput(written).scores(keys, std::vector{0.5F, 2.0F, 0.01F, 0.12345678F}, 0.1F);
  EXPECT_EQ(written, R"([{"":0.5,")" + long_name + R"(":1.0,"a\"b":0.1235})");
}

}  // namespace
}  // namespace webkind
