#include <fmt/format.h>

#include <atomic>
#include <latch>
#include <set>

#include "base/strings.h"
#include "formats/archives/warc_reader.h"
#include "formats/streams/decompressors.h"
#include "store/store.h"
#include "support/server.h"

namespace webkind {
namespace {

using namespace std::chrono_literals;

/// Six hosts whose pages link each other. One is slow, one hangs, one drops connections, one limits
/// its rate, one wants a cookie, and one hides its pages behind refreshes and a sloppy sitemap.
class MisbehavingSite {
 public:
  enum Host : std::uint8_t {
    slow,
    hanging,
    dropping,
    limiting,
    with_cookie,
    forwarding,
    host_count
  };

  explicit MisbehavingSite(std::size_t pages) : pages_(pages) {
    for (std::size_t host = 0; host < host_count; ++host) {
      servers_[host] = std::make_unique<LoopbackServer>(
          [this, host](const std::string& target) { return answer(host, target); },
          fmt::format("127.0.1.{}", host + 1));
      origins_[host] = servers_[host]->url("");
    }
    are_all_up_.count_down();
  }

  [[nodiscard]] std::string url(std::size_t host, std::size_t page) const {
    return fmt::format("{}/p?z={}&a=1", origins_[host % host_count], page % pages_);
  }

  [[nodiscard]] bool was_asked_for_forbidden_pages() const { return was_forbidden_asked_for_; }

 private:
  std::string answer(std::size_t host, const std::string& target) {
    are_all_up_.wait();
    if (target == "/robots.txt")
      return response(200, "User-agent: *\nDisallow: /x?z=\nSitemap: " + origins_[slow] + "/map\n",
                      "");
    if (target == "/map")
      return response(200, "<urlset><url><loc>" + url(forwarding, 1) + "</loc></url></urlset>", "");
    if (target.starts_with("/x")) was_forbidden_asked_for_ = true;
    const std::size_t page = std::stoul(target.substr(target.find('=') + 1));
    const std::size_t turn = ++turns_[host];
    if (host == slow) std::this_thread::sleep_for(10ms);
    if (host == hanging && turn % 10 == 0) std::this_thread::sleep_for(400ms);
    if (host == dropping && turn % 10 == 0)
      return "HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n<p>";
    if (host == limiting && turn % 10 == 0) return response(429, "");
    if (host == with_cookie && !contains(servers_[host]->hits().back().head, "Cookie: seen=1"))
      return response(302, "", "Set-Cookie: seen=1\r\nLocation: " + target + "\r\n");
    if (host == forwarding && target.starts_with("/p"))
      return response(200,
                      fmt::format("<meta http-equiv=refresh content='0; url=/moved?z={}'>", page));
    return response(200,
                    fmt::format("<title>Page {} of {}</title><p>Football<a href='{}'>a</a><a "
                                "href='{}'>b</a><a href='{}'>c</a>"
                                "<a href='/x?z=1&a=2'>d</a>",
                                page, host, url(host, 2 * page), url(host, (2 * page) + 1),
                                url(host + 1, page)),
                    "Content-Type: text/html\r\nX-Robots-Tag: otherbot: nofollow\r\n");
  }

  std::size_t pages_;
  /// A host may still be answering after another's server has gone.
  std::array<std::string, host_count> origins_;
  std::latch are_all_up_{1};
  std::array<std::size_t, host_count> turns_{};
  std::atomic<bool> was_forbidden_asked_for_ = false;
  std::array<std::unique_ptr<LoopbackServer>, host_count> servers_;
};

// `bench/run kills` raises the count.
TEST(MisbehavingSite, EveryPageIsStoredAndArchivedOnceThoughTheCrawlerIsKilled) {
  const std::string wanted = path_in_environment("WEBKIND_KILLS");
  const std::size_t kills = wanted.empty() ? 8 : std::stoul(wanted);
  const std::size_t pages = 4 * kills;
  const MisbehavingSite site(pages);
  Scratch scratch;
  const std::string crawl = fmt::format(
      "webkind crawl '{}' --store s.db --warc a.warc.gz --scope any --allow-private --delay 0 "
      "--timeout 0.3 --quiet",
      site.url(0, 0));
  Random random(1);
  for (std::size_t kill = 0; kill < kills; ++kill)
    scratch.run(fmt::format("timeout -s KILL 0.{} {}", 150 + random.below(500), crawl));
  const auto count = [&](const char* sql) { return Database(scratch / "s.db", false).number(sql); };
  for (int run = 0;
       run == 0 || (run < 5 && count("SELECT count(*) FROM frontier WHERE state = 'failed'") > 0);
       ++run)
    ASSERT_EQ(scratch.run(crawl).exit_code, 0);

  const std::size_t all = MisbehavingSite::host_count * pages;
  EXPECT_EQ(count("SELECT count(*) FROM pages WHERE status = 'ok'"), all);
  EXPECT_EQ(count("SELECT count(DISTINCT title) FROM pages"), all);
  EXPECT_FALSE(site.was_asked_for_forbidden_pages());
  std::multiset<std::string> archived;
  WarcReader archive(scratch / "a.warc.gz");
  for (WarcRecord record; archive.next(record);) {
    EXPECT_EQ(record.damage, "");
    if (contains(record.block, "<title>")) archived.insert(record.address());
  }
  EXPECT_EQ(archived.size(), all);
  EXPECT_EQ(std::set(archived.begin(), archived.end()).size(), all);
}

}  // namespace
}  // namespace webkind
