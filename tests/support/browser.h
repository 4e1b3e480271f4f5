#pragma once

#include "support/support.h"

namespace webkind {

/// For the tests that need Chromium. It runs without its sandbox, which root cannot have.
class InChromium : public testing::Test {
 protected:
  void SetUp() override {
    if (scratch.run("command -v chromium").exit_code != 0)
      GTEST_SKIP() << "chromium is not installed";
  }

  /// Gives a saved page as webkind draws it.
  static std::string draw(const std::string& html);

  /// Gives what `probe`, the body of a function, returns when it runs at the end of the page in
  /// `file`.
  std::string ask(const std::string& file, const std::string& probe);

  /// Like `draw`, for a page that has to submit something. No name resolves, so the browser reaches
  /// only loopback.
  static std::string dump_command(const std::string& address) {
    return "HOME=$PWD chromium --headless --no-sandbox --disable-gpu "
           "--disable-background-networking --no-first-run "
           "--host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' --user-data-dir=profile "
           "--virtual-time-budget=5000 --dump-dom " +
           address;
  }

  Scratch scratch;
};

}  // namespace webkind
