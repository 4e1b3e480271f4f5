#include "web/placeholder.h"

#include "support/support.h"
#include "webkind/webkind.h"

namespace webkind {
namespace {

std::string_view reason_of(const std::string& html) {
  return placeholder_reason(std::get<Page>(parse_page(html))).value_or("");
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
