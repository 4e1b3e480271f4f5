#include "render/chromium/tab.h"

#include <fmt/format.h>

#include <utility>

#include "base/base64.h"
#include "formats/json/json.h"
#include "render/chromium/snapshot.h"

namespace webkind {
namespace {

using namespace std::chrono_literals;

constexpr const char* watcher =
#include "render/chromium/watch.js.inc"
    ;

/// The first tab waits for the browser to start, perhaps on a busy machine.
constexpr auto longest_opening = 60s;
constexpr auto longest_closing = 5s;
/// A page that has had its time is read as it stands, which it must allow within this.
constexpr auto longest_reading = 5s;

/// Without a download, a page is done once it has stayed the same for a few probes. One with a
/// clock or a carousel never does. Probes are counted, not seconds, since a busy machine slows
/// both.
constexpr auto time_between_probes = 150ms;
constexpr int still_probes = 3;
constexpr int restless_probes = 30;

ResourceType type_of(JsonPart paused, std::string_view main_frame) {
  const std::string name = text_in(paused["resourceType"]);
  const bool is_of_main_frame = text_in(paused["frameId"]) == main_frame;
  // A prefetch is for a page that is never opened.
  if (!text_in(paused["request"]["headers"]["Sec-Purpose"]).empty()) return ResourceType::other;
  if (name == "Document") return is_of_main_frame ? ResourceType::page : ResourceType::frame;
  if (name == "Script") return ResourceType::script;
  if (name == "Stylesheet") return ResourceType::stylesheet;
  return name == "XHR" || name == "Fetch" ? ResourceType::data : ResourceType::other;
}

}  // namespace

Tab::Tab(DevTools& devtools) : devtools_(&devtools), deadline_(Clock::now() + longest_opening) {
  context_ = ask_browser("Target.createBrowserContext", "{}", "browserContextId");
  devtools.post("Browser.setDownloadBehavior",
                fmt::format(R"({{"behavior":"deny","browserContextId":"{}"}})", context_));
  target_ = ask_browser("Target.createTarget",
                        fmt::format(R"({{"url":"about:blank","browserContextId":"{}"}})", context_),
                        "targetId");
  session_ =
      ask_browser("Target.attachToTarget",
                  fmt::format(R"({{"targetId":"{}","flatten":true}})", target_), "sessionId");
  devtools.post("Inspector.enable", "{}", session_);
  devtools.post("Page.enable", "{}", session_);
  devtools.post("Page.addScriptToEvaluateOnNewDocument",
                fmt::format(R"({{"source":{}}})", json_string(watcher)), session_);
  call("Fetch.enable", "{}");
  call("Runtime.evaluate", R"({"expression":"0"})");
}

std::string Tab::ask_browser(std::string_view method, std::string_view parameters,
                             const char* name) {
  const ParsedJson answer(devtools_->call(*this, method, parameters));
  std::string text = text_in(answer.root()["result"][name]);
  if (text.empty())
    throw BrowserFailure(
        Fault::error(reason::unreadable, text_in(answer.root()["error"]["message"])));
  return text;
}

std::string Tab::call(std::string_view method, std::string_view parameters) {
  return devtools_->call(*this, method, parameters, session_);
}

Snapshot Tab::draw(PageNetwork& network) {
  network_ = &network;
  const ParsedJson opened(
      call("Page.navigate", fmt::format(R"({{"url":{}}})", json_string(network.start_url()))));
  if (opened.root()["error"].error() == simdjson::SUCCESS ||
      !text_in(opened.root()["result"]["errorText"]).empty())
    throw BrowserFailure(Fault::error(reason::unreachable, "the browser does not open the page"));
  std::optional<Snapshot> snapshot;
  while (!snapshot) {
    wait_until_settled();
    if (Clock::now() < network.deadline() && scroll()) wait_until_settled();
    snapshot = take_snapshot(
        [this](std::string_view method, std::string_view with) { return call(method, with); },
        target_);
  }
  network_ = nullptr;
  if (snapshot->url.starts_with("chrome-error:"))
    throw BrowserFailure(
        Fault::error(reason::bad_redirect, "a script has led to what the browser does not open"));
  return std::move(*snapshot);
}

void Tab::wait_until_settled() {
  std::string last_state;
  for (int still = 0, calm = 0;
       still < still_probes && calm < restless_probes && Clock::now() < network_->deadline();) {
    for (const auto next = Clock::now() + time_between_probes; Clock::now() < next;)
      devtools_->exchange(*this);
    const ParsedJson probe(
        call("Runtime.evaluate", R"js({"expression":"window[Symbol.for('webkind')]()"})js"));
    std::string state = text_in(probe.root()["result"]["result"]["value"]);
    calm = network_->was_busy() ? 0 : calm + 1;
    still = calm > 0 && !state.empty() && state == last_state ? still + 1 : 0;
    last_state = std::move(state);
  }
}

bool Tab::scroll() {
  const ParsedJson answer(
      call("Runtime.evaluate", R"js({"expression":"window[Symbol.for('webkind scroll')]()"})js"));
  return text_in(answer.root()["result"]["result"]["value"]) == "scrolling";
}

void Tab::close() {
  deadline_ = Clock::now() + longest_closing;
  devtools_->call(*this, "Target.disposeBrowserContext",
                  fmt::format(R"({{"browserContextId":"{}"}})", context_));
}

void Tab::on_event(std::string_view method, JsonPart parameters) {
  if (network_ == nullptr) return;
  if (method == "Inspector.targetCrashed" || method == "Inspector.detached")
    throw BrowserFailure::crash();
  if (method != "Fetch.requestPaused") return;
  const JsonPart request = parameters["request"];
  network_->send({.id = text_in(parameters["requestId"]),
                  .url = text_in(request["url"]),
                  .method = text_in(request["method"]),
                  .type = type_of(parameters, target_),
                  .accept = text_in(request["headers"]["Accept"]),
                  .origin = text_in(request["headers"]["Origin"])});
}

void Tab::on_wait() {
  if (network_ != nullptr) {
    for (const BrowserReply& each : network_->take_replies()) reply(each);
    deadline_ = network_->is_withdrawn() ? Clock::now() : network_->deadline() + longest_reading;
  }
  if (Clock::now() >= deadline_)
    throw BrowserFailure(Fault::error(reason::timeout, "the browser has not answered in time"));
}

void Tab::reply(const BrowserReply& reply) {
  // After any other reason, an error page would replace a document that has tried to move on.
  if (!reply.resource) {
    devtools_->post("Fetch.failRequest",
                    fmt::format(R"({{"requestId":"{}","errorReason":"Aborted"}})", reply.id),
                    session_);
    return;
  }
  std::string headers;
  for (const auto& [name, value] : reply.resource->headers)
    headers += fmt::format(R"({}{{"name":"{}","value":{}}})", headers.empty() ? "" : ",", name,
                           json_string(value));
  // The protocol wants a phrase for a status that it does not know.
  devtools_->post(
      "Fetch.fulfillRequest",
      fmt::format(R"({{"requestId":"{}","responseCode":{},"responsePhrase":"-",)"
                  R"("responseHeaders":[{}],"body":"{}"}})",
                  reply.id, reply.resource->status, headers, encode_base64(reply.resource->body)),
      session_);
}

}  // namespace webkind
