#include "support/support.h"

namespace webkind {
namespace {

using ::testing::ContainsRegex;

/// Gives a shell line that runs `command` on a terminal, with `keys` typed a moment later.
std::string on_terminal(const std::string& command, const std::string& keys = "") {
  return "(sleep 1; printf '" + keys +
         "'; until [ -e ended ]; do sleep 0.1; done) | { timeout 20 script -qec '" + command +
         "' /dev/null; echo \"exit $?\"; touch ended; }";
}

TEST(Help, OpensWithExamplesAndGroupsTheFlags) {
  Scratch scratch;
  EXPECT_THAT(
      scratch.run("webkind train --help").out,
      ContainsRegex(
          "^Trains.*Examples:\n  webkind train .*Input:.*The network:.*--\\[no-\\]tune-vectors"));
  const std::string manual = scratch.run("webkind manual").out;
  EXPECT_THAT(manual, HasSubstr(".SS \\&Fetching"));
}

TEST(Help, ShowsTheDefaultOfEachField) {
  EXPECT_THAT(Scratch().run("webkind crawl --help").out,
              ContainsRegex("--timeout N +Seconds for one request; by default 30\n.*--max-bytes N "
                            ".*by default 10000000\n"));
}

TEST(Flags, AVerbRefusesThoseThatItHasNoUseFor) {
  EXPECT_THAT(Scratch().run("webkind crawl a.example --store s --sheet 1").err,
              HasSubstr("crawl has no flag '--sheet'"));
  EXPECT_THAT(Scratch().run("webkind eval a.csv --folds 2 --name x").err,
              HasSubstr("eval has no flag '--name'"));
}

TEST(Help, SuggestsWhatWasMeant) {
  Scratch scratch;
  scratch.write("a.csv", "Website\na.example\n");
  for (const auto& [call, meant] : {std::pair{"froms", "'forms'"},
                                    {"train a.csv --ouptut m", "'--output'"},
                                    {"url a.org --explian", "'--explain'"},
                                    {"url a.org --model url-topic", "'url-topics'"},
                                    {"url a.org --only Sprots", "'Sports'"},
                                    {"url --input a.csv --column url=Webiste", "mean 'Website'"}}) {
    EXPECT_THAT(scratch.run(std::string("webkind ") + call).err, HasSubstr(meant)) << call;
  }
}

TEST(Completion, OffersVerbsFlagsChoicesAndModelsInBash) {
  const auto offered = [](const std::string& words) {
    return Scratch()
        .run("source <(webkind completion bash); COMP_WORDS=(webkind " + words +
             "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _webkind; echo ${COMPREPLY[@]}")
        .out;
  };
  EXPECT_EQ(offered("an"), "annotate\n");
  EXPECT_EQ(offered("page --ex"), "--explain\n");
  EXPECT_EQ(offered("url --format d"), "dnsmasq\n");
  EXPECT_EQ(offered("url --model url-k"), "url-kids\n");
}

TEST(Terminal, IsToldOfTheWaitAndEndsItWithOneKey) {
  for (const std::string verb : {"url", "text", "page"})
    EXPECT_THAT(Scratch().run(on_terminal("webkind " + verb, "\\004")).out,
                ContainsRegex("waiting for one item.*exit 0"))
        << verb;
}

TEST(Terminal, ShowsTheProgressOfALongRun) {
  Scratch scratch;
  scratch.write("slow",
                "for i in 1 2 3 4 5; do echo a.org; sleep 0.4; done | webkind url --output a.csv");
  EXPECT_THAT(scratch.run(on_terminal("bash slow")).out,
              ContainsRegex("[0-9] items, [0-9]+ a second"));
}

}  // namespace
}  // namespace webkind
