#pragma once

#include <string>
#include <string_view>

#include "render/browser.h"
#include "render/chromium/devtools.h"

namespace webkind {

/// A tab in a browser context of its own, for one page. Its functions throw BrowserFailure.
class Tab final : DevTools::Listener {
 public:
  /// `devtools` must outlive it.
  explicit Tab(DevTools& devtools);

  /// Opens the page, waits until its scripts are done or its time is up, and reads it.
  Snapshot draw(PageNetwork& network);
  /// Returns once the browser has ended the tab's scripts, and forgotten all that they stored.
  void close();

 private:
  using Clock = PageNetwork::Clock;

  void on_event(std::string_view method, JsonPart parameters) override;
  void on_wait() override;

  /// Gives the text of this name in the result of a command to the browser itself.
  std::string ask_browser(std::string_view method, std::string_view parameters, const char* name);
  std::string call(std::string_view method, std::string_view parameters);
  void reply(const BrowserReply& reply);
  void wait_until_settled();
  /// Starts to scroll through the page. Returns false where all of it is in view.
  bool scroll();

  DevTools* devtools_;
  std::string context_;
  /// It is also the id of the main frame.
  std::string target_;
  std::string session_;
  /// Set while a page is drawn, and its deadline then holds in place of `deadline_`.
  PageNetwork* network_ = nullptr;
  Clock::time_point deadline_;
};

}  // namespace webkind
