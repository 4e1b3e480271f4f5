#include "web/content/placeholder.h"

#include "support/pages.h"
#include "support/support.h"
#include "webkind/webkind.h"

namespace webkind {
namespace {

std::string_view reason_of(const std::string& html) {
  return placeholder_reason(std::get<Page>(page_or_fault(html))).value_or("");
}

TEST(Placeholders, AreNamed) {
  EXPECT_EQ(reason_of("<title>petfood.example is for sale | Names</title><a href=x>Dog food</a>"),
            "parked");
  EXPECT_EQ(reason_of("<a href=x>Buy this domain</a><a href=y>Cheap flights</a>"), "parked");
  EXPECT_EQ(reason_of("<h1>Welcome to nginx!</h1>"), "parked");
  EXPECT_EQ(reason_of("<title>Just a moment...</title><script>go()</script>"), "bot_wall");
  EXPECT_EQ(reason_of("<title>Shoes</title><p>Please verify you are a human."), "bot_wall");
  EXPECT_EQ(reason_of("<title>404 - Tennis Club</title><nav>Courts Fees</nav><p>Sorry!"),
            "error_page");
  EXPECT_EQ(reason_of("<h1>502 Bad Gateway</h1>"), "error_page");
  EXPECT_EQ(reason_of("<title>App</title><div id=root>Loading</div><script src=a.js></script>"
                      "<p>You need to turn on JavaScript in your browser to run this app."),
            "script_shell");
}

TEST(Placeholders, AreKnownInOtherLanguagesAndByTheirMarkup) {
  for (const auto& [html, reason] : std::map<std::string, std::string>{
           {"<h1>laden.example steht zum Verkauf</h1>", "parked"},
           {"<p>このドメインは販売中です。", "parked"},
           {"<h1>Sito in costruzione</h1>", "parked"},
           {"<p>Cheap flights<script src=//img.sedoparking.com/a.js></script>", "parked"},
           {"<h1>Oups</h1><p>La page que vous cherchez n’existe plus.", "error_page"},
           {"<title>抱歉，页面不存在</title>", "error_page"},
           {"<h1>Sign in</h1><p>You must be logged in to view this page.", "error_page"},
           {"<p>Our website is currently unavailable in most European countries.", "error_page"},
           {"<p>Подтвердите, что вы не робот", "bot_wall"},
           {"<h1>Shop</h1><script id=anubis_challenge></script>", "bot_wall"},
           {"<p>Wir und unsere Partner verwenden Cookies.<button>Alle akzeptieren</button>",
            "consent_wall"},
           {"<meta http-equiv=refresh content='0;url=/new'><p>Moved", "redirect"},
           {"<title>Welcome</title><frameset><frame src=a></frameset>", "no_text"}}) {
    EXPECT_EQ(reason_of(html), reason) << html;
  }
  EXPECT_EQ(reason_of("<h1>Why a page is not found</h1><p>The server answers with error 404 when "
                      "the path in its "
                      "configuration is wrong, or when a file has been moved."),
            "");
}

TEST(Pages, WithLittleElseAreReadFromWhereTheirTextIs) {
  const std::string text =
      "The striker scored twice in the cup final, and the coach praised the goalkeeper and the "
      "whole team after the match.";
  for (const std::string& html :
       {R"(<script type="application/ld+json">{"@graph":[{"articleBody":")" + text +
            "\"}]}</script>",
        "<noscript><p>Turn JavaScript on.<p>" + text + "</noscript><script></script>",
        "<x-post><template shadowrootmode=open>" + text + "</template></x-post>",
        "<div class='site cookie-banner-open'>" + text + "</div>"}) {
    EXPECT_THAT(to_json(PageClassifier().classify({{html}}).at(0)),
                HasSubstr(R"("label":"Sports")"))
        << html;
  }
  const Record undecoded =
      PageClassifier()
          .classify({{"<p>\xD4\xF3\xF2\xE1\xEE\xEB \xE8 \xF5\xEE\xEA\xEA\xE5\xE9"}})
          .at(0);
  EXPECT_EQ(undecoded.reason, "bad_encoding");
}

TEST_F(PublicData, FewRealPagesAreTakenForPlaceholders) {
  std::size_t pages = 0;
  Strings taken;
  for (const char* set : {"pages/home", "pages/news/pages", "page-types/html"}) {
    for (const auto& path : list_folder(folder() / set)) {
      const auto page = path.extension() == ".html"
                            ? page_or_fault(contents_of(path), {}, PageDetail::topic)
                            : Fault();
      if (!std::holds_alternative<Page>(page)) continue;
      ++pages;
      const auto reason = placeholder_reason(std::get<Page>(page));
      if (reason && reason != reason::script_shell)
        taken.push_back(path.string() + ' ' + std::string(*reason));
    }
  }
  EXPECT_GT(pages, 2000);
  EXPECT_THAT(taken, testing::SizeIs(testing::Lt(pages * 3 / 1000)));
}

TEST(Placeholders, AreNotPagesThatOnlySpeakOfThem) {
  std::string article = "<title>404 Not Found: what it means</title>";
  for (int i = 0; i < 40; ++i) article += "<p>Sometimes it says that this domain is for sale.";
  EXPECT_EQ(reason_of(article), "");
  EXPECT_EQ(reason_of("<title>Peugeot 404 owners</title><p>My car is for sale."), "");
  EXPECT_EQ(reason_of("<h2>Error: the styles did not load</h2><p>Log in"), "");
  EXPECT_EQ(reason_of("<title>This house is for sale</title>"), "");
  EXPECT_EQ(
      reason_of(
          "<meta name=description content='Recipes for soups, stews and bread from our kitchen, "
          "with a new dinner plan for each week'><script></script>"),
      "");
}

TEST(Placeholders, GetNoTopicEvenFromTheirAddress) {
  EXPECT_EQ(
      to_json(
          PageClassifier().classify({{"<h1>Page not found</h1>", "https://rugby.example/"}}).at(0)),
      R"({"input":"https://rugby.example/","status":"empty","reason":"error_page"})");
}

}  // namespace
}  // namespace webkind
