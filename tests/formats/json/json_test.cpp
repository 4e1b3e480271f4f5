#include "formats/json/json.h"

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

}  // namespace
}  // namespace webkind
