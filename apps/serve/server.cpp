#include "server.h"

#include <fmt/format.h>
#include <malloc.h>
#include <sys/resource.h>

#include <csignal>
#include <thread>

#include "access.h"
#include "connection_server.h"
#include "load_models.h"
#include "metrics.h"
#include "reply.h"
#include "request_body.h"
#include "token.h"

namespace webkind::command {
namespace {

using httplib::Request;
using httplib::Response;

constexpr const char* home_page =
#include "serve/page.html.inc"
    ;
constexpr const char* openapi_document =
#include "serve/openapi.json.inc"
    ;

/// The document leaves the schema of a record to the library.
const char* openapi_with_records() {
  static const std::string document = [] {
    constexpr std::string_view gap = R"("Record": {})";
    std::string text = openapi_document;
    return text.replace(text.find(gap), gap.size(), R"("Record": )" + record_schema());
  }();
  return document.c_str();
}
constexpr const char* site_route = "/v1/site";
constexpr const char* json_type = "application/json";

void refuse(Response& response, int status, const std::string& message) {
  response.status = status;
  if (status == 503) response.set_header("Retry-After", "1");
  response.set_content(R"({"error":)" + to_json_string(message) + '}', json_type);
}

/// Each connection takes a file descriptor, and the usual limit is lower than ours.
void allow_many_files() {
  rlimit files{};
  ::getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &files);
}

bool is_preflight(const Request& request) {
  return request.method == "OPTIONS" && request.has_header("Access-Control-Request-Method");
}

/// A browser sends no token with this request, which only asks whether the real one may follow.
void answer_preflight(const Request& request, Response& response) {
  response.status = 204;
  response.set_header("Access-Control-Allow-Methods", "GET, POST");
  response.set_header("Access-Control-Allow-Headers",
                      "Authorization, Content-Encoding, Content-Type, *");
  response.set_header("Access-Control-Max-Age", "600");
  if (request.has_header("Access-Control-Request-Private-Network"))
    response.set_header("Access-Control-Allow-Private-Network", "true");
}

/// A large reply is sent from where it lies, and so counts as under way until the client has it.
void send_reply(const std::shared_ptr<const Reply>& reply, Response& response) {
  if (reply->is_small()) {
    response.set_content(reply->text(), json_type);
    return;
  }
  response.set_content_provider(
      reply->text().size(), json_type,
      [reply](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
        return sink.write(&reply->text()[offset], length);
      });
}

class Server {
 public:
  Server(const ServeOptions& options, std::shared_ptr<const Service> service)
      : options_(&options),
        service_(std::move(service)),
        http_(options.max_connections,
              [this](const Request& request, Response& response) { conclude(request, response); }) {
    http_.set_tcp_nodelay(true).set_keep_alive_max_count(100000).set_payload_max_length(
        options.max_body_bytes);
    // The library's default would let a second server share the port.
    http_.set_socket_options([](int socket) {
      const int on = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    });
    add_routes();
    add_guards();
  }

  /// Returns the port that was bound.
  int bind() {
    if (options_->port == 0) {
      port_ = http_.bind_to_any_port(options_->host);
    } else if (http_.bind_to_port(options_->host, options_->port)) {
      port_ = options_->port;
    }
    if (port_ > 0) return port_;
    throw Error(
        fmt::format("cannot listen on {}, port {}; is it in use?", options_->host, options_->port));
  }

  /// Requests in flight keep the old service.
  void replace(std::shared_ptr<const Service> service) {
    const std::scoped_lock lock(mutex_);
    service_ = std::move(service);
  }

  void run_until(const sigset_t& signals, const std::function<void()>& reload) {
    {
      const std::jthread listener([this] { http_.listen_after_bind(); });
      http_.wait_until_ready();
      for (int signal = 0; sigwait(&signals, &signal) == 0 && signal == SIGHUP;) reload();
      http_.stop();
    }
    // Threads that are still at work would use what a return destroys.
    if (!http_.drain(std::chrono::duration<double>(options_->grace_seconds))) std::_Exit(0);
  }

 private:
  [[nodiscard]] std::shared_ptr<const Service> service() const {
    const std::scoped_lock lock(mutex_);
    return service_;
  }

  void add_fixed(const char* path, const char* content, const char* type) {
    http_.Get(path,
              [=](const Request&, Response& response) { response.set_content(content, type); });
  }

  void add_routes() {
    for (const auto& [path, kind] : {std::pair{"/v1/url", Kind::url},
                                     {"/v1/text", Kind::text},
                                     {"/v1/page", Kind::page},
                                     {site_route, Kind::page},
                                     {"/v1/forms", Kind::form}}) {
      // With a reader the library leaves the body alone, whatever type a client calls it.
      http_.Post(path, [this, kind](const Request& request, Response& response,
                                    const httplib::ContentReader& read) {
        RequestBody body(*options_, bytes_in_flight_,
                         lower_case(request.get_header_value(ConnectionServer::body_encoding)));
        const auto take = [&](const char* bytes, std::size_t count) {
          body.add({bytes, count});
          return true;
        };
        if (request.is_multipart_form_data()) throw Refusal(415, "the body must be JSON");
        if (!read(take))
          throw Refusal(413, fmt::format("a body must be whole, and of at most {} bytes",
                                         options_->max_body_bytes));
        answer(kind, service()->question_of(body.text(), kind, request.path == site_route), request,
               response);
      });
    }
    http_.Get("/v1/url", [this](const Request& request, Response& response) {
      if (!request.has_param("url")) throw Refusal(400, "the parameter url is missing");
      answer(Kind::url, {.items = {{.html = request.get_param_value("url")}}}, request, response);
    });
    http_.Get("/metrics", [this](const Request&, Response& response) {
      response.set_content(metrics_.text(), "text/plain; version=0.0.4");
    });
    // The guard answers a preflight, but only that of a route.
    http_.Options(".*", [](const Request&, Response& response) {
      response.status = 204;
      response.set_header("Allow", "GET, HEAD, OPTIONS, POST");
    });
    add_fixed("/", home_page, "text/html; charset=utf-8");
    add_fixed("/health", R"({"status":"ok"})", json_type);
    add_fixed("/openapi.json", openapi_with_records(), json_type);
  }

  [[nodiscard]] PageAccess access_for(const Request& request) const {
    return request.has_header("Origin") ? access_of(request.get_header_value("Origin"), *options_)
                                        : PageAccess::send;
  }

  /// A page sends no Origin with a GET to its own host, and over plain HTTP no Sec-Fetch-Site.
  [[nodiscard]] bool is_from_rebound_page(const Request& request) const {
    const std::string host = request.get_header_value("Host");
    return (request.method == "GET" || request.method == "HEAD") && may_be_rebound(host, port_) &&
           access_of("http://" + host, *options_) == PageAccess::none;
  }

  /// Returns true where it has answered in place of the route.
  bool guard(const Request& request, Response& response) const {
    const PageAccess access = access_for(request);
    const bool is_guarded = request.path.starts_with("/v1/") || request.path == "/metrics";
    const bool needs_token = options_->token && is_guarded;
    if (access == PageAccess::none || (access == PageAccess::send && is_preflight(request)) ||
        (is_guarded && is_from_rebound_page(request))) {
      refuse(response, 403,
             "a web page of this origin may not call the server; see --allow-origin");
    } else if (is_preflight(request)) {
      answer_preflight(request, response);
    } else if (needs_token && !has_token(request.get_header_value("Authorization"),
                                         options_->token.value_or(""))) {
      response.set_header("WWW-Authenticate", "Bearer");
      refuse(response, 401, "send the header Authorization: Bearer TOKEN");
    } else {
      return false;
    }
    return true;
  }

  void conclude(const Request& request, Response& response) {
    if (response.status == 204) response.headers.erase("Content-Length");
    response.set_header("Vary", "Origin");
    if (access_for(request) == PageAccess::read) {
      response.set_header("Access-Control-Allow-Origin", request.get_header_value("Origin"));
      response.set_header("Access-Control-Expose-Headers", "Retry-After, WWW-Authenticate");
    }
    metrics_.count_request(request.matched_route.empty() ? "other" : request.matched_route,
                           response.status);
  }

  void add_guards() {
    http_.set_pre_request_handler([this](const Request& request, Response& response) {
      using enum httplib::Server::HandlerResponse;
      return guard(request, response) ? Handled : Unhandled;
    });
    http_.set_exception_handler(
        [](const Request&, Response& response, const std::exception_ptr& failure) {
          try {
            std::rethrow_exception(failure);
          } catch (const Refusal& refusal) {
            refuse(response, refusal.status, refusal.what());
          } catch (const std::exception& error) {
            refuse(response, 500, error.what());
          }
        });
    http_.set_error_handler([](const Request&, Response& response) {
      if (response.body.empty())
        refuse(response, response.status, httplib::status_message(response.status));
    });
  }

  void answer(Kind kind, Question question, const Request& request, Response& response) {
    const auto start = std::chrono::steady_clock::now();
    const auto reply = std::make_shared<Reply>(*options_, reply_bytes_);
    if (request.has_param("policy")) question.policy = request.get_param_value("policy");
    service()->classify(kind, std::move(question), request.get_param_value("explain") == "true",
                        *reply);
    reply->finish();
    send_reply(reply, response);
    metrics_.count_answer(
        request.matched_route, reply->records(),
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }

  const ServeOptions* options_;
  int port_ = 0;
  mutable std::mutex mutex_;
  std::shared_ptr<const Service> service_;
  std::atomic<std::size_t> bytes_in_flight_ = 0;
  std::atomic<std::size_t> reply_bytes_ = 0;
  Metrics metrics_;
  ConnectionServer http_;
};

}  // namespace

void serve(ServeOptions options, const ModelSources& sources, const ClassifierOptions& reading) {
  options.token = token_of(options);
  allow_many_files();
  // With a fixed threshold, the memory of a large request goes back to the system when it ends.
  ::mallopt(M_MMAP_THRESHOLD, 256 * 1024);  // NOLINT(concurrency-mt-unsafe): no thread has started
  // Block the signals before any thread starts, so that only the thread that waits for them gets
  // them.
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  ClassifierOptions watched = reading;
  const ListWatcher& watcher = watched.watcher.emplace();
  const auto load = [&] {
    watcher.reread();
    std::vector<Model> models = sources.load(Kind::text, reading);
    for (const Kind kind : {Kind::url, Kind::form}) {
      for (const Model& model : ModelSources{.labels = sources.labels}.load(kind, reading))
        models.push_back(model);
    }
    return std::make_shared<const Service>(options, models, watched);
  };
  Server server(options, load());
  reading.on_warning(fmt::format("listening on http://{}:{}/", options.host, server.bind()));
  server.run_until(signals, [&] {
    try {
      server.replace(load());
      reading.on_warning("reloaded the models");
    } catch (const std::exception& error) {
      reading.on_warning(std::string(error.what()) + "; the old models are kept");
    }
  });
}

}  // namespace webkind::command
