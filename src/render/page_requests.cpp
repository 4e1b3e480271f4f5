#include "render/page_requests.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/limits.h"
#include "base/strings.h"
#include "web/content/gaps.h"
#include "web/html/charset.h"

namespace webkind {
namespace {

/// The host of a saved page without an address. A browser counts it as secure, and never lets a
/// page from the web open a file.
constexpr std::string_view saved_page_host = "saved-page.localhost";

/// The browser itself then submits no form, and opens no window, dialog, download or plug-in.
/// Frames inherit this.
constexpr const char* confinement = "sandbox allow-scripts allow-same-origin; object-src 'none'";

constexpr std::size_t most_navigations = 10;
/// A page that polls its server would otherwise never be done.
constexpr std::size_t most_data_requests_by_path = 10;
/// A page has its time limit, and up to this many times that with the waits for its downloads.
constexpr int longest_stretch = 4;

/// No cookie is among them, and nothing that describes the body as it was sent.
constexpr std::array passed_headers{"Content-Type",
                                    "Location",
                                    "Content-Security-Policy",
                                    "X-Frame-Options",
                                    "Access-Control-Allow-Origin",
                                    "Access-Control-Allow-Credentials",
                                    "Access-Control-Expose-Headers"};

bool is_document(ResourceType type) {
  return type == ResourceType::page || type == ResourceType::frame;
}

/// Left to itself, a browser would read a page that names no charset otherwise than we do.
std::string charset_for_browser(const PageBytes& page) {
  if (!page.charset.empty()) return page.charset;
  return declared_charset(Outline(page.bytes)).value_or("UTF-8");
}

Resource resource_with(const HttpResponse& response, PageBytes body, ResourceType type) {
  Resource resource{.status = response.status()};
  for (const char* name : passed_headers) {
    for (const std::string_view value : response.fields(name))
      resource.headers.emplace_back(name, value);
  }
  if (is_document(type)) {
    std::erase_if(resource.headers, [](const auto& each) { return each.first == "Content-Type"; });
    resource.headers.emplace_back("Content-Type",
                                  "text/html; charset=" + charset_for_browser(body));
    resource.headers.emplace_back("Content-Security-Policy", confinement);
  }
  resource.body = std::move(body.bytes);
  return resource;
}

Resource document_of(const PlainPage& page) {
  Resource document = resource_with({.head = page.head}, page.body, ResourceType::page);
  document.status = 200;
  return document;
}

/// Gives the reply to a request that needs no download, or else null.
std::shared_ptr<const Resource> stand_in_for(const BrowserRequest& request) {
  // Styles add nothing to a document, but some applications wait until theirs have loaded.
  if (request.type == ResourceType::stylesheet)
    return std::make_shared<const Resource>(
        Resource{.headers = {{"Content-Type", "text/css"}, {"Access-Control-Allow-Origin", "*"}}});
  // A CORS preflight asks whether a page's own headers may be sent, and none is.
  if (request.method == "OPTIONS" && !request.origin.empty())
    return std::make_shared<const Resource>(
        Resource{.status = 204,
                 .headers = {{"Access-Control-Allow-Origin", request.origin},
                             {"Access-Control-Allow-Credentials", "true"},
                             {"Access-Control-Allow-Headers", "*, authorization, content-type"}}});
  return nullptr;
}

/// In a crawl the user may have named a private host beside public ones, whose scripts must not
/// reach it.
std::shared_ptr<const Hosts> hosts_trusted_by(const PlainPage& page) {
  const auto named = page.request ? page.request->named : nullptr;
  if (!named || !page.address || !named->contains(page.address->host())) return nullptr;
  return std::make_shared<const Hosts>(Hosts{std::string(page.address->host())});
}

}  // namespace

PageRequests::PageRequests(const PlainPage& page, Downloader& downloader, ScriptCache& scripts,
                           std::stop_token stop)
    : page_(&page),
      downloader_(&downloader),
      scripts_(&scripts),
      stop_(std::move(stop)),
      named_(hosts_trusted_by(page)),
      downloads_(std::make_shared<Channel<std::pair<std::string, Download>>>()) {
  has_dropped_cookie_ = !HttpResponse{.head = page.head}.field("Set-Cookie").empty();
  const auto limit = std::chrono::ceil<Clock::duration>(
      std::chrono::duration<double>(downloader.options().rendering.timeout));
  deadline_ = last_arrival_ + limit;
  latest_deadline_ = last_arrival_ + (longest_stretch * limit);
}

std::string PageRequests::start_url() const {
  return page_->address ? page_->address->text() + page_->fragment
                        : "http://" + std::string(saved_page_host) + '/';
}

void PageRequests::send(BrowserRequest request) {
  if (request.type == ResourceType::page && navigations_++ == 0) {
    replies_.push_back({request.id, std::make_shared<const Resource>(document_of(*page_))});
  } else if (auto stand_in = stand_in_for(request)) {
    replies_.push_back({request.id, std::move(stand_in)});
  } else if (auto address = parse_address(request.url); address && may_load(request, *address)) {
    download(request, std::move(*address));
  } else {
    replies_.push_back({request.id, nullptr});
  }
}

// Only GET is safe by its definition (RFC 9110, section 9.2.1). A POST that merely asks for data
// cannot be told from one that orders something.
bool PageRequests::may_load(const BrowserRequest& request, const Url& address) {
  if (request.type == ResourceType::other) return false;
  const auto& own = page_->request;
  const bool must_stay =
      request.type == ResourceType::page &&
      (!own || navigations_ > most_navigations || (own->is_in_scope && !own->is_in_scope(address)));
  if (request.method != "GET" || must_stay || address.host() == saved_page_host) {
    gaps_.insert(is_among(request.method, std::array{"GET", "HEAD"}) ? gap::request_failed
                                                                     : gap::post_refused);
    return false;
  }
  const bool is_within_limits =
      requests_ < limits::render_requests && bytes_ < limits::render_bytes &&
      (request.type != ResourceType::data ||
       ++data_requests_by_path_[address.origin().append(address.path())] <=
           most_data_requests_by_path);
  if (is_within_limits) ++requests_;
  has_met_limit_ = has_met_limit_ || !is_within_limits;
  return is_within_limits;
}

void PageRequests::download(const BrowserRequest& request, Url address) {
  Sent sent{.type = request.type, .time = Clock::now()};
  if (request.type == ResourceType::script) {
    // What only a trusted page may have is kept from the others.
    const bool is_trusted = named_ && named_->contains(address.host());
    sent.cache_key = address.text() + ' ' + request.origin + (is_trusted ? " trusted" : "");
    if (auto script = scripts_->find(sent.cache_key)) {
      has_had_arrival_ = true;
      if (script->status >= 400) gaps_.insert(gap::request_failed);
      replies_.push_back({request.id, counted(std::move(script))});
      return;
    }
  }
  Request wanted{.address = std::move(address),
                 .named = named_,
                 .wants_html = is_document(request.type),
                 .follows_redirects = false,
                 .withdrawal = withdrawal_.get_token()};
  for (const auto& [name, value] :
       {std::pair("Accept: ", &request.accept), std::pair("Origin: ", &request.origin)}) {
    if (!value->empty() && value->find_first_of("\r\n") == npos)
      wanted.headers.push_back(name + *value);
  }
  under_way_[request.id] = std::move(sent);
  downloader_->fetch(std::move(wanted), [downloads = downloads_, id = request.id](Download done) {
    downloads->put({id, std::move(done)});
  });
}

std::vector<BrowserReply> PageRequests::take_replies() {
  while (auto arrival = downloads_->take_within({})) {
    const auto& [id, done] = *arrival;
    if (done.failure) std::rethrow_exception(done.failure);
    const auto sent = under_way_.extract(id);
    if (!sent) continue;
    // The wait for a host's turn is our own politeness, so it is not taken from the page's time.
    const auto now = Clock::now();
    const auto waited = now - std::max(sent.mapped().time, std::exchange(last_arrival_, now));
    deadline_ = std::min(deadline_ + waited, latest_deadline_);
    has_had_arrival_ = true;
    note_outcome(done);
    replies_.push_back({id, resource_of(sent.mapped(), done)});
  }
  return std::exchange(replies_, {});
}

void PageRequests::note_outcome(const Download& download) {
  const int status = download.response.status();
  // Laravel answers 419 to a request without its session.
  if (has_dropped_cookie_ && is_among(status, std::array{401, 403, 419}))
    gaps_.insert(gap::cookie_dropped);
  if (download.fault && status / 100 != 3) gaps_.insert(gap::request_failed);
  if (!download.response.field("Set-Cookie").empty()) has_dropped_cookie_ = true;
}

std::shared_ptr<const Resource> PageRequests::resource_of(const Sent& sent,
                                                          const Download& download) {
  const HttpResponse& response = download.response;
  const int status = response.status();
  if (download.fault && download.fault->reason == reason::too_large) has_met_limit_ = true;
  // A page that sends its reader on to an error stays as it is.
  if (status < 200 || download.is_proxy_failure || (is_document(sent.type) && status >= 400) ||
      (download.fault && download.fault->reason != reason::http_error))
    return nullptr;
  auto decoded = response.decoded(downloader_->options().max_bytes);
  auto* body = std::get_if<PageBytes>(&decoded);
  if (body == nullptr) {
    has_met_limit_ = true;
    return nullptr;
  }
  const bool is_lasting = !download.is_passing_failure() && !body->is_truncated;
  auto resource =
      std::make_shared<const Resource>(resource_with(response, std::move(*body), sent.type));
  if (!sent.cache_key.empty() && is_lasting) scripts_->add(sent.cache_key, resource);
  return counted(std::move(resource));
}

std::shared_ptr<const Resource> PageRequests::counted(std::shared_ptr<const Resource> resource) {
  bytes_ += resource->body.size();
  if (bytes_ <= limits::render_bytes) return resource;
  has_met_limit_ = true;
  withdrawal_.request_stop();
  return nullptr;
}

bool PageRequests::was_busy() {
  return std::exchange(has_had_arrival_, false) || !under_way_.empty();
}

}  // namespace webkind
