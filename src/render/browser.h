#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/fault.h"
#include "base/module.h"

namespace webkind {

enum class ResourceType : std::uint8_t {
  /// The document of the page itself, and not of a frame.
  page,
  frame,
  script,
  stylesheet,
  /// What a script asks for with `fetch` or XMLHttpRequest.
  data,
  other
};

struct BrowserRequest {
  std::string id;
  std::string url;
  std::string method = "GET";
  ResourceType type = ResourceType::other;
  /// The values of these two headers, where it has them.
  std::string accept;
  std::string origin;
};

/// A response with its body decoded.
struct Resource {
  int status = 200;
  std::vector<std::pair<std::string, std::string>> headers;
  std::string body;
};

struct BrowserReply {
  std::string id;
  /// Null where the request is refused or has failed.
  std::shared_ptr<const Resource> resource;
};

/// All of the web that a browser has while it draws one page. One thread uses it.
class PageNetwork {
 public:
  using Clock = std::chrono::steady_clock;

  PageNetwork() = default;
  PageNetwork(const PageNetwork&) = delete;
  PageNetwork& operator=(const PageNetwork&) = delete;
  virtual ~PageNetwork() = default;

  /// The address that the browser is to open.
  [[nodiscard]] virtual std::string start_url() const = 0;
  /// Neither of these waits. Each request gets one reply.
  virtual void send(BrowserRequest request) = 0;
  virtual std::vector<BrowserReply> take_replies() = 0;

  /// Says whether a download is under way, or has ended since the last call.
  virtual bool was_busy() = 0;
  /// When the page has had its time. It moves as downloads arrive.
  [[nodiscard]] virtual Clock::time_point deadline() const = 0;
  /// Says whether the run has no more use for the page.
  [[nodiscard]] virtual bool is_withdrawn() const = 0;
};

/// A page as its scripts have left it.
struct Snapshot {
  /// In UTF-8, with shadow roots as templates and the documents of frames in `srcdoc`.
  std::string html;
  std::string url;
};

/// A running browser, which ends with this object or with the thread that has started it.
class Browser {
 public:
  Browser() = default;
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;
  virtual ~Browser() = default;

  /// Makes a tab that knows nothing of earlier pages. Returns false where the browser has broken.
  virtual bool open_tab() = 0;
  /// Draws a page in that tab. After a fault the browser is of no more use.
  virtual OrFault<Snapshot> draw(PageNetwork& network) = 0;
};

struct ChromiumModule {
  static constexpr ModuleName name{"chromium", "rendering"};

  /// Gives a browser with an open tab. Throws Error, with what the program said, where it does not
  /// start.
  std::unique_ptr<Browser> (*start)(const std::filesystem::path& program, bool has_sandbox);
};

}  // namespace webkind
