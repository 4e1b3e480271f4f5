#include "support/support.h"

namespace webkind {
namespace {

class SafeOutput : public testing::Test {
 protected:
  /// Runs a call that writes to `name`, which must stay as it is.
  CommandResult expect_spared(const std::string& name, const std::string& call, int exit_code) {
    const std::string before = contents_of(scratch / name);
    CommandResult result = scratch.run("webkind " + call + " --output " + name);
    EXPECT_EQ(result.exit_code, exit_code) << call << '\n' << result.err;
    EXPECT_EQ(contents_of(scratch / name), before) << call;
    return result;
  }

  Scratch scratch;
};

TEST_F(SafeOutput, NoFileThatTheRunReadsIsReplaced) {
  scratch.write("known.csv", "url,label\na.example,Games\n");
  scratch.write("list.txt", "a.example\n");
  scratch.write("trades.csv", "label\nBakery\nLaw\n");
  scratch.write("saved/a.html", "<p>The football team won the match.");
  scratch.write("rows.csv", "file\nsaved/a.html\n");
  scratch.write("ut1/games/domains", "a.example\n");
  std::filesystem::copy_file(fixture("store-1.db"), scratch / "s.db");
  std::filesystem::copy_file(fixture("model-1.safetensors"), scratch / "m.bin");
  expect_spared("known.csv", "url a.example --known known.csv", 2);
  expect_spared("ut1/games/domains", "url a.example --known ut1 --match Games --format pihole", 2);
  expect_spared("list.txt", "url a.example --deny list.txt --format pihole", 2);
  expect_spared("list.txt", "url b.example --allow ./list.txt --format jsonl", 2);
  expect_spared("list.txt", "url --format jsonl < list.txt", 2);
  expect_spared("trades.csv", "text bread --labels trades.csv", 2);
  expect_spared("m.bin", "url a.example --model m.bin --format jsonl", 2);
  expect_spared("s.db", "page s.db --format jsonl", 2);
  expect_spared("s.db", "page saved --store s.db --format jsonl", 2);
  expect_spared("s.db", "report s.db", 2);
  expect_spared("saved/a.html", "page saved --format jsonl", 2);
  expect_spared("saved/a.html", "page --input rows.csv --format jsonl", 2);
  expect_spared("list.txt", "train known.csv --vectors list.txt", 2);
}

TEST_F(SafeOutput, NoStoreOrArchiveIsReplaced) {
  std::filesystem::copy_file(fixture("store-1.db"), scratch / "s.db");
  scratch.write("plain", "WARC/1.1\r\n");
  scratch.write("a.warc.gz", "\x1F\x8B");
  for (const char* name : {"s.db", "plain", "a.warc.gz"})
    expect_spared(name, "url a.example --format csv", 2);
}

TEST_F(SafeOutput, AMissingLogOrAnEmptyPipeLeavesTheBlockList) {
  scratch.write("blocked.conf", "local=/bets.example/\n");
  scratch.write("today.log", "wikipedia.org\n");
  for (const std::string input :
       {"--input today.log today.log.1", "--input today.log today.log.*.gz", "< /dev/null"})
    expect_spared("blocked.conf", "url --match Gambling --format dnsmasq " + input, 1);
  EXPECT_EQ(scratch.run("webkind url --input today.log 192.0.2.1 a.example/list.txt | wc -l").out,
            "3\n");
}

TEST_F(SafeOutput, EmptyResultsLeaveTheReport) {
  scratch.write("day.jsonl", "");
  scratch.write("day.html", "<p>Yesterday");
  expect_spared("day.html", "report day.jsonl", 1);
}

TEST_F(SafeOutput, ResultsMayLieInTheFolderThatIsRead) {
  scratch.write("saved/a.html", "<p>The football team won the match.");
  scratch.write("saved/results.csv", "old");
  EXPECT_EQ(scratch.run("webkind page saved --output saved/results.csv").exit_code, 0);
  EXPECT_THAT(contents_of(scratch / "saved/results.csv"), HasSubstr("saved/a.html,ok"));
}

TEST_F(SafeOutput, EarlierResultsOutlastAnInputOfNoUse) {
  scratch.write("blocked.conf", "local=/bets.example/\n");
  scratch.write("day.jsonl", "{}\n");
  for (const char* log :
       {"", "<h1>502 Bad Gateway</h1>\n", "<html>\n<body>\nBad Gateway\n", "Service Unavailable\n",
        "2026/03/02 10:00:00 kid1| Logfile: opening log stdio:/var/log/access.log\n"}) {
    scratch.write("a.log", log);
    expect_spared("blocked.conf", "url --input a.log --match Gambling --format dnsmasq", 1);
    expect_spared("day.jsonl", "url --input a.log", 1);
  }
  scratch.write("a.log", "Forbidden\n");
  expect_spared("blocked.conf", "url --input a.log --match Gambling --format dnsmasq", 1);
  EXPECT_THAT(expect_spared("day.jsonl", "page gone.html", 1).err, HasSubstr("gone.html"));
}

TEST_F(SafeOutput, ABlockListHasAWwwHostThatIsDeniedAlone) {
  scratch.write("deny.txt", "0.0.0.0 www.a.example\nb.example\n");
  EXPECT_EQ(
      scratch
          .run("webkind url www.a.example b.example www.b.example --deny deny.txt --format dnsmasq")
          .out,
      "local=/www.a.example/\nlocal=/b.example/\n");
}

TEST_F(SafeOutput, AHarmlessDayEmptiesTheBlockList) {
  scratch.write("blocked.conf", "local=/bets.example/\n");
  EXPECT_EQ(
      scratch
          .run("webkind url wikipedia.org --match Gambling --format dnsmasq --output blocked.conf")
          .exit_code,
      0);
  EXPECT_TRUE(std::filesystem::exists(scratch / "blocked.conf"));
  EXPECT_EQ(contents_of(scratch / "blocked.conf"), "");
}

TEST_F(SafeOutput, ARunThatMissesAFileKeepsTheOldAndTheNewResults) {
  scratch.write("a.html", "<p>The football team won the match.");
  scratch.write("pages.csv", "old");
  EXPECT_THAT(expect_spared("pages.csv", "page a.html gone.html", 1).err,
              HasSubstr("pages.partial.csv"));
  EXPECT_THAT(contents_of(scratch / "pages.partial.csv"), HasSubstr("a.html,ok"));
}

}  // namespace
}  // namespace webkind
