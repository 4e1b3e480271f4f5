#include <set>

#include "options/option.h"
#include "support/support.h"

namespace webkind {
namespace {

class ConfigFile : public testing::Test {
 protected:
  CommandResult run(const std::string& toml, const std::string& call) {
    scratch.write("etc/webkind.toml", toml);
    return scratch.run("webkind " + call + " --config etc/webkind.toml");
  }

  Scratch scratch;
};

TEST_F(ConfigFile, GivesEachVerbItsKeysWithPathsFromItsFolder) {
  scratch.write("etc/deny.txt", "a.example\n");
  const std::string toml =
      "\xEF\xBB\xBF# for all verbs\r\ndeny = ['deny.txt']\r\nmatch = 'Adult,Gambling'\r\nport = "
      "8081\r\n"
      "format = 'pihole'\r\nno-known = true\r\nthreshold = 0.9\r\n";
  EXPECT_EQ(run(toml, "url a.example bbc.com").out, "||a.example^\n");
  EXPECT_THAT(run(toml, "squid <<< a.example:443").out, HasSubstr("OK message=deny.txt:1"));
}

TEST_F(ConfigFile, YieldsToTheCommandLine) {
  const std::string toml = "model = ['url-topics', 'url-kids']\nformat = 'tsv'\n";
  EXPECT_THAT(
      run(toml, "url espn.com --model url-kids --format csv").out,
      testing::StartsWith("input,status,reason,url-kids.label,url-kids.score,url-kids.sure\n"));
}

TEST_F(ConfigFile, TakesATableForPairsAndMayHoldWhatIsRequired) {
  scratch.write("etc/sites.csv", "Website\nespn.com\n");
  EXPECT_THAT(run("input = 'sites.csv'\n[column]\nurl = 'Website'\n", "url").out,
              HasSubstr("Sports"));
  scratch.write("r.jsonl", "{\"input\":\"a\",\"status\":\"empty\"}\n");
  EXPECT_EQ(run("output = 'r.html'", "report r.jsonl").exit_code, 0);
  EXPECT_TRUE(exists(scratch / "etc/r.html"));
}

TEST_F(ConfigFile, NamesTheLineOfAMistake) {
  for (const auto& [toml, cause] :
       {std::pair{
            "\nmin_score = 0.5",
            "webkind.toml: line 2: no verb has a flag 'min_score'; did you mean 'min-score'?"},
        {"deny = \"a.txt\n", "webkind.toml: line 1: "},
        {"explain = 'no'", "line 1: explain: it takes true or false"},
        {"top = [1, 2]", "line 1: top: it takes one value"},
        {"top = -1", "line 1: top: '-1' is not a whole number"},
        {"[match]\ndeny = 'a.txt'", "line 1: match: it takes a value or an array"}}) {
    const CommandResult result = run(toml, "url a.example");
    EXPECT_EQ(result.exit_code, 2) << toml;
    EXPECT_THAT(result.err, HasSubstr(cause));
  }
  EXPECT_THAT(scratch.run("webkind url a.example --config gone.toml").err,
              HasSubstr("gone.toml: "));
}

TEST(Options, NoVerbHasAFlagTwice) {
  for (const char* verb : {"url", "text", "page", "site", "forms", "image", "annotate", "crawl",
                           "report", "squid", "serve", "train", "eval", "models"}) {
    UserSettings settings;
    std::set<std::string> seen;
    for (const Option& option : options_of(verb, settings)) {
      for (const std::string& flag : option.flags())
        EXPECT_TRUE(seen.insert(flag).second) << verb << ' ' << flag;
    }
    EXPECT_TRUE(seen.contains("config")) << verb;
  }
}

TEST(Options, TheFingerprintHasWhatShapesRowsAndNothingElse) {
  ClassifierOptions classifier;
  classifier.threads = 3;
  EXPECT_EQ(annotation_fingerprint(classifier, {.output = "out", .shard = 1, .shard_count = 2}),
            "");
  classifier.top = 2;
  classifier.use_url = false;
  EXPECT_EQ(annotation_fingerprint(classifier, {.only = {"FAQ"}, .min_score = 0.1F}),
            "use_url false\nonly FAQ\nmin_score 0.1\ntop 2\n");
}

}  // namespace
}  // namespace webkind
