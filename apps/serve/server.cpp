#include "server.h"

#include <fmt/format.h>
#include <httplib.h>

#include <csignal>
#include <thread>

#include "metrics.h"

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
constexpr const char* json_type = "application/json";

/// A connection holds its thread for as long as it is kept alive.
constexpr std::size_t resting_threads = 8;
constexpr std::size_t most_threads = 1024;

void refuse(Response& response, int status, const std::string& message) {
  response.status = status;
  response.set_content(R"({"error":)" + to_json_string(message) + '}', json_type);
}

/// It takes as long wherever they differ.
bool is_same_secret(std::string_view given, std::string_view wanted) {
  std::size_t difference = given.size() ^ wanted.size();
  for (std::size_t i = 0; i < given.size(); ++i)
    difference |= static_cast<unsigned char>(given[i] ^ wanted[i % wanted.size()]);
  return difference == 0;
}

class Server {
 public:
  Server(const ServeOptions& options, const Service& service)
      : options_(&options), service_(&service) {
    http_.new_task_queue = [] {
      return std::make_unique<httplib::ThreadPool>(resting_threads, most_threads).release();
    };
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

  /// Gives the port.
  int bind() {
    if (options_->port == 0) {
      if (const int port = http_.bind_to_any_port(options_->host); port > 0) return port;
    } else if (http_.bind_to_port(options_->host, options_->port)) {
      return options_->port;
    }
    throw Error(
        fmt::format("cannot listen on {}, port {}; is it in use?", options_->host, options_->port));
  }

  void run_until(const sigset_t& signals) {
    const std::jthread listener([this] { http_.listen_after_bind(); });
    http_.wait_until_ready();
    int signal = 0;
    sigwait(&signals, &signal);
    http_.stop();
  }

 private:
  void add_fixed(const char* path, const char* content, const char* type) {
    http_.Get(path,
              [=](const Request&, Response& response) { response.set_content(content, type); });
  }

  void add_routes() {
    for (const auto& [path, kind] : {std::pair{"/v1/url", Kind::url},
                                     {"/v1/text", Kind::text},
                                     {"/v1/page", Kind::page},
                                     {"/v1/forms", Kind::form}}) {
      // With a reader the library leaves the body alone, whatever type a client calls it.
      http_.Post(path, [this, kind](const Request& request, Response& response,
                                    const httplib::ContentReader& read) {
        std::string body;
        const auto take = [&](const char* bytes, std::size_t count) {
          return body.append(bytes, count).size() <= options_->max_body_bytes;
        };
        if (request.is_multipart_form_data()) throw Refusal(415, "the body must be JSON");
        if (!read(take))
          throw Refusal(413, fmt::format("a body must be whole, and of at most {} bytes",
                                         options_->max_body_bytes));
        answer(kind, service_->items_of(body, kind), request, response);
      });
    }
    http_.Get("/v1/url", [this](const Request& request, Response& response) {
      if (!request.has_param("url")) throw Refusal(400, "the parameter url is missing");
      answer(Kind::url, {{.html = request.get_param_value("url")}}, request, response);
    });
    http_.Get("/metrics", [this](const Request&, Response& response) {
      response.set_content(metrics_.text(), "text/plain; version=0.0.4");
    });
    add_fixed("/", home_page, "text/html; charset=utf-8");
    add_fixed("/health", R"({"status":"ok"})", json_type);
    add_fixed("/openapi.json", openapi_document, json_type);
  }

  void add_guards() {
    http_.set_pre_request_handler([this](const Request& request, Response& response) {
      const bool is_open = options_->token.empty() ||
                           !(request.path.starts_with("/v1/") || request.path == "/metrics");
      if (is_open ||
          is_same_secret(request.get_header_value("Authorization"), "Bearer " + options_->token))
        return httplib::Server::HandlerResponse::Unhandled;
      response.set_header("WWW-Authenticate", "Bearer");
      refuse(response, 401, "send the header Authorization: Bearer TOKEN");
      return httplib::Server::HandlerResponse::Handled;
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
    http_.set_post_routing_handler([this](const Request& request, Response& response) {
      metrics_.count_request(request.matched_route.empty() ? "other" : request.matched_route,
                             response.status);
    });
  }

  void answer(Kind kind, std::vector<HtmlPage> items, const Request& request, Response& response) {
    const auto start = std::chrono::steady_clock::now();
    const auto records =
        service_->classify(kind, std::move(items), request.get_param_value("explain") == "true");
    std::string body = R"({"records":[)";
    for (const Record& record : records)
      body.append(&record == records.data() ? "" : ",").append(to_json(record));
    response.set_content(std::move(body += "]}"), json_type);
    metrics_.count_answer(
        request.matched_route, records.size(),
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }

  const ServeOptions* options_;
  const Service* service_;
  Metrics metrics_;
  httplib::Server http_;
};

}  // namespace

void serve(const ServeOptions& options, const std::vector<Model>& models,
           const ClassifierOptions& reading,
           const std::function<void(const std::string&)>& on_listening) {
  // Before any thread starts, so that all leave these to the one that waits for them.
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  const Service service(options, models, reading);
  Server server(options, service);
  on_listening(fmt::format("http://{}:{}/", options.host, server.bind()));
  server.run_until(signals);
}

}  // namespace webkind::command
