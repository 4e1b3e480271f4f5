#include "web/content/text_placeholder.h"

#include "support/support.h"

namespace webkind {
namespace {

TEST(TextPlaceholders, AreNamed) {
  for (const auto& [text, reason] : std::map<std::string, std::string>{
           {"Just a moment...\nEnable JavaScript and cookies to continue", "bot_wall"},
           {"shop.example needs to review the security of your connection before proceeding.",
            "bot_wall"},
           {"Our systems have detected unusual traffic from your computer network.", "bot_wall"},
           {"Press & Hold to confirm you are a human (and not a bot).", "bot_wall"},
           {"Bitte bestätigen Sie, dass Sie ein Mensch sind.", "bot_wall"},
           {"Подтвердите, что вы не робот", "bot_wall"},
           {"petfood.example is for sale. Dog food. Cat food.", "parked"},
           {"Diese Domain steht zum Verkauf!", "parked"},
           {"Our website is under construction. Come back soon.", "parked"},
           {"Welcome to nginx!\nIf you see this page, the web server is working.", "parked"},
           {"404 Not Found\nnginx", "error_page"},
           {"Sorry, we can’t find the page you were looking for.", "error_page"},
           {"Forbidden\nYou don't have permission to access this resource.", "error_page"},
           {"404\nThis means that the page was not found.", "error_page"},
           {"Unfortunately, our website is not available in your country.", "error_page"},
           {"Debes iniciar sesión para ver esta página.", "error_page"},
           {"Lorem ipsum dolor sit amet, consectetur adipiscing elit.", "no_words"},
           {"抱歉，页面不存在", "error_page"},
           {"We use cookies to improve our site. Accept all", "consent_wall"},
           {"You need to enable JavaScript to run this app.", "script_shell"}}) {
    EXPECT_EQ(placeholder_reason_of_text(text).value_or(""), reason) << text;
  }
}

TEST(TextPlaceholders, HeadlinesAndMessagesWithTheirWordsAreNone) {
  for (const char* text :
       {"Police confirm that the robot was stolen from the museum",
        "Are you a human resources manager? Join our course.",
        "Unusual traffic slowed the ring road on Monday.", "It works! The stain is gone.",
        "Just a moment. She put the kettle on and sat down.",
        "How to tell whether a domain is for sale", "Old bicycle for sale, with new tyres",
        "Bake the cookies for ten minutes, and allow all of them to cool.",
        "I keep getting Access Denied. The error says you don't have permission to access this.",
        "A 404 Not Found response means that the server cannot find the requested page.",
        "Ich bekomme immer Fehler 404. Was tun?",
        "Printers have long used Lorem ipsum dolor sit amet to show a typeface.",
        "The new phone is not available in your country yet.", "", "..."})
    EXPECT_EQ(placeholder_reason_of_text(text).value_or(""), "") << text;
  EXPECT_FALSE(placeholder_reason_of_text("This domain is for sale. " + std::string(1500, 'x')));
}

}  // namespace
}  // namespace webkind
