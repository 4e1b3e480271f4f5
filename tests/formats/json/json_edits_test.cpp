#include "formats/json/json_edits.h"

#include "formats/tables/json_rows.h"
#include "support/support.h"

namespace webkind {
namespace {

TEST(JsonEdits, ARowThatHasAMemberGetsTheNewValueInItsPlace) {
  EXPECT_EQ(with_member(R"({"a":{"k":1}, "k": ["},\""] , "b":NaN})", "k", "3"),
            R"({"a":{"k":1}, "k": 3 , "b":NaN})");
  EXPECT_EQ(with_member(R"({"k":NaN,"k":{"k":"x"},"k":"y"})", "k", "3"), R"({"k":3,"k":3,"k":3})");
  EXPECT_EQ(with_member(R"({"a":{"k":1}} )", "k", "3"), R"({"a":{"k":1},"k":3})");
  EXPECT_EQ(with_member("{ }", "k", "3"), R"({ "k":3})");
}

TEST(JsonEdits, WhatPythonWritesBecomesStandard) {
  EXPECT_EQ(
      standard_json(R"({"\ud83d" : [NaN, -Infinity ,1e999,1.50], "b":"x\udc00\ud83d\u0041",)"
                    R"("c":18446744073709551616,"d":"NaN"})"),
      R"({"�" : [null, null ,"1e999",1.50], "b":"x��A","c":"18446744073709551616","d":"NaN"})");
  EXPECT_EQ(standard_json("Infinity"), "null");
}

TEST(JsonEdits, NoTextBecomesAnObjectThatIsNoneWithNullForNaN) {
  Random random(3);
  int objects = 0;
  for (int round = 0; round < 30000; ++round) {
    const std::string text =
        R"({"k":)" +
        random_text(random, {"NaN", "1", ",", ":", "[", "]", "{", "}", R"("k")", " "}, 7) + '}';
    std::string strict = text;
    for (std::size_t at = 0; (at = strict.find("NaN")) != std::string::npos;)
      strict.replace(at, 3, "null");
    ASSERT_EQ(is_json_object(text), is_json_object(strict)) << text;
    if (!is_json_object(text)) continue;
    ++objects;
    ASSERT_EQ(standard_json(text), strict);
    ASSERT_EQ(json_field(with_member(text, "k", "7"), "/k").text, "7") << text;
  }
  EXPECT_GT(objects, 500);
}

}  // namespace
}  // namespace webkind
