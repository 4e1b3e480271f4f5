// Holds the block lists to the filter that they stand for.

#include <span>
#include <unordered_set>

#include "filter/dns_server.h"
#include "model/known_sites.h"
#include "web/addresses/wrappers.h"
#include "webkind/webkind.h"

namespace webkind {
namespace {

constexpr const char* exported_policy =
    "p=Gambling or Search or Social or Anonymizers or Malware or (Games and not Education)";

class DnsExport : public DnsServer {
 protected:
  /// The user's entries lie within each other, and below blocked sites of the table.
  void export_table(const std::string& format) {
    const auto deny = scratch.write(
        "deny",
        "d.example\nx.ok.d.example\nlocal=/*.sub.example/\n|only.example^\nbücher.example\n"
        "||spared.example^$denyallow=a.spared.example\nlocal=/www.w.example/\n.denied\n");
    const auto allow = scratch.write("allow", "help.bet365.com\nok.d.example\na.b.c.d.example\n");
    const auto feed = scratch.write("feed", "0.0.0.0 bad.example\n");
    const auto known =
        scratch.write("k.csv", "url,label\nplay.example,Games\nlearn.play.example,Education\n");
    filter = std::make_unique<UrlClassifier>(
        std::vector{Model::load("site-categories")},
        ClassifierOptions{
            .filter = {.allow = {allow}, .deny = {deny}, .policies = {exported_policy}},
            .known = {known, "Malware=" + feed.string()}});
    const CommandResult result = scratch.run(fmt::format(
        "webkind url --model site-categories --from-table --policy '{}' --deny deny --allow allow "
        "--known k.csv --known Malware=feed --format {} > list",
        exported_policy, format));
    ASSERT_EQ(result.exit_code, 0) << result.err;
  }

  static std::string_view entry_covering(std::string_view host,
                                         const std::unordered_set<std::string_view>& entries) {
    while (!host.empty() && !entries.contains(host)) host = parent_domain(host);
    return host;
  }

  /// Judges every host of the table, and asks the server about each. Left out are those that pass
  /// and lie below no entry, and nine in ten of the blocked ones that have an entry of their own.
  void expect_agreement() {
    Strings hosts;
    for (const char* site :
         {"d.example", "ok.d.example", "x.ok.d.example", "c.d.example", "b.c.d.example",
          "a.b.c.d.example", "sub.example", "only.example", "xn--bcher-kva.example", "a.denied",
          "spared.example", "a.spared.example", "w.example", "bad.example", "play.example",
          "learn.play.example", "bet365.com", "help.bet365.com", "google.com"}) {
      for (const char* prefix : {"", "www.", "q.", "q.q."})
        hosts.push_back(prefix + std::string(site));
    }
    const std::size_t own_hosts = hosts.size();
    const auto shipped = KnownSites::shipped();
    for (const SiteTable& table : shipped->tables()) {
      const std::string names = table.names();
      for (const std::string_view name : split(names, "\n"))
        hosts.emplace_back(name.starts_with('.') ? "qq" + std::string(name) : name);
    }
    for (const std::string& wrapper : wrappers_by_subdomain()) {
      EXPECT_FALSE(resolves(port, "m-bet365-com." + wrapper)) << wrapper;
      std::erase(hosts, "qq." + wrapper);
    }
    EXPECT_TRUE(resolves(port, "cdn.ampproject.org"));
    const std::string list = words_of_list();
    const std::vector<std::string_view> words = split(list, " ");
    const std::unordered_set<std::string_view> entries(words.begin(), words.end());
    std::array<std::size_t, 2> counts{};
    std::vector<Record> records;
    for (std::size_t i = 0; i < hosts.size() && !HasFailure(); ++i) {
      constexpr std::size_t batch = 4096;
      if (i % batch == 0) {
        const auto part = std::span(hosts).subspan(i, std::min(batch, hosts.size() - i));
        records = filter->classify({part.begin(), part.end()});
      }
      const auto& decision = records[i % batch].decision;
      if (!decision) continue;
      const std::string host = to_ascii_host(hosts[i]).value_or("");
      const std::string_view entry = entry_covering(host, entries);
      const bool is_plain = decision->matches ? entry == host && i % 10 != 0 : entry.empty();
      if (i >= own_hosts && is_plain) continue;
      ++counts.at(decision->matches ? 1 : 0);
      EXPECT_EQ(!resolves(port, host), decision->matches) << host;
    }
    EXPECT_GT(counts[0], 100);
    EXPECT_GT(counts[1], 1000);
  }

  [[nodiscard]] std::string words_of_list() const {
    std::string list = contents_of(scratch / "list");
    for (auto at = list.find("*."); at != npos; at = list.find("*.", at)) list.replace(at, 2, "  ");
    std::ranges::replace_if(list, [](char c) { return c == '/' || c == '\n'; }, ' ');
    return list;
  }

  std::unique_ptr<UrlClassifier> filter;
};

TEST_F(DnsExport, DnsmasqBlocksWhatTheFilterDoesOnTheWholeTable) {
  export_table("dnsmasq");
  start_dnsmasq(port, fmt::format("--server=127.0.0.1#{} --conf-file=list", upstream));
  expect_agreement();
}

TEST_F(DnsExport, UnboundBlocksWhatTheFilterDoesOnTheWholeTable) {
  export_table("rpz");
  ASSERT_EQ(scratch.run("PATH=$PATH:/usr/bin:/usr/sbin named-checkzone rpz.local list").exit_code,
            0);
  start_unbound("rpz:\nname: rpz.local\nzonefile: list");
  expect_agreement();
}

std::string exported(Scratch& scratch, const std::string& flags) {
  const CommandResult result = scratch.run("bash -c 'webkind url --model site-categories " + flags +
                                           R"( | grep -v -e ^.TTL -e "^@ "')");
  return result.out + result.err;
}

std::string lacks(std::string_view file, std::string_view entries, std::string_view first) {
  return fmt::format(
      "webkind: {}: a block list holds only hosts, and so lacks {} with a path, a port, an address "
      "or a pattern, such as {}\n",
      file, entries, first);
}

TEST(BlockLists, EachFormatSparesWhatIsAllowedBelowABlockedSite) {
  Scratch scratch;
  scratch.write("k.csv", "url,label\na.example,Games\nx.a.example,Games\nb.example,News\n");
  scratch.write("wrappers", join(wrappers_by_subdomain(), "\n"));
  for (const auto& [format, list] : std::map<std::string, std::string>{
           {"dnsmasq", "server=/ok.a.example/#\nlocal=/a.example/\n"},
           {"pihole", "@@||ok.a.example^\n||a.example^\n"},
           {"e2guardian", "#except ok.a.example\na.example\n"},
           {"hosts", "0.0.0.0 a.example\n0.0.0.0 x.a.example\n0.0.0.0 www.a.example\n"},
           {"rpz",
            "ok.a.example CNAME rpz-passthru.\n*.ok.a.example CNAME rpz-passthru.\n"
            "a.example CNAME .\n*.a.example CNAME .\n"}}) {
    EXPECT_EQ(exported(scratch,
                       "--no-known --known k.csv --allow <(echo ok.a.example) --match Games "
                       "--allow wrappers --from-table --format " +
                           format),
              list);
  }
}

TEST(BlockLists, AListOfTheHostsInALogSparesTheirKnownSubdomainsToo) {
  Scratch scratch;
  scratch.write("deny", "elsewhere.example\n");
  const std::string list =
      exported(scratch, "--match Search --deny deny --format dnsmasq www.google.com:443");
  EXPECT_THAT(list, testing::StartsWith("local=/google.com/\n"));
  EXPECT_THAT(list, HasSubstr("server=/classroom.google.com/#\n"));
  EXPECT_THAT(list, HasSubstr("local=/elsewhere.example/\n"));
  EXPECT_EQ(exported(scratch, "--match Gambling --format pihole www-bet365-com.translate.goog"),
            "||www-bet365-com.translate.goog^\n");
}

TEST(BlockLists, OnesOwnDenialsAndFeedsAreInTheListOfAnyInput) {
  Scratch scratch;
  scratch.write("deny", "d.example\n");
  scratch.write("allow", "ok.d.example\nschools.example\n");
  scratch.write("feed", "0.0.0.0 bad.schools.example\n");
  for (const auto& [format, list] : std::map<std::string, std::string>{
           {"dnsmasq", "local=/d.example/\nserver=/ok.d.example/#\nlocal=/bad.schools.example/\n"},
           {"pihole", "||d.example^\n@@||ok.d.example^\n||bad.schools.example^\n"},
           {"hosts", "0.0.0.0 d.example\n0.0.0.0 bad.schools.example\n0.0.0.0 www.d.example\n"}}) {
    EXPECT_EQ(exported(scratch,
                       "--no-known --deny deny --allow allow --known Malware=feed --match Malware "
                       "other.example --format " +
                           format),
              list);
  }
}

TEST(BlockLists, ANameThatDnsCannotHoldIsLeftOut) {
  Scratch scratch;
  const std::string label(63, 'a');
  const std::string longest = fmt::format("{0}.{0}.{0}.{1}.example", label, label.substr(10));
  scratch.write("deny", "\\.example$\n\\.rpz-ip$\n");
  scratch.write("in", fmt::format("a{0}.example\na..b.example\na$b.example\n192.0.2.1\nb.{1}\n{1}\n"
                                  "8.0.0.0.10.rpz-ip\n",
                                  label, longest));
  const std::string warning = lacks("deny", "2 entries", "line 1");
  EXPECT_EQ(exported(scratch, "--deny deny --input in --format hosts"),
            "0.0.0.0 " + longest + "\n0.0.0.0 8.0.0.0.10.rpz-ip\n" + warning);
  EXPECT_THAT(exported(scratch, "--deny deny --input in --format rpz ok.example"),
              testing::Eq("ok.example CNAME .\n*.ok.example CNAME .\n" + warning));
}

TEST(BlockLists, EachFileSaysHowManyOfItsEntriesAreNoHost) {
  Scratch scratch;
  scratch.write("deny",
                "https://b.example/\n*casino*\n192.0.2.0/24\na.example/path\n||c.example:81^\n"
                "^ads[0-9]+\\.\n");
  scratch.write("allow", "b.example/lessons\n");
  scratch.write("feed", "# Feed\n192.0.2.1\n");
  scratch.write("k.csv", "url,label\nd.example,News\nd.example/games,Games\n");
  EXPECT_EQ(exported(scratch,
                     "--no-known --deny deny --allow allow --known Malware=feed --known k.csv "
                     "--match Malware,Games --format dnsmasq x.example"),
            "local=/b.example/\n" + lacks("deny", "5 entries", "line 2") +
                lacks("allow", "1 entry", "line 1") + lacks("feed", "1 entry", "line 2") +
                lacks("k.csv", "1 entry", "row 2"));
}

TEST(BlockLists, AListOfTheTableClosesWrappersUnlessTheyAreAllowed) {
  Scratch scratch;
  scratch.write("deny", "a.example\n");
  scratch.write("allow", "ampproject.org\nbing-amp.com\nwww-nasa-gov.translate.goog\n");
  const std::string flags = "--no-known --deny deny --allow allow --from-table --format ";
  EXPECT_EQ(exported(scratch, flags + "dnsmasq"),
            "local=/a.example/\nserver=/www-nasa-gov.translate.goog/#\nlocal=/*.translate.goog/\n"
            "local=/*.webpkgcache.com/\n");
  EXPECT_EQ(exported(scratch, flags + "pihole"),
            "||a.example^\n@@||www-nasa-gov.translate.goog^\n||translate.goog^\n"
            "||webpkgcache.com^\n");
}

}  // namespace
}  // namespace webkind
