// The module that speaks HTTP. Nothing else links libcurl, whose TLS libraries are slow to start.

#include "fetch/transport.h"

#include <curl/curl.h>
#include <fmt/format.h>
#include <netdb.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ctime>
#include <map>
#include <set>
#include <utility>

#include "base/files.h"
#include "base/limits.h"
#include "base/strings.h"
#include "fetch/certificates.h"
#include "fetch/lookup_judge.h"
#include "fetch/private_address.h"
#include "web/addresses/url.h"
#include "web/html/charset.h"
#include "webkind/error.h"

namespace webkind {
namespace {

template <class Object, auto release>
using Owned = std::unique_ptr<Object, decltype([](Object* object) { release(object); })>;

using namespace std::chrono_literals;

/// Where only the proxy can resolve names, the machine's own name server may never answer.
constexpr std::chrono::milliseconds longest_lookup = 4s;
constexpr auto life_of_lookup = 60s;
constexpr std::size_t lookups_kept = 10000;
/// A mistaken date must not shut a host out of a store for good.
constexpr std::chrono::seconds longest_retry_after = 7 * 24h;

using Endpoints = std::set<std::string>;

std::string endpoint_of(const sockaddr& address, std::size_t length) {
  return {reinterpret_cast<const char*>(&address), length};
}

/// A proxy is often on a private address, and the user has chosen it. Returns false for what is no
/// proxy's address.
bool add_proxy(const std::string& proxy, Endpoints& endpoints) {
  const Owned<CURLU, curl_url_cleanup> url(curl_url());
  const CURLUcode code = curl_url_set(url.get(), CURLUPART_URL, proxy.c_str(),
                                      CURLU_NON_SUPPORT_SCHEME | CURLU_GUESS_SCHEME);
  const auto part = [&](CURLUPart which, const char* otherwise) {
    char* text = nullptr;
    curl_url_get(url.get(), which, &text, 0);
    const Owned<char, curl_free> owned(text);
    return std::string(text == nullptr ? otherwise : text);
  };
  const std::string scheme = part(CURLUPART_SCHEME, "");
  const bool is_known = !contains(proxy, "://") || scheme == "http" || scheme == "https" ||
                        scheme.starts_with("socks");
  if (code != CURLUE_OK || !is_known) return false;
  std::string host = part(CURLUPART_HOST, "");
  std::erase_if(host, [](char c) { return c == '[' || c == ']'; });
  addrinfo* first = nullptr;
  const std::string port = part(CURLUPART_PORT, proxy.starts_with("https:") ? "443" : "1080");
  if (host.empty() || getaddrinfo(host.c_str(), port.c_str(), nullptr, &first) != 0) return true;
  const Owned<addrinfo, freeaddrinfo> found(first);
  for (const addrinfo* each = first; each != nullptr; each = each->ai_next)
    endpoints.insert(endpoint_of(*each->ai_addr, each->ai_addrlen));
  return true;
}

/// libcurl's own reading of the field stops at six hours.
std::chrono::seconds retry_after_of(const HttpResponse& response) {
  const std::string_view value = response.field("Retry-After");
  if (value.empty()) return {};
  std::int64_t seconds = longest_retry_after.count();
  if (std::from_chars(value.begin(), value.end(), seconds).ptr != value.end())
    seconds = curl_getdate(std::string(value).c_str(), nullptr) - std::time(nullptr);
  return std::clamp(std::chrono::seconds(seconds), 0s, longest_retry_after);
}

std::string host_of(const std::string& url) {
  return std::string(parse_address(url).value_or(Url()).host());
}

Fault private_host_fault() {
  return Fault::error(reason::private_address, "the host has a private address");
}

/// Finds out whether a host is private before a proxy is asked for it. It has libcurl resolve the
/// name as for a direct connection, and refuses every socket, so that nothing is dialled.
class Lookup {
 public:
  explicit Lookup(Transfer& transfer) : transfer_(&transfer) {
    CURL* handle = handle_.get();
    curl_easy_setopt(handle, CURLOPT_URL, transfer.url.c_str());
    curl_easy_setopt(handle, CURLOPT_PROXY, "");
    curl_easy_setopt(handle, CURLOPT_CONNECT_ONLY, 1L);
    curl_easy_setopt(handle, CURLOPT_FRESH_CONNECT, 1L);
    curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(handle, CURLOPT_TIMEOUT_MS, static_cast<long>(longest_lookup.count()));
    curl_easy_setopt(handle, CURLOPT_OPENSOCKETFUNCTION, note_address);
    curl_easy_setopt(handle, CURLOPT_OPENSOCKETDATA, this);
  }

  [[nodiscard]] CURL* handle() const { return handle_.get(); }
  [[nodiscard]] Transfer& transfer() const { return *transfer_; }

  /// The proxy may dial any of the addresses, so one that is private decides.
  [[nodiscard]] LookupResult result(CURLcode code) const {
    if (has_private_address_) return LookupResult::private_address;
    if (has_address_) return LookupResult::public_addresses;
    return code == CURLE_OPERATION_TIMEDOUT ? LookupResult::timeout : LookupResult::no_address;
  }

 private:
  static curl_socket_t note_address(Lookup* self, curlsocktype /*purpose*/, curl_sockaddr* to) {
    self->has_address_ = true;
    self->has_private_address_ = self->has_private_address_ || is_private(to->addr);
    return CURL_SOCKET_BAD;
  }

  Owned<CURL, curl_easy_cleanup> handle_{curl_easy_init()};
  Transfer* transfer_;
  bool has_address_ = false;
  bool has_private_address_ = false;
};

class Exchange {
 public:
  Exchange(Transfer& transfer, const Endpoints& proxies)
      : transfer_(&transfer), proxies_(&proxies) {
    set(CURLOPT_URL, transfer.url.c_str());
    set(CURLOPT_OPENSOCKETFUNCTION, open_socket);
    set(CURLOPT_PREREQFUNCTION, check_connection);
    set(CURLOPT_HEADERFUNCTION, take_field);
    set(CURLOPT_WRITEFUNCTION, take_body);
    for (const CURLoption data :
         {CURLOPT_OPENSOCKETDATA, CURLOPT_PREREQDATA, CURLOPT_HEADERDATA, CURLOPT_WRITEDATA})
      set(data, this);
    // An empty name turns cookies on without a file.
    set(CURLOPT_COOKIEFILE, "");
    for (const std::string& cookie : transfer.cookies) set(CURLOPT_COOKIELIST, cookie.c_str());
    for (const std::string& line : transfer.headers)
      headers_.reset(curl_slist_append(headers_.release(), line.c_str()));
    set(CURLOPT_HTTPHEADER, headers_.get());
  }

  [[nodiscard]] CURL* handle() const { return handle_.get(); }

  template <class Value>
  void set(CURLoption option, Value value) {
    curl_easy_setopt(handle_.get(), option, value);
  }

  Transfer* end(CURLcode code) {
    Transfer& transfer = *transfer_;
    transfer.retry_after = retry_after_of(transfer.response);
    long used_proxy = 0;
    curl_easy_getinfo(handle_.get(), CURLINFO_USED_PROXY, &used_proxy);
    transfer.is_relayed = used_proxy != 0 && transfer.url.starts_with("http:");
    long tunnel_status = 0;
    curl_easy_getinfo(handle_.get(), CURLINFO_HTTP_CONNECTCODE, &tunnel_status);
    if (code != CURLE_OK && !transfer.fault)
      transfer.truncation = code == CURLE_OPERATION_TIMEDOUT ? "time" : "disconnect";
    curl_slist* first_cookie = nullptr;
    curl_easy_getinfo(handle_.get(), CURLINFO_COOKIELIST, &first_cookie);
    const Owned<curl_slist, curl_slist_free_all> cookies(first_cookie);
    transfer.cookies.clear();
    for (const curl_slist* each = first_cookie; each != nullptr; each = each->next)
      transfer.cookies.emplace_back(each->data);
    if (is_refused_ && (code == CURLE_COULDNT_CONNECT || code == CURLE_ABORTED_BY_CALLBACK)) {
      transfer.fault = private_host_fault();
    } else if (code != CURLE_OK && tunnel_status >= 300) {
      transfer.fault = Fault::error(reason::unreachable,
                                    fmt::format("the proxy gave HTTP status {}", tunnel_status));
      transfer.is_worth_retrying = tunnel_status >= 500;
    } else if (code != CURLE_OK && !transfer.fault) {
      transfer.fault = Fault::error(
          code == CURLE_OPERATION_TIMEDOUT ? reason::timeout : reason::unreachable,
          code == CURLE_COULDNT_CONNECT && has_dialled_proxy_ ? "Could not connect to the proxy"
                                                              : curl_easy_strerror(code));
      transfer.is_worth_retrying =
          is_among(code, std::array{CURLE_OPERATION_TIMEDOUT, CURLE_GOT_NOTHING, CURLE_RECV_ERROR,
                                    CURLE_SEND_ERROR, CURLE_PARTIAL_FILE, CURLE_HTTP2_STREAM});
    } else {
      transfer.is_worth_retrying =
          is_among(transfer.response.status(), std::array{408, 429, 500, 502, 503, 504});
    }
    return transfer_;
  }

 private:
  /// The check is of the very address that is dialled, so no name server can get around it.
  static curl_socket_t open_socket(Exchange* self, curlsocktype /*purpose*/, curl_sockaddr* to) {
    self->has_dialled_proxy_ = self->proxies_->contains(endpoint_of(to->addr, to->addrlen));
    if (self->transfer_->allows_private || !is_private(to->addr) || self->has_dialled_proxy_)
      return socket(to->family, to->socktype | SOCK_CLOEXEC, to->protocol);
    self->is_refused_ = true;
    return CURL_SOCKET_BAD;
  }

  /// A connection that another request was allowed to open is used again without any dialling.
  static int check_connection(Exchange* self, char* peer, char* /*own*/, int port,
                              int /*own_port*/) {
    const addrinfo hints{.ai_flags = AI_NUMERICHOST};
    addrinfo* first = nullptr;
    if (self->transfer_->allows_private ||
        getaddrinfo(peer, std::to_string(port).c_str(), &hints, &first) != 0)
      return CURL_PREREQFUNC_OK;
    const Owned<addrinfo, freeaddrinfo> found(first);
    if (!is_private(*first->ai_addr) ||
        self->proxies_->contains(endpoint_of(*first->ai_addr, first->ai_addrlen)))
      return CURL_PREREQFUNC_OK;
    self->is_refused_ = true;
    return CURL_PREREQFUNC_ABORT;
  }

  static std::size_t take_field(char* bytes, std::size_t /*one*/, std::size_t count,
                                Exchange* self) {
    const std::string_view line(bytes, count);
    std::string& head = self->transfer_->response.head;
    if (line.starts_with("HTTP/")) {
      head = "HTTP/1.1" + std::string(line.substr(std::min(line.find(' '), count)));
    } else if (!starts_ignoring_case(line, "Transfer-Encoding:") && !head.ends_with("\n\r\n")) {
      head += line;
    }
    return count;
  }

  static std::size_t take_body(char* bytes, std::size_t /*one*/, std::size_t count,
                               Exchange* self) {
    Transfer& transfer = *self->transfer_;
    HttpResponse& response = transfer.response;
    if (const auto type = response.field("Content-Type");
        transfer.wants_html && response.body.empty() && !type.empty() && !is_html_type(type)) {
      transfer.fault =
          Fault::error(reason::not_html, fmt::format("not an HTML page, but {}", type));
      transfer.truncation = "unspecified";
    }
    response.body.append(bytes, count);
    if (response.body.size() > transfer.most_bytes) {
      transfer.fault =
          Fault::error(reason::too_large, fmt::format("larger than {} bytes", transfer.most_bytes));
      transfer.truncation = "length";
    }
    // A short body may have come whole in the very call that refuses it.
    if (transfer.fault && response.field("Content-Length") == std::to_string(response.body.size()))
      transfer.truncation = {};
    return transfer.fault ? CURL_WRITEFUNC_ERROR : count;
  }

  Owned<curl_slist, curl_slist_free_all> headers_;
  Owned<CURL, curl_easy_cleanup> handle_{curl_easy_init()};
  Transfer* transfer_;
  const Endpoints* proxies_;
  bool is_refused_ = false;
  bool has_dialled_proxy_ = false;
};

class CurlTransport final : public Transport {
 public:
  explicit CurlTransport(FetchOptions options) : options_(std::move(options)) {
    if (!multi_) throw Error("libcurl did not start");
    std::vector<std::string> proxies{options_.proxy};
    for (const char* variable :
         {"http_proxy", "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"})
      proxies.push_back(path_in_environment(variable));
    std::erase(proxies, "");
    has_proxy_ = !proxies.empty();
    for (const std::string& proxy : proxies) {
      if (!add_proxy(proxy, proxies_) && proxy == options_.proxy)
        throw UsageError("the proxy must be an address such as http://proxy.example:3128");
    }
    // Otherwise a run's end would wait for a name server that does not answer.
    curl_multi_setopt(multi_.get(), CURLMOPT_QUICK_EXIT, 1L);
    curl_multi_setopt(multi_.get(), CURLMOPT_MAXCONNECTS,
                      static_cast<long>(2 * options_.connections));
  }

  ~CurlTransport() override {
    for (const auto& [handle, exchange] : exchanges_)
      curl_multi_remove_handle(multi_.get(), handle);
    for (const auto& [handle, lookup] : lookups_) curl_multi_remove_handle(multi_.get(), handle);
  }

  void start(Transfer& transfer) override {
    if (!has_proxy_ || transfer.allows_private) {
      send(transfer);
    } else if (const auto known = verdicts_.find(host_of(transfer.url));
               known != verdicts_.end() && known->second.expiry > Clock::now()) {
      send_unless(known->second.is_private, transfer);
    } else {
      auto lookup = std::make_unique<Lookup>(transfer);
      CURL* handle = lookup->handle();
      lookups_[handle] = std::move(lookup);
      curl_multi_add_handle(multi_.get(), handle);
    }
  }

  std::vector<Transfer*> wait(std::chrono::milliseconds longest) override {
    int count = 0;
    if (ended_.empty())
      curl_multi_poll(multi_.get(), nullptr, 0, static_cast<int>(longest.count()), nullptr);
    curl_multi_perform(multi_.get(), &count);
    while (const CURLMsg* message = curl_multi_info_read(multi_.get(), &count)) {
      CURL* handle = message->easy_handle;
      const CURLcode code = message->data.result;
      const auto exchange = exchanges_.extract(handle);
      if (exchange) ended_.push_back(exchange.mapped()->end(code));
      curl_multi_remove_handle(multi_.get(), handle);
      if (const auto lookup = lookups_.extract(handle)) end_lookup(*lookup.mapped(), code);
    }
    return std::exchange(ended_, {});
  }

  void wake() override { curl_multi_wakeup(multi_.get()); }

 private:
  using Clock = std::chrono::steady_clock;

  struct Verdict {
    bool is_private = false;
    Clock::time_point expiry;
  };

  void end_lookup(const Lookup& lookup, CURLcode code) {
    Transfer& transfer = lookup.transfer();
    const std::string host = host_of(transfer.url);
    const LookupJudge::Verdict verdict = judge_.judge(host, lookup.result(code));
    if (verdict == LookupJudge::Verdict::retry) {
      transfer.fault = Fault::error(reason::timeout, "the host's name did not resolve in time");
      transfer.is_worth_retrying = true;
      ended_.push_back(&transfer);
      return;
    }
    if (verdicts_.size() == lookups_kept) verdicts_.clear();
    const bool is_private = verdict == LookupJudge::Verdict::refuse;
    verdicts_[host] = {is_private, Clock::now() + life_of_lookup};
    send_unless(is_private, transfer);
  }

  void send_unless(bool is_private, Transfer& transfer) {
    if (is_private) {
      transfer.fault = private_host_fault();
      ended_.push_back(&transfer);
    } else {
      send(transfer);
    }
  }

  void send(Transfer& transfer) {
    auto exchange = std::make_unique<Exchange>(transfer, proxies_);
    const long milliseconds = std::lround(1000 * options_.timeout);
    exchange->set(CURLOPT_PROTOCOLS_STR, "http,https");
    exchange->set(CURLOPT_NOSIGNAL, 1L);
    exchange->set(CURLOPT_TIMEOUT_MS, milliseconds);
    exchange->set(CURLOPT_CONNECTTIMEOUT_MS, std::min(milliseconds, 10000L));
    exchange->set(CURLOPT_USERAGENT, options_.user_agent.c_str());
    exchange->set(CURLOPT_ACCEPT_ENCODING, "gzip, deflate, br, zstd");
    exchange->set(CURLOPT_HTTP_CONTENT_DECODING, 0L);
    exchange->set(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    exchange->set(CURLOPT_BUFFERSIZE, static_cast<long>(128 * limits::kibibyte));
    if (!options_.proxy.empty()) exchange->set(CURLOPT_PROXY, options_.proxy.c_str());
    for (const CURLoption authorities : {CURLOPT_CAINFO, CURLOPT_PROXY_CAINFO}) {
      if (!certificates_.empty()) exchange->set(authorities, certificates_.c_str());
    }
    CURL* handle = exchange->handle();
    exchanges_[handle] = std::move(exchange);
    curl_multi_add_handle(multi_.get(), handle);
  }

  FetchOptions options_;
  bool has_proxy_ = false;
  Endpoints proxies_;
  std::filesystem::path certificates_ = find_certificates();
  Owned<CURLM, curl_multi_cleanup> multi_{curl_multi_init()};
  std::map<CURL*, std::unique_ptr<Exchange>> exchanges_;
  std::map<CURL*, std::unique_ptr<Lookup>> lookups_;
  LookupJudge judge_;
  /// What recent lookups have found, by host.
  std::map<std::string, Verdict> verdicts_;
  std::vector<Transfer*> ended_;
};

std::unique_ptr<Transport> make_transport(const FetchOptions& options) {
  return std::make_unique<CurlTransport>(options);
}

}  // namespace
}  // namespace webkind

extern "C" WEBKIND_API const webkind::CurlModule webkind_module{.make_transport =
                                                                    webkind::make_transport};
