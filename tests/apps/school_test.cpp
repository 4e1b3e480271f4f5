// Follows docs/filters.md with the real Squid, and holds examples/school.toml to a school's hosts.

#include <fmt/format.h>

#include <regex>

#include "base/strings.h"
#include "support/server.h"

namespace webkind {
namespace {

TEST(SchoolSettings, BlockWhatASchoolWouldAndNothingThatItNeeds) {
  std::map<std::string, std::string> hosts;
  std::string section;
  const std::string text = contents_of(fixture("school_hosts.txt"));
  for (const std::string_view line : split(text, "\n")) {
    if (line.starts_with('[')) section = line;
    if (line.starts_with('[') || line.starts_with('#')) continue;
    for (const std::string_view host : split(line, " "))
      hosts[section] += fmt::format("{0} {0}:443 pupils\n", host);
  }
  const auto answered = [&](const std::string& name, std::string_view reply) {
    Scratch scratch;
    scratch.write("in", hosts.at(name));
    const CommandResult result = scratch.run(
        fmt::format("cut -d' ' -f2- in | webkind squid --config {} | paste in - | grep '\t{} '",
                    example("school.toml").string(), reply));
    EXPECT_EQ(result.err, "");
    return result.out;
  };
  const std::string missed = answered("[unwanted]", "ERR");
  EXPECT_LE(std::ranges::count(missed, '\n'),
            std::ranges::count(hosts.at("[unwanted]"), '\n') * 8 / 100)
      << missed;
  EXPECT_EQ(answered("[needed]", "OK"), "");
}

TEST(SchoolSettings, BlockPublicResolversAtTheirAddressesUnlessTheyAreAllowed) {
  Scratch scratch;
  scratch.write("allow", "1.1.1.3\n");
  const auto replies = [&](const std::string& requests) {
    return scratch
        .run(fmt::format("printf '%s pupils\\n' {} | webkind squid --config {} --allow allow | "
                         "cut -d' ' -f1 | sort -u",
                         requests, example("school.toml").string()))
        .out;
  };
  EXPECT_EQ(replies("1.1.1.1:443 https://8.8.4.4/dns-query 0x08080808:443 9.9.9.9:853 "
                    "'[2606:4700:4700::1111]:443' '[::ffff:8.8.8.8]:443' 94.140.15.15:443 "
                    "223.5.5.5:443 76.76.2.11:443 194.242.2.2:443 45.90.28.0:443 "
                    "185.228.168.9:443 208.67.222.222:443 1.12.12.12:443 45.11.45.11:443"),
            "OK\n");
  EXPECT_EQ(replies("1.1.1.3:443 8.8.8.9:443 192.0.2.1:443 '[2001:db8::1]:443'"), "ERR\n");
}

/// Lays out a machine in a scratch folder. Whatever leaves Squid or `site` goes to `web`.
class SchoolWalk : public testing::Test {
 protected:
  void SetUp() override {
    if (scratch.run("test -x /usr/sbin/squid && command -v curl").exit_code != 0)
      GTEST_SKIP() << "squid is not installed";
    shell(fmt::format(
        "chmod a+rx .; mkdir -p opt/webkind/bin opt/webkind/share/webkind/school usr/share/squid "
        "etc/systemd/system var/log/squid; chmod a+w var/log/squid\n"
        "ln -s {0} opt/webkind/bin/webkind; mkdir usr/share/squid/errors\n"
        "cp -rL /usr/share/squid/errors/templates usr/share/squid/errors/\n"
        "cp {1}/examples/school.toml {1}/packaging/school/* opt/webkind/share/webkind/school/\n"
        "sed -i \"s#/var/#$PWD/var/#\" opt/webkind/share/webkind/school/school.toml",
        WEBKIND_COMMAND, WEBKIND_SOURCE));
  }

  void TearDown() override { scratch.run("test ! -s pid || kill $(cat pid)"); }

  std::string shell(const std::string& lines) {
    scratch.write("lines", lines);
    const CommandResult result = scratch.run("bash -e lines");
    EXPECT_EQ(result.exit_code, 0) << lines << '\n' << result.err;
    return result.out;
  }

  /// Moves the machine's paths into the scratch folder, and leaves files to the test's own user.
  [[nodiscard]] std::string relocated(const std::string& text) const {
    const std::string moved = std::regex_replace(text, std::regex("(^|[ ':=])/(etc|opt|usr|var)/"),
                                                 "$1" + (scratch / "").string() + "$2/");
    return std::regex_replace(moved, std::regex(" -o proxy"), "");
  }

  /// Gives the manual's block of code that holds `words`.
  [[nodiscard]] std::string block_with(std::string_view words) const {
    const std::size_t at = manual.find(words);
    const std::size_t start = manual.find('\n', manual.rfind("```", at)) + 1;
    return relocated(manual.substr(start, manual.find("```", at) - start));
  }

  void start_squid() {
    scratch.write(
        "squid.conf",
        std::regex_replace(block_with("external_acl_type"), std::regex("10.2.0.0/16"),
                           "127.0.0.2") +
            fmt::format("http_port {}\ncache_peer 127.0.0.1 parent {} 0 no-query no-digest "
                        "no-netdb-exchange\nnever_direct allow all\nhttp_access allow all\n"
                        "error_directory {}\ndns_nameservers 127.0.0.1\nvisible_hostname test\n"
                        "pid_filename none\ncache_log /dev/null\npinger_enable off\n"
                        "shutdown_lifetime 0 seconds\ncache deny all\n",
                        proxy, web.url("").substr(web.url("").rfind(':') + 1),
                        (scratch / "usr/share/squid/errors/templates").string()));
    shell("/usr/sbin/squid -N -n t$$ -f squid.conf < /dev/null > squid.out 2>&1 & echo $! > pid");
  }

  /// Gives the page, and after it the status of the request or of its tunnel.
  std::string get(const std::string& url, const char* client = "127.0.0.1") {
    return scratch
        .run(fmt::format("curl -s -m 60 --retry 30 --retry-connrefused --retry-delay 1 --interface "
                         "{} -x {} -w ' %{{http_code}} %{{http_connect}}' '{}'",
                         client, proxy, url))
        .out;
  }

  /// Runs the command of an installed service, as systemd would read it.
  void run_service(const std::string& name, const std::string& more = "") {
    const std::string unit = contents_of(scratch / ("etc/systemd/system/" + name + ".service"));
    std::smatch line;
    ASSERT_TRUE(std::regex_search(unit, line, std::regex("StateDirectory=(.*)[^]*ExecStart=(.*)")));
    const std::string command = std::regex_replace(line.str(2), std::regex("([$%])\\1"), "$1");
    shell(fmt::format("mkdir -p var/lib/{}; export http_proxy={} https_proxy={}\n{} {}",
                      line.str(1), web.url(""), web.url(""), relocated(command), more));
  }

  Scratch scratch;
  const std::string manual = contents_of(WEBKIND_SOURCE "/docs/filters.md");
  const LoopbackServer web{[](const std::string& target) {
    if (!target.starts_with("http://") || !target.ends_with('/')) return response(404, "");
    return response(200,
                    contains(target, "mentari4821")
                        ? "<title>Online casino and sports betting</title><p>Play slots, poker, "
                          "blackjack and roulette for real money. Deposit today for a welcome "
                          "bonus and free spins, and bet on football at the best odds."
                        : "welcome");
  }};
  // The port of a server that has just gone is free.
  const std::string proxy = LoopbackServer(std::map<std::string, std::string>()).url("").substr(7);
};

TEST_F(SchoolWalk, TheManualLeadsFromInstallingToTheNextDay) {
  using testing::EndsWith;
  shell(block_with("mkdir -p /etc/webkind"));
  start_squid();
  EXPECT_EQ(get("http://en.wikipedia.org/"), "welcome 200 000");
  EXPECT_THAT(get("http://poki.com/"),
              testing::ContainsRegex("<b>poki.com</b>.*<b>Games</b>.* 403 000"));
  EXPECT_EQ(get("http://poki.com/", "127.0.0.2"), "welcome 200 000");
  EXPECT_THAT(get("http://www.bet365.com/", "127.0.0.2"), HasSubstr("<b>Gambling</b>"));
  EXPECT_EQ(get("https://www-bet365-com.translate.goog/"), " 000 403");
  EXPECT_THAT(get("http://www.google.com/url?q=https%3A%2F%2Fwww.bet365.com%2F"),
              testing::ContainsRegex("bet365.*<b>Gambling</b>"));
  scratch.write("etc/webkind/deny.txt", "# Ours\nnasa.gov\n");
  EXPECT_THAT(get("http://www.nasa.gov/"), HasSubstr("<b>deny.txt:2</b>"));
  EXPECT_THAT(get("http://mentari4821.example/"), EndsWith(" 200 000"));

  shell(
      "for i in $(seq 300); do grep -q mentari var/log/squid/access.log && break; sleep 0.1; done\n"
      "cp var/log/squid/access.log var/log/squid/access.log.1");
  EXPECT_THAT(contents_of(scratch / "var/log/squid/access.log.1"),
              testing::ContainsRegex("TCP_DENIED/403 [^\n]*translate.goog:443 [^\n]* Gambling\n"));
  EXPECT_THAT(contents_of(scratch / "var/log/squid/access.log.1"), HasSubstr("/url?q=https"));
  shell("systemctl() { for timer in \"${@:3}\"; do test -f etc/systemd/system/$timer; done; }\n" +
        block_with("systemctl enable"));
  run_service("webkind-report");
  EXPECT_THAT(shell("cat var/lib/webkind/reports/*day.html"),
              testing::AllOf(HasSubstr("bet365.com"), HasSubstr("deny.txt:2")));
  // With the flag, no name is looked up to see whether it is private.
  run_service("webkind-site", "--allow-private --delay 0");
  EXPECT_THAT(contents_of(scratch / "var/lib/webkind/found.csv"), HasSubstr("mentari4821.example"));
  EXPECT_THAT(get("http://www.mentari4821.example/"), HasSubstr("<b>Gambling</b>"));

  shell(block_with("--from-table"));
  scratch.write("safe", block_with("forcesafesearch"));
  EXPECT_EQ(shell("grep -E '^(nasa.gov|poki.com) ' var/lib/webkind/pupils.rpz\n"
                  "head -3 var/lib/webkind/pupils.rpz | cat - safe > zone\n"
                  "PATH=$PATH:/usr/bin:/usr/sbin named-checkzone -q -i none rpz.local zone"),
            "nasa.gov CNAME .\npoki.com CNAME .\n");
}

}  // namespace
}  // namespace webkind
