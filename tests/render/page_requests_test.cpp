#include "render/page_requests.h"

#include <thread>

#include "base/limits.h"
#include "support/server.h"

namespace webkind {
namespace {

using namespace std::chrono_literals;

/// Plays the browser's part, for a page on a server that has every address.
class RequestsOfAPage : public testing::Test {
 protected:
  void open(FetchOptions options = {.delay = 0}) {
    network.reset();
    if (!downloader) downloader = std::make_unique<Downloader>(std::move(options));
    network = std::make_unique<PageRequests>(page, *downloader, scripts, std::stop_token());
    ASSERT_EQ(status_of(network->start_url(), ResourceType::page), 200);
  }

  std::shared_ptr<const Resource> reply_to(const BrowserRequest& request) const {
    network->send(request);
    for (;; std::this_thread::sleep_for(1ms)) {
      if (const auto replies = network->take_replies(); !replies.empty())
        return replies.front().resource;
    }
  }

  /// Gives 0 for a request that is refused.
  [[nodiscard]] int status_of(const std::string& url, ResourceType type,
                              const std::string& method = "GET") const {
    const auto resource = reply_to({.url = url, .method = method, .type = type});
    return resource ? resource->status : 0;
  }

  LoopbackServer other{[](const std::string&) { return response(200, "secret"); }, "127.0.0.2"};
  LoopbackServer server{[this](const std::string& target) {
    if (target == "/robots.txt") return response(200, "User-agent: *\nDisallow: /closed");
    if (target == "/away") return redirect_to(other.url());
    if (target == "/me") return response(403, "");
    if (target == "/large") return response(200, std::string(9 * limits::mebibyte, ' '));
    return response(200, "body", "Set-Cookie: a=1\r\n");
  }};
  PlainPage page{.body = {"<script></script>", "UTF-8"},
                 .address = url_from(server.url()),
                 .request = Request::of_user(server.url())};
  ScriptCache scripts;
  std::unique_ptr<Downloader> downloader;
  std::unique_ptr<PageRequests> network;
};

TEST_F(RequestsOfAPage, OnlyGetDocumentsScriptsAndData) {
  open();
  for (const char* method : {"POST", "PUT", "PATCH", "DELETE"})
    EXPECT_EQ(status_of(server.url("/write"), ResourceType::data, method), 0);
  EXPECT_EQ(status_of(server.url("/image"), ResourceType::other), 0);
  EXPECT_EQ(status_of("file://" + example("clinic.html").string(), ResourceType::frame), 0);
  EXPECT_EQ(reply_to({.url = server.url("/css"), .type = ResourceType::stylesheet})->body, "");
  const auto data = reply_to({.url = server.url("/data"),
                              .type = ResourceType::data,
                              .accept = "application/json",
                              .origin = "http://a.example\r\nCookie: b=2"});
  EXPECT_EQ(data->body, "body");
  EXPECT_TRUE(data->headers.empty());
  EXPECT_THAT(server.pages(), ElementsAre("/data"));
  EXPECT_THAT(server.hits().back().head,
              testing::AllOf(HasSubstr("Accept: application/json"), Not(HasSubstr("Cookie"))));
  EXPECT_FALSE(network->is_cut_short());
}

TEST_F(RequestsOfAPage, ObeyRobotsScopeAndTheRefusalOfPrivateAddresses) {
  page.request = {.named = std::make_shared<const Hosts>(Hosts{"127.0.0.1", "127.0.0.2"}),
                  .is_in_scope = [](const Url& address) { return address.path() != "/outside"; }};
  open();
  EXPECT_EQ(status_of(server.url("/closed.js"), ResourceType::script), 0);
  EXPECT_EQ(status_of(server.url("/outside"), ResourceType::page), 0);
  EXPECT_EQ(status_of(server.url("/away"), ResourceType::data), 302);
  EXPECT_EQ(status_of(other.url(), ResourceType::data), 0);
  EXPECT_THAT(server.pages(), ElementsAre("/away"));
  EXPECT_TRUE(other.hits().empty());
}

TEST_F(RequestsOfAPage, NoteWhatThePageHasAskedForInVain) {
  const auto gaps_after = [&](const Strings& targets, const std::string& method = "GET",
                              ResourceType type = ResourceType::data) {
    open();
    for (const std::string& target : targets)
      reply_to({.url = server.url(target), .method = method, .type = type});
    return network->gaps();
  };
  EXPECT_THAT(gaps_after({"/csrf", "/away"}), ElementsAre());
  EXPECT_THAT(gaps_after({"/beacon"}, "POST", ResourceType::other), ElementsAre());
  EXPECT_THAT(gaps_after({"/graphql"}, "POST"), ElementsAre("post_refused"));
  EXPECT_THAT(gaps_after({"/closed"}), ElementsAre("request_failed"));
  EXPECT_THAT(gaps_after({"/me"}), ElementsAre("request_failed"));
  EXPECT_THAT(gaps_after({"/csrf", "/me"}), ElementsAre("cookie_dropped", "request_failed"));
}

TEST_F(RequestsOfAPage, ShareScriptsWithLaterPagesButNotWithASavedOne) {
  for (int turn = 0; turn < 2; ++turn) {
    open();
    EXPECT_EQ(status_of(server.url("/app.js"), ResourceType::script), 200);
    EXPECT_EQ(status_of(server.url("/data"), ResourceType::data), 200);
  }
  page.request.reset();
  open();
  EXPECT_EQ(status_of(server.url("/app.js"), ResourceType::script), 0);
  EXPECT_THAT(server.pages(), ElementsAre("/app.js", "/data", "/data"));
}

TEST_F(RequestsOfAPage, KeepTheDelayWhichIsNotTakenFromThePagesTime) {
  open({.delay = 0.1});
  const auto deadline = network->deadline();
  for (const char* target : {"/1.js", "/2.js", "/3.js"})
    EXPECT_EQ(status_of(server.url(target), ResourceType::script), 200);
  const auto hits = server.hits();
  ASSERT_EQ(hits.size(), 4);
  for (std::size_t i = 1; i < hits.size(); ++i) EXPECT_GE(hits[i].time - hits[i - 1].time, 100ms);
  EXPECT_GE(network->deadline() - deadline, 100ms);
}

TEST_F(RequestsOfAPage, AreWithdrawnWithTheirPage) {
  open({.delay = 1});
  network->send({.id = "1", .url = server.url("/late.js"), .type = ResourceType::script});
  EXPECT_TRUE(network->is_cut_short());
  open();
  EXPECT_EQ(status_of(server.url("/next.js"), ResourceType::script), 200);
  EXPECT_THAT(server.pages(), ElementsAre("/next.js"));
}

TEST_F(RequestsOfAPage, EndAtTheirLimits) {
  const auto count_allowed = [&](ResourceType type, const std::function<std::string(int)>& target) {
    open();
    int count = 0;
    while (count < 300 && status_of(server.url(target(count)), type) == 200) ++count;
    EXPECT_TRUE(network->is_cut_short());
    return count;
  };
  EXPECT_EQ(count_allowed(ResourceType::script, [](int) { return "/app.js"; }), 200);
  EXPECT_EQ(count_allowed(ResourceType::script, [](int) { return "/large"; }), 7);
  EXPECT_EQ(count_allowed(ResourceType::data, [](int n) { return "/poll?" + std::to_string(n); }),
            10);
}

}  // namespace
}  // namespace webkind
