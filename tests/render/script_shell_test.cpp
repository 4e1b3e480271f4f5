#include "web/content/script_shell.h"

#include "support/pages.h"
#include "support/support.h"
#include "web/content/gaps.h"
#include "web/content/page.h"
#include "webkind/webkind.h"

namespace webkind {
namespace {

TEST(ScriptShells, AreKnownWhateverTheirMetadataAndTheirFrameSay) {
  const std::string description =
      "<meta name=description content='Sign in to manage your orders, your invoices and your "
      "deliveries in one place, from any device.'>";
  const std::string frame =
      "<header><a href=/>Home</a> <a href=/help>Help and contact</a><input name=q></header>"
      "<footer>Copyright 2026 by the Example Company. All rights reserved.</footer>";
  for (const std::string& html : Strings{
           "<div id=root></div><noscript>You need to enable JavaScript to run this app.</noscript>",
           "<h1>Create your account</h1><x-signup></x-signup>", description + "<div></div>",
           frame + "<div id=__next>Loading…</div>", frame + "<app-root></app-root>",
           "<input type=hidden name=token value=1><template><p>" + std::string(900, 'x') +
               "</template>"}) {
    const std::string page = html + "<script type=module src=/main.js></script>";
    EXPECT_TRUE(is_script_shell(html_in(page))) << html;
    EXPECT_FALSE(is_script_shell(html_in(html))) << html;
  }
}

TEST(ScriptShells, AreNeitherShortPagesNorWalls) {
  const std::string sentence = "<p>We are open from nine to five, on every day but Sunday.";
  for (const std::string& html :
       Strings{sentence, "<div id=app>" + sentence + "</div>", "<form><input name=q></form>",
               "<div id=app></div><p>" + std::string(900, 'x'), "<title>Just a moment...</title>",
               "<svg><title/></svg>" + sentence, "<svg><style/></svg>" + sentence,
               "<x-a><template shadowrootmode=open>" + sentence + "</template></x-a>"}) {
    const std::string page = html + "<script src=/count.js></script>";
    EXPECT_FALSE(is_script_shell(html_in(page))) << html;
  }
  EXPECT_FALSE(is_script_shell(html_in("<script type=application/ld+json>{}</script>")));
}

TEST(ScriptShells, AreToldFromPagesWithoutForms) {
  const auto pages = FormClassifier().classify(
      {{.html = "<div id=root></div><script src=a.js></script>"}, {.html = "<div id=root></div>"}});
  EXPECT_EQ(pages.at(0).at(0).reason, "script_shell");
  EXPECT_EQ(pages.at(1).at(0).reason, "no_forms");
}

TEST(ScriptShells, AreAWarningBesideTheFormsOfTheirHeader) {
  const std::string header = "<header><form><input type=search name=q></form></header>";
  const std::string shell = header + "<div id=app></div><script src=a.js></script>";
  const auto pages = FormClassifier().classify({{.html = shell}, {.html = header}});
  EXPECT_THAT(pages.at(0).at(0).warnings, ElementsAre("script_shell"));
  EXPECT_THAT(pages.at(1).at(0).warnings, ElementsAre());
}

TEST(Frames, ThatMayHoldAFormAreAWarningAndNeedABrowserWhereThePageHasLittleElse) {
  const std::string frame = "<h1>Account</h1><iframe src=/inner.html></iframe>";
  const std::string payment = "<form><input name=holder>" + frame + "<button>Pay</button></form>";
  for (const auto& forms : FormClassifier().classify({{.html = frame}, {.html = payment}}))
    EXPECT_THAT(forms.at(0).warnings, ElementsAre("unread_frame"));
  EXPECT_TRUE(needs_browser(html_in(frame)));
  EXPECT_FALSE(needs_browser(html_in(payment)));
  EXPECT_FALSE(needs_browser(html_in(frame + std::string(900, 'x'))));
  EXPECT_FALSE(needs_browser(html_in("<title>Just a moment...</title>" + frame)));
  for (const char* rest :
       {"src=/a srcdoc=b", "src=about:blank", "src=/t width=0", "src=/t style='DISPLAY:none'",
        "src=//www.youtube.com/embed/a", "name=a"}) {
    const std::string html = "<iframe " + std::string(rest) + "></iframe>";
    EXPECT_FALSE(has_unread_frame(html_in(html))) << rest;
  }
}

TEST(Frames, GiveTheirTextToAPageWithLittleOfItsOwn) {
  const std::string said =
      "The clinic treats diabetes and asthma, and its doctors see patients daily.";
  const std::string frames =
      "<iframe srcdoc=\"<base href=/b><iframe srcdoc='<p>" + said + "'></iframe>\"></iframe>";
  const auto last_paragraph = [](const std::string& html) {
    const auto page = std::get<Reused<Page>>(parse_page(html_in(html)));
    EXPECT_EQ(page->base, "");
    return std::string(page->paragraphs.back().text);
  };
  EXPECT_EQ(last_paragraph("<h1>Welcome</h1>" + frames), said);
  EXPECT_EQ(last_paragraph("<h1>Welcome</h1><aside>" + frames), "Welcome");
  EXPECT_EQ(last_paragraph("<p>" + std::string(300, 'x') + frames), std::string(300, 'x'));
}

}  // namespace
}  // namespace webkind
