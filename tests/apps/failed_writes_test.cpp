#include <fmt/format.h>

#include "store/database.h"
#include "support/server.h"

namespace webkind {
namespace {

/// Writes past `kibibytes` then fail, as on a full disk.
std::string with_room_for(int kibibytes, const std::string& call) {
  return fmt::format("(trap '' XFSZ; ulimit -f {}; webkind {})", kibibytes, call);
}

/// Each page is some kilobytes of noise, and links to the next of 300.
std::string chain_page(const std::string& target) {
  if (!target.starts_with("/p")) return "";
  const std::size_t number = std::stoul(target.substr(2));
  Random random(number);
  return response(200, fmt::format("<title>Golf {}</title><p>{}<a href=/p{}>next</a>", number,
                                   random_text(random, {"a", "e", "g", "l", "t", " "}, 8000),
                                   (number + 1) % 300));
}

class FailedWrites : public testing::Test {
 protected:
  [[nodiscard]] std::string crawl() const {
    return "crawl " + server_.url("/p0") + " --store s.db --delay 0 --quiet";
  }

  void expect_that_the_crawl_resumes() {
    const auto resumed = scratch.run("webkind " + crawl());
    EXPECT_EQ(resumed.exit_code, 0) << resumed.err;
    Database store(scratch / "s.db", false);
    EXPECT_EQ(
        store.number("SELECT count(*) FROM pragma_integrity_check WHERE integrity_check = 'ok'"),
        1);
    EXPECT_EQ(store.number("SELECT count(*) FROM pages JOIN bodies ON page = number"), 300);
  }

  Scratch scratch;

 private:
  LoopbackServer server_{chain_page};
};

TEST_F(FailedWrites, AFullDiskKeepsTheOldModel) {
  scratch.write("a.csv", labelled_hosts(60));
  scratch.write("m.bin", "old");
  const auto result =
      scratch.run(with_room_for(8, "train a.csv --arch linear --output m.bin --quiet"));
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.err, HasSubstr("m.bin: "));
  EXPECT_EQ(scratch.run("ls m.*; cat m.bin").out, "m.bin\nold");
}

TEST_F(FailedWrites, AFullDiskLeavesAStoreThatResumes) {
  const auto result = scratch.run(with_room_for(400, crawl()));
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.err, HasSubstr("s.db: "));
  expect_that_the_crawl_resumes();
}

TEST_F(FailedWrites, AClosedPipeLeavesAStoreThatResumes) {
  EXPECT_NE(scratch.run("set -o pipefail; webkind " + crawl() + " | true").exit_code, 0);
  expect_that_the_crawl_resumes();
}

}  // namespace
}  // namespace webkind
