// The module that drives Chromium, over the DevTools protocol.

#include <memory>

#include "base/files.h"
#include "render/browser.h"
#include "render/chromium/process.h"
#include "render/chromium/tab.h"

namespace webkind {
namespace {

class Chromium final : public Browser {
 public:
  Chromium(const std::filesystem::path& program, bool has_sandbox)
      : process_(program, has_sandbox), devtools_(process_.pipe()) {
    try {
      tab_ = std::make_unique<Tab>(devtools_);
    } catch (const BrowserFailure& failure) {
      const std::string cause = failure.fault.reason == reason::unreachable ? process_.last_words()
                                                                            : failure.fault.message;
      fail_in(program, "it does not start as a browser" + (cause.empty() ? "" : ": " + cause));
    }
  }

  bool open_tab() override {
    try {
      if (!is_broken_) tab_ = std::make_unique<Tab>(devtools_);
    } catch (const BrowserFailure&) {
      is_broken_ = true;
    }
    return !is_broken_;
  }

  OrFault<Snapshot> draw(PageNetwork& network) override {
    Snapshot snapshot;
    try {
      snapshot = tab_->draw(network);
      tab_->close();
    } catch (const BrowserFailure& failure) {
      is_broken_ = true;
      if (snapshot.url.empty()) return failure.fault;
    }
    return snapshot;
  }

 private:
  ChromiumProcess process_;
  DevTools devtools_;
  std::unique_ptr<Tab> tab_;
  bool is_broken_ = false;
};

std::unique_ptr<Browser> start_chromium(const std::filesystem::path& program, bool has_sandbox) {
  return std::make_unique<Chromium>(program, has_sandbox);
}

}  // namespace
}  // namespace webkind

extern "C" WEBKIND_API const webkind::ChromiumModule webkind_module{.start =
                                                                        webkind::start_chromium};
