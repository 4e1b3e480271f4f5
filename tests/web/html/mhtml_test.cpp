#include "web/html/mhtml.h"

#include "base/strings.h"
#include "support/support.h"

namespace webkind {
namespace {

std::string mime_part(const std::string& type, const std::string& body,
                      const std::string& fields = "") {
  return "--b\r\nContent-Type: " + type + "\r\n" + fields + "\r\n" + body + "\r\n";
}

std::string mhtml_of(const std::string& parts, const std::string& more_of_head = "") {
  return "From: x\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n\tboundary=\"b\"" +
         more_of_head + "\r\n\r\n" + parts + "--b--\r\n";
}

SavedPage saved_page_in(std::string_view bytes) {
  return std::get<SavedPage>(read_mhtml(bytes).value_or(Fault()));
}

TEST(Mhtml, IsReadByItsRootPart) {
  const std::string frame = mime_part("text/html", "frame", "Content-ID: <f>\r\n");
  const std::string root =
      mime_part("text/html", "root", "Content-ID: <r>\r\nContent-Location: http://a.example/\r\n");
  for (const std::string& file :
       {mhtml_of(root + frame), "\xEF\xBB\xBF" + mhtml_of(root + frame),
        "X-Saved-By: x\r\n" + mhtml_of(root + frame), mhtml_of(frame + root, "; START=\"<r>\""),
        mhtml_of(frame + root, "; start-info=f;\r\n start=r"),
        mhtml_of(root + frame, "; start=\"<none>\""),
        mhtml_of(frame + root, "\r\nSnapshot-Content-Location: http://a.example/"),
        mhtml_of(mime_part("application/xhtml+xml", "root") + frame),
        mhtml_of(mime_part("multipart/alternative; boundary=b2",
                           "--b2\r\nContent-Type: text/plain\r\n\r\nplain\r\n"
                           "--b2\r\nContent-Type: text/html\r\n\r\nroot\r\n--b2--") +
                 frame)}) {
    EXPECT_EQ(saved_page_in(file).html, "root") << file;
    EXPECT_FALSE(saved_page_in(file).is_truncated) << file;
  }
}

TEST(Mhtml, ADelimiterIsAWholeLine) {
  EXPECT_EQ(saved_page_in(mhtml_of(mime_part("text/html", "a --b\r\n--bold"))).html,
            "a --b\r\n--bold");
}

TEST(Mhtml, QuotedPrintableLosesTheSpacesAtItsLineEnds) {
  EXPECT_EQ(saved_page_in(mhtml_of(mime_part("text/html", "foot= \r\nball=3D=20\t\r\na=b",
                                             "Content-Transfer-Encoding: Quoted-Printable\r\n")))
                .html,
            "football= \na=b");
}

TEST(Mhtml, ThatEndsWithinItsPageGivesTheStart) {
  const std::string file = mhtml_of(
      mime_part("text/html", "PHA+b25l\r\nIHR3bw==", "Content-Transfer-Encoding: base64\r\n"));
  EXPECT_EQ(saved_page_in(file).html, "<p>one two");
  const SavedPage cut = saved_page_in(file.substr(0, file.find("w==")));
  EXPECT_EQ(cut.html, "<p>one");
  EXPECT_TRUE(cut.is_truncated);
}

TEST(Mhtml, WithoutAPageIsAFaultAndOtherBytesAreNoMhtml) {
  const auto image = read_mhtml(mhtml_of(mime_part("image/png", "PNG")));
  EXPECT_EQ(std::get<Fault>(image.value_or(SavedPage())).reason, "not_html");
  EXPECT_FALSE(read_mhtml("Note: <p>text"));
}

TEST(Mhtml, NeverGivesADelimiterAsPartOfThePage) {
  Random random(1);
  const Strings pieces{"--b\n", "--b--\n", "Content-Type: text/html\n", "\n", "text\n", " x\n"};
  std::size_t pages = 0;
  for (int round = 0; round < 2000; ++round) {
    const auto read = read_mhtml(mhtml_of(random_text(random, pieces, 12))).value_or(Fault());
    if (const auto* page = std::get_if<SavedPage>(&read)) {
      ++pages;
      ASSERT_THAT(page->html, Not(HasSubstr("--b")));
    }
  }
  EXPECT_GT(pages, 100);
}

}  // namespace
}  // namespace webkind
