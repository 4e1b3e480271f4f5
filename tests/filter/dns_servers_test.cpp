// Holds the lists of DNS servers to what those servers make of them, on loopback.

#include <arpa/inet.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <optional>

#include "base/strings.h"
#include "filter/site_lists.h"
#include "support/support.h"

namespace webkind {
namespace {

class UdpSocket {
 public:
  UdpSocket() : descriptor_(::socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0)) {}
  UdpSocket(const UdpSocket&) = delete;
  UdpSocket& operator=(const UdpSocket&) = delete;
  ~UdpSocket() { ::close(descriptor_); }

  static std::uint16_t free_port() {
    const UdpSocket socket;
    sockaddr_in address = loopback(0);
    socklen_t size = sizeof address;
    EXPECT_EQ(::bind(socket.descriptor_, reinterpret_cast<sockaddr*>(&address), size), 0);
    ::getsockname(socket.descriptor_, reinterpret_cast<sockaddr*>(&address), &size);
    return ntohs(address.sin_port);
  }

  /// Sends a datagram until a reply comes, since the server may still be starting.
  [[nodiscard]] std::string exchange(std::uint16_t port, const std::string& datagram) const {
    const sockaddr_in address = loopback(port);
    pollfd input{descriptor_, POLLIN, 0};
    for (int attempt = 0; attempt < 200 && input.revents == 0; ++attempt) {
      ::sendto(descriptor_, datagram.data(), datagram.size(), 0,
               reinterpret_cast<const sockaddr*>(&address), sizeof address);
      ::poll(&input, 1, 100);
    }
    std::array<char, 512> reply{};
    const ssize_t size = ::recv(descriptor_, reply.data(), reply.size(), MSG_DONTWAIT);
    return {reply.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
  }

 private:
  static sockaddr_in loopback(std::uint16_t port) {
    return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  }

  int descriptor_;
};

/// Says whether the server gives a host an address in 203.0.113.0/24, which stands for the web.
bool resolves(std::uint16_t port, const std::string& host) {
  std::string query("\0\1\1\0\0\1\0\0\0\0\0\0", 12);
  for (const std::string_view label : split(host, "."))
    (query += static_cast<char>(label.size())) += label;
  const std::string reply = UdpSocket().exchange(port, query.append("\0\0\1\0\1", 5));
  if (reply.empty()) throw std::runtime_error("the server does not answer");
  return contains(reply, {"\0\4\xCB\0\x71", 5});
}

class DnsServer : public testing::Test {
 protected:
  static constexpr int sites = 60;

  void SetUp() override {
    if (scratch.run("test -x /usr/sbin/dnsmasq -a -x /usr/sbin/unbound").exit_code != 0)
      GTEST_SKIP() << "dnsmasq or unbound is not installed";
    start_dnsmasq(upstream, "--address=/#/203.0.113.1");
    ASSERT_TRUE(resolves(upstream, "a.example"));
    port = UdpSocket::free_port();
  }

  void TearDown() override { scratch.run("test ! -f pids || kill $(cat pids)"); }

  void start(const std::string& command) {
    scratch.run(command + " < /dev/null >> log 2>&1 & echo $! >> pids");
  }

  void start_dnsmasq(std::uint16_t own_port, const std::string& flags) {
    start(
        fmt::format("/usr/sbin/dnsmasq --no-daemon --conf-file=/dev/null --no-resolv --no-hosts "
                    "--bind-interfaces --listen-address=127.0.0.1 --port={} {}",
                    own_port, flags));
  }

  void start_unbound(const std::string& more) {
    scratch.write(
        "unbound.conf",
        fmt::format("forward-zone:\nname: .\nforward-addr: 127.0.0.1@{}\nserver:\n"
                    "interface: 127.0.0.1@{}\ndo-ip6: no\ndo-tcp: no\nchroot: \"\"\n"
                    "username: \"\"\npidfile: \"\"\nuse-syslog: no\ndirectory: \"{}\"\n"
                    "do-not-query-localhost: no\nmodule-config: \"respip iterator\"\n{}\n",
                    upstream, port, (scratch / "").string(), more));
    start("/usr/sbin/unbound -d -c unbound.conf");
  }

  /// Gives each site a few lines, each drawn from `forms` and about a name drawn from `prefixes`.
  static std::string random_lines(const Strings& prefixes, const Strings& forms) {
    Random random(1);
    std::string lines;
    for (int site = 0; site < sites; ++site) {
      for (const std::string& prefix : prefixes) {
        if (random.below(2) == 0) continue;
        lines += fmt::format(fmt::runtime(forms[random.below(forms.size())]),
                             fmt::format("{}s{}.example", prefix, site)) +
                 '\n';
      }
    }
    return lines;
  }

  void expect_agreement(const Strings& prefixes) {
    const SiteLists lists({.filter = {.deny = {scratch / "list"}}});
    std::array<int, 2> counts{};
    for (int site = 0; site < sites; ++site) {
      for (const std::string& prefix : prefixes) {
        const std::string host = fmt::format("{}s{}.example", prefix, site);
        const bool is_blocked = !resolves(port, host);
        ++counts.at(is_blocked ? 1 : 0);
        EXPECT_EQ(lists.current().decide(std::get<Url>(parse_url(host))).has_value(), is_blocked)
            << host << '\n'
            << scratch.run(fmt::format("grep -F s{}.example list", site)).out;
      }
    }
    EXPECT_THAT(counts, testing::Each(testing::Gt(sites / 2)));
  }

  Scratch scratch;
  std::uint16_t upstream = UdpSocket::free_port();
  std::uint16_t port = 0;
};

TEST_F(DnsServer, DnsmasqBlocksWhatItsListDenies) {
  scratch.write("list",
                random_lines({"", "", ".", "*.", "*", "www.", "a.", "b.a."},
                             {"address=/{}/", "address=/{}/#", "address=/{}/0.0.0.0", "local=/{}/",
                              "server=/{}/#", fmt::format("server=/{{}}/127.0.0.1#{}", upstream)}) +
                    "address=/c.s1.example/c.s2.example/c.s3.example/203.0.113.9\n" +
                    "host-record=xs4.example,c.a.s5.example,0.0.0.0,60\n");
  start_dnsmasq(port, fmt::format("--server=127.0.0.1#{} --conf-file=list", upstream));
  expect_agreement({"", "x", "www.", "a.", "c.", "b.a.", "c.a.", "c.b.a."});
}

TEST_F(DnsServer, UnboundBlocksWhatItsListDenies) {
  Strings forms{R"(local-data: "{}. A 0.0.0.0")", R"(local-data: '{} 60 IN A 203.0.113.9')",
                "local-data: \"{0} A 203.0.113.9\"\nlocal-zone: \"{0}\" static"};
  for (const char* type :
       {"refuse", "static", "transparent", "typetransparent", "inform", "always_transparent",
        "always_refuse", "always_nxdomain", "always_nodata", "always_null"})
    forms.push_back(fmt::format("local-zone: \"{{}}.\" {}", type));
  scratch.write(
      "list",
      random_lines({"", "www.", "a.", "b.a."}, forms) +
          random_lines({"c."}, {"local-zone: {0} redirect\nlocal-data: \"{0} A 127.0.0.1\"",
                                "local-data: \"{0} A 203.0.113.9\"\nlocal-zone: {0} redirect"}));
  start_unbound("include: " + (scratch / "list").string());
  expect_agreement({"", "x", "www.", "a.", "c.", "d.c.", "b.a.", "c.a.", "c.b.a."});
}

TEST_F(DnsServer, UnboundBlocksWhatAPolicyZoneDenies) {
  scratch.write(
      "list",
      "$TTL 300\n$ORIGIN rpz.local.\n@ IN SOA localhost. root.localhost. (\n 1 ; serial\n 1h 1h 1w "
      "1h )\n IN NS localhost.\n" +
          random_lines({"", "*.", "www.", "a."},
                       {"{} CNAME .", "{} 60 IN CNAME *.", "{}.rpz.local. CNAME . ; note",
                        "{} A 0.0.0.0", "{} IN A 203.0.113.9", "{} CNAME rpz-passthru.",
                        "{} CNAME forcesafesearch.google.com.",
                        "$ORIGIN example.rpz.local.\n{}.rpz.local. CNAME .\n$ORIGIN rpz.local."}));
  ASSERT_EQ(scratch.run("PATH=$PATH:/usr/bin:/usr/sbin named-checkzone rpz.local list").exit_code,
            0);
  start_unbound("rpz:\nname: rpz.local\nzonefile: list");
  expect_agreement({"", "x", "www.", "a.", "c.", "d.c."});
}

}  // namespace
}  // namespace webkind
