// The module that speaks HTTP. Nothing else links libcurl, whose TLS libraries are slow to start.

#include "fetch/transport.h"

#include <curl/curl.h>
#include <fmt/format.h>
#include <netdb.h>

#include <cmath>
#include <map>
#include <set>

#include "base/files.h"
#include "base/limits.h"
#include "base/strings.h"
#include "fetch/certificates.h"
#include "fetch/private_address.h"
#include "web/charset.h"
#include "webkind/error.h"

namespace webkind {
namespace {

template <class Object, auto release>
using Owned = std::unique_ptr<Object, decltype([](Object* object) { release(object); })>;

using Endpoints = std::set<std::string>;

std::string endpoint_of(const sockaddr& address, std::size_t length) {
  return {reinterpret_cast<const char*>(&address), length};
}

/// A proxy is often on a private address, and the user has chosen it.
void add_proxy(const std::string& proxy, Endpoints& endpoints) {
  const Owned<CURLU, curl_url_cleanup> url(curl_url());
  curl_url_set(url.get(), CURLUPART_URL, proxy.c_str(),
               CURLU_NON_SUPPORT_SCHEME | CURLU_GUESS_SCHEME);
  const auto part = [&](CURLUPart which, const char* otherwise) {
    char* text = nullptr;
    curl_url_get(url.get(), which, &text, 0);
    const Owned<char, curl_free> owned(text);
    return std::string(text == nullptr ? otherwise : text);
  };
  std::string host = part(CURLUPART_HOST, "");
  std::erase_if(host, [](char c) { return c == '[' || c == ']'; });
  addrinfo* first = nullptr;
  const std::string port = part(CURLUPART_PORT, proxy.starts_with("https:") ? "443" : "1080");
  if (host.empty() || getaddrinfo(host.c_str(), port.c_str(), nullptr, &first) != 0) return;
  const Owned<addrinfo, freeaddrinfo> found(first);
  for (const addrinfo* each = first; each != nullptr; each = each->ai_next)
    endpoints.insert(endpoint_of(*each->ai_addr, each->ai_addrlen));
}

class Exchange {
 public:
  Exchange(Transfer& transfer, const Endpoints& proxies)
      : transfer_(&transfer), proxies_(&proxies) {
    set(CURLOPT_URL, transfer.url.c_str());
    set(CURLOPT_OPENSOCKETFUNCTION, open_socket);
    set(CURLOPT_HEADERFUNCTION, take_field);
    set(CURLOPT_WRITEFUNCTION, take_body);
    for (const CURLoption data : {CURLOPT_OPENSOCKETDATA, CURLOPT_HEADERDATA, CURLOPT_WRITEDATA})
      set(data, this);
    // An empty name turns cookies on without a file.
    set(CURLOPT_COOKIEFILE, "");
    for (const std::string& cookie : transfer.cookies) set(CURLOPT_COOKIELIST, cookie.c_str());
  }

  [[nodiscard]] CURL* handle() const { return handle_.get(); }

  template <class Value>
  void set(CURLoption option, Value value) {
    curl_easy_setopt(handle_.get(), option, value);
  }

  Transfer* end(CURLcode code) {
    Transfer& transfer = *transfer_;
    curl_off_t seconds = 0;
    curl_easy_getinfo(handle_.get(), CURLINFO_RETRY_AFTER, &seconds);
    transfer.retry_after = std::chrono::seconds(seconds);
    curl_slist* first_cookie = nullptr;
    curl_easy_getinfo(handle_.get(), CURLINFO_COOKIELIST, &first_cookie);
    const Owned<curl_slist, curl_slist_free_all> cookies(first_cookie);
    transfer.cookies.clear();
    for (const curl_slist* each = first_cookie; each != nullptr; each = each->next)
      transfer.cookies.emplace_back(each->data);
    if (is_refused_ && code == CURLE_COULDNT_CONNECT) {
      transfer.fault = Fault::error(reason::private_address, "the host has a private address");
    } else if (code != CURLE_OK && !transfer.fault) {
      transfer.fault =
          Fault::error(code == CURLE_OPERATION_TIMEDOUT ? reason::timeout : reason::unreachable,
                       curl_easy_strerror(code));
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
    if (self->transfer_->allows_private || !is_private(to->addr) ||
        self->proxies_->contains(endpoint_of(to->addr, to->addrlen)))
      return socket(to->family, to->socktype | SOCK_CLOEXEC, to->protocol);
    self->is_refused_ = true;
    return CURL_SOCKET_BAD;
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
        transfer.wants_html && response.body.empty() && !type.empty() && !is_html_type(type))
      transfer.fault =
          Fault::error(reason::not_html, fmt::format("not an HTML page, but {}", type));
    response.body.append(bytes, count);
    if (response.body.size() > transfer.most_bytes)
      transfer.fault =
          Fault::error(reason::too_large, fmt::format("larger than {} bytes", transfer.most_bytes));
    return transfer.fault ? CURL_WRITEFUNC_ERROR : count;
  }

  Owned<CURL, curl_easy_cleanup> handle_{curl_easy_init()};
  Transfer* transfer_;
  const Endpoints* proxies_;
  bool is_refused_ = false;
};

class CurlTransport final : public Transport {
 public:
  explicit CurlTransport(FetchOptions options) : options_(std::move(options)) {
    if (!multi_) throw Error("libcurl did not start");
    add_proxy(options_.proxy, proxies_);
    for (const char* variable :
         {"http_proxy", "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"})
      add_proxy(path_in_environment(variable), proxies_);
    curl_multi_setopt(multi_.get(), CURLMOPT_MAXCONNECTS,
                      static_cast<long>(2 * options_.connections));
  }

  ~CurlTransport() override {
    for (const auto& [handle, exchange] : exchanges_)
      curl_multi_remove_handle(multi_.get(), handle);
  }

  void start(Transfer& transfer) override {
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

  std::vector<Transfer*> wait(std::chrono::milliseconds longest) override {
    int count = 0;
    curl_multi_poll(multi_.get(), nullptr, 0, static_cast<int>(longest.count()), nullptr);
    curl_multi_perform(multi_.get(), &count);
    std::vector<Transfer*> ended;
    while (const CURLMsg* message = curl_multi_info_read(multi_.get(), &count)) {
      const auto exchange = exchanges_.extract(message->easy_handle);
      ended.push_back(exchange.mapped()->end(message->data.result));
      curl_multi_remove_handle(multi_.get(), exchange.key());
    }
    return ended;
  }

  void wake() override { curl_multi_wakeup(multi_.get()); }

 private:
  FetchOptions options_;
  Endpoints proxies_;
  std::filesystem::path certificates_ = find_certificates();
  Owned<CURLM, curl_multi_cleanup> multi_{curl_multi_init()};
  std::map<CURL*, std::unique_ptr<Exchange>> exchanges_;
};

std::unique_ptr<Transport> make_transport(const FetchOptions& options) {
  return std::make_unique<CurlTransport>(options);
}

}  // namespace
}  // namespace webkind

extern "C" WEBKIND_API const webkind::CurlModule webkind_module{.make_transport =
                                                                    webkind::make_transport};
