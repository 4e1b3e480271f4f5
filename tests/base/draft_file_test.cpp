#include "base/draft_file.h"

#include "support/support.h"
#include "webkind/error.h"

namespace webkind {
namespace {

using std::filesystem::perms;

class Drafts : public testing::Test {
 protected:
  Scratch scratch;
};

TEST_F(Drafts, ReplaceTheTargetAndLeaveNothingElse) {
  const auto path = scratch.write("folder/file", "old");
  scratch.write("folder/.file.part", "left by a killed run");
  write_atomically(path, "new");
  EXPECT_EQ(contents_of(path), "new");
  EXPECT_EQ(scratch.run("ls -A folder").out, "file\n");
  EXPECT_THAT(error_of([&] { write_atomically(scratch / "missing/file", ""); }),
              HasSubstr("missing/file"));
}

TEST_F(Drafts, AreAsPrivateAsTheTargetFromTheStart) {
  const auto path = scratch.write("file", "old");
  const perms mode = perms::owner_read | perms::owner_write | perms::group_read;
  permissions(path, mode);
  DraftFile draft(path);
  EXPECT_EQ(status(draft.path()).permissions(), mode);
  draft.publish();
  EXPECT_EQ(status(path).permissions(), mode);
}

TEST_F(Drafts, GoThroughLinksEvenToAFileThatIsMissing) {
  scratch.write("etc/real", "old");
  ASSERT_EQ(
      scratch
          .run("ln -s real etc/near; ln -s etc/near far; ln -s etc/new dangling; ln -s loop loop")
          .exit_code,
      0);
  write_atomically(scratch / "far", "one");
  write_atomically(scratch / "dangling", "two");
  EXPECT_EQ(scratch.run("cat etc/real etc/new; readlink far dangling").out,
            "onetwoetc/near\netc/new\n");
  EXPECT_THAT(error_of([&] { write_atomically(scratch / "loop", ""); }),
              HasSubstr("symbolic links"));
}

TEST_F(Drafts, NeverWriteThroughALinkInTheirOwnPlace) {
  const auto other = scratch.write("other", "safe");
  create_symlink(other, scratch / ".file.part");
  write_atomically(scratch / "file", "new");
  EXPECT_EQ(contents_of(other), "safe");
  EXPECT_EQ(contents_of(scratch / "file"), "new");
}

TEST_F(Drafts, AreWrittenByOneRunAtATime) {
  DraftFile first(scratch / "file");
  first.append("first");
  EXPECT_THAT(error_of([&] { write_atomically(scratch / "file", "second"); }),
              HasSubstr("another run"));
  first.publish();
  EXPECT_EQ(contents_of(scratch / "file"), "first");
}

TEST_F(Drafts, SpareAFileThatIsReadUnderAnotherName) {
  const auto path = scratch.write("file", "old");
  create_hard_link(path, scratch / "alias");
  EXPECT_THROW(DraftFile(path, {scratch / "alias"}), UsageError);
  DraftFile draft(path);
  const InputFile opened_later(scratch / "alias");
  EXPECT_THROW(draft.publish(), UsageError);
  EXPECT_EQ(contents_of(path), "old");
}

}  // namespace
}  // namespace webkind
