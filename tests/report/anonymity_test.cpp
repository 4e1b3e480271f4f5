#include "support/support.h"

namespace webkind {
namespace {

std::string request_for(const std::string& url) {
  return "1797238862.100 3 10.1.0.77 TCP_MISS/200 4100 GET " + url +
         " jsmith HIER_DIRECT/192.0.2.1 -\n";
}

class Logs : public testing::Test {
 protected:
  std::string anonymous_report_of(const std::string& call) {
    EXPECT_EQ(scratch
                  .run("webkind " + call +
                       " > jsmith.jsonl; webkind report jsmith.jsonl --anonymise --output r.html")
                  .exit_code,
              0);
    const std::string report = contents_of(scratch / "r.html");
    EXPECT_FALSE(report.empty()) << call;
    EXPECT_THAT(report, Not(HasSubstr("jsmith"))) << call;
    EXPECT_THAT(report, Not(HasSubstr("10.1.0.77"))) << call;
    return report;
  }

  Scratch scratch;
  std::string request = request_for("http://maths.example/");
};

TEST_F(Logs, AreKnownBehindNoticesAndWhereverTheirFirstLineIsCut) {
  Strings openings{"Dec 14 06:25:01 proxy squid[812]: Logfile: opening log for jsmith\n"};
  for (std::size_t cut = 2; cut < request.size(); cut += 9) openings.push_back(request.substr(cut));
  std::string names;
  for (std::size_t i = 0; i < openings.size(); ++i)
    names += ' ' + scratch.write(std::to_string(i) + ".log", openings[i] + request).string();
  const std::string rows = scratch
                               .run("webkind url --model url-kids --format csv --input" + names +
                                    " | cut -d, -f1-6 | sort -u")
                               .out;
  EXPECT_EQ(rows,
            ",,,,error,bad_row\n"
            "2026-12-14T09:01:02Z,10.1.0.77,jsmith,http://maths.example/,ok,\n"
            "time,client,user,input,status,reason\n");
}

TEST_F(Logs, GiveNoRequestToAPartOfAName) {
  const std::size_t name = request.find("jsmith");
  scratch.write("a.log", std::string(70000, '\0') +
                             std::string(request).replace(name, 6, "jane doe") +
                             request.substr(0, name - 5) + request + request.substr(0, name + 3));
  EXPECT_EQ(
      scratch.run("webkind url --model url-kids --input a.log --format csv | cut -d, -f3,5").out,
      "user,status\njane doe,ok\n,error\n,error\n");
}

TEST_F(Logs, AStrayLineInAListGivesItsAddressAlone) {
  scratch.write("a.txt", "a.example\nb.example\n" + request);
  EXPECT_EQ(
      scratch.run("webkind url --model url-kids --input a.txt --format csv | cut -d, -f1").out,
      "input\na.example\nb.example\nhttp://maths.example/\n");
}

TEST_F(Logs, AnAnonymousReportNamesNoPersonOrDevice) {
  scratch.write("jsmith.txt", "maths.example\n");
  scratch.write("a.log",
                request + request_for("http://a.example/~jsmith?u=jsmith") +
                    request_for("http://10.1.0.77/") + request_for("http://jsmith-ipad.local/") +
                    request_for("jsmith.corp:443") + request_for("jsmith.fritz.box:443") +
                    request_for("http://mary.jsmith/") + request_for("http://maths.co.za/"));
  EXPECT_THAT(anonymous_report_of("url --input a.log --deny jsmith.txt"),
              HasSubstr("maths.example"));
  EXPECT_THAT(anonymous_report_of("url --input a.log --keep user"), HasSubstr("maths.co.za"));
}

TEST_F(Logs, AnAnonymousReportHasNoLineThatWasNotUnderstood) {
  scratch.write(
      "a.log",
      "Dec 14 09:01:02 dnsmasq[7]: query[A] maths.example from 10.1.0.77\n10.1.0.77\njsmith\n" +
          request);
  scratch.write("jsmith.html",
                "<title>jsmith</title><p>The football team of jsmith won.<form "
                "action=/jsmith><input name=jsmith></form>");
  for (const char* call : {"url --input a.log", "text --input a.log", "page --input a.log",
                           "page jsmith.html --components --text", "forms jsmith.html"})
    anonymous_report_of(call);
}

TEST(Report, HasNoPasswordOfAKeptAddress) {
  Scratch scratch;
  scratch.write(
      "a.jsonl",
      R"({"url":"http://anna:hunter2@a.example/","also":["ftp://anna:hunter2@b.example/"]})");
  ASSERT_EQ(scratch
                .run("webkind url --input a.jsonl --keep all > r.jsonl && webkind report r.jsonl "
                     "--output r.html")
                .exit_code,
            0);
  EXPECT_THAT(contents_of(scratch / "r.html"),
              testing::AllOf(HasSubstr("ftp://b.example/"), Not(HasSubstr("hunter2"))));
}

}  // namespace
}  // namespace webkind
