#include "support/support.h"

namespace webkind {
namespace {

class SmallCorpus : public testing::Test {
 protected:
  CommandResult annotate(const std::string& flags = "") {
    return scratch.run("webkind annotate " + example("corpus.jsonl").string() + ' ' + flags);
  }

  Scratch scratch;
};

TEST_F(SmallCorpus, AShardThatWasCutIsNotCountedAsDone) {
  ASSERT_EQ(annotate("--output out").exit_code, 0);
  resize_file(scratch / "out/corpus.jsonl", 100);
  const CommandResult again = annotate("--output out");
  EXPECT_EQ(again.exit_code, 1);
  EXPECT_THAT(again.err, HasSubstr("out/corpus.jsonl: it has changed since it was written"));
}

TEST_F(SmallCorpus, TheSummarySaysHowManyRowsAreKept) {
  for (int run = 0; run < 2; ++run)
    EXPECT_THAT(annotate("--output out --where FAQ").err,
                HasSubstr("3, of which 0 are bad and 1 are kept"));
}

TEST_F(SmallCorpus, OnlyItsListNeedsNoFolder) {
  EXPECT_THAT(annotate("--list").out, HasSubstr("corpus.jsonl\n"));
  EXPECT_THAT(annotate().err, HasSubstr("--output is required"));
}

TEST_F(SmallCorpus, TextNamesAnInnerFieldThatNoRowHas) {
  scratch.write("a.jsonl", R"({"text":"rye bread"})"
                           "\n"
                           R"({"text":"a goal","meta":{"url":"a.example"}})");
  EXPECT_EQ(scratch.run("webkind text --input a.jsonl --column url=meta.url").exit_code, 0);
  EXPECT_THAT(scratch.run("webkind text --input a.jsonl --column url=meta.uri").err,
              HasSubstr("a.jsonl: no field is named 'meta.uri'"));
}

}  // namespace
}  // namespace webkind
