#pragma once

#include "support/support.h"

namespace webkind {

/// For the tests that need Chromium.
class InChromium : public testing::Test {
 protected:
  void SetUp() override {
    if (scratch.run("command -v chromium").exit_code != 0)
      GTEST_SKIP() << "chromium is not installed";
  }

  /// The document after its scripts have run. No name resolves, so the browser reaches only
  /// loopback.
  static std::string dump_command(const std::string& address) {
    return "HOME=$PWD chromium --headless --no-sandbox --disable-gpu "
           "--disable-background-networking --no-first-run "
           "--host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' --user-data-dir=profile "
           "--virtual-time-budget=5000 --dump-dom " +
           address;
  }

  /// Gives what `probe`, the body of a function, returns when it runs at the end of the page in
  /// `file`.
  std::string ask(const std::string& file, const std::string& probe) {
    scratch.write("probed.html", contents_of(scratch / file) +
                                     "<script>const all = (q) => [...document.querySelectorAll(q)];"
                                     "document.documentElement.textContent = `@@${(() => {" +
                                     probe + "})()}@@`</script>");
    const std::string dom = scratch.run(dump_command("probed.html")).out;
    const std::size_t start = dom.find("@@") + 2;
    return dom.substr(start, dom.rfind("@@") - start);
  }

  Scratch scratch;
};

}  // namespace webkind
