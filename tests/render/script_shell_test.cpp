#include "web/content/script_shell.h"

#include "support/pages.h"
#include "support/support.h"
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

}  // namespace
}  // namespace webkind
