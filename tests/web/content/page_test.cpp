#include "web/content/page.h"

#include "base/limits.h"
#include "base/utf8.h"
#include "support/pages.h"
#include "support/support.h"

namespace webkind {
namespace {

Page page_of(std::string_view html, std::string_view encoding = {}) {
  return std::get<Page>(page_or_fault(html, encoding));
}

Strings texts_in(std::string_view html, Region region = Region::content) {
  Strings texts;
  for (const Paragraph& paragraph : page_of(html).paragraphs) {
    if (paragraph.region == region) texts.emplace_back(paragraph.text);
  }
  return texts;
}

TEST(Page, ReadsTitleAndMetadata) {
  const Page page = page_of(R"(<TITLE> Tea &amp;
      cake</TITLE><meta name=Description content="Scones"><meta property="article:section" content=Food>
      <link rel=canonical href="https://tea.example/"><svg><title>icon</title></svg><img alt="A pot">)");
  EXPECT_EQ(page.title, "Tea & cake");
  EXPECT_EQ(page.description, "Scones");
  EXPECT_EQ(page.section, "Food");
  EXPECT_EQ(page.canonical_url, "https://tea.example/");
  EXPECT_THAT(page.image_texts, ElementsAre("A pot"));
}

TEST(Page, BreaksParagraphsAtBlocksAndSkipsWhatIsUnseen) {
  EXPECT_THAT(
      texts_in("<p>One <b>bo</b>ld<br>line<script>if (a<b) x()</script><p>Two<style>p{}</style>"
               "<template><p>no</p></template><noscript><p>no</noscript><ul><li>a<li>b"),
      ElementsAre("One bold line", "Two", "a", "b"));
}

TEST(Page, TakesAnImageFromNoscriptOnceAndNoCounterOfVisitors) {
  const auto images_in = [](const std::string& html) {
    Strings images;
    for (const PageImage& image : page_of("<p>" + std::string(300, 'a') + html).images)
      images.push_back(std::string(image.address).append(" ").append(image.alt));
    return images;
  };
  const std::string fallback = "<noscript><img src=a.png alt=Goal></noscript>";
  for (const std::string scripted :
       {"", "<img>", "<img alt=Goal>", "<img src=data:image/gif,x>", "<img data-src=a.png>",
        "<img src=blank.gif alt=Goal>", "<img src=data:image/svg+xml,x alt=Goal>"}) {
    EXPECT_THAT(images_in(scripted + fallback), ElementsAre("a.png Goal")) << scripted;
    EXPECT_THAT(images_in(fallback + scripted), ElementsAre("a.png Goal")) << scripted;
  }
  EXPECT_THAT(images_in("<img src=b.png alt=Net>" + fallback),
              ElementsAre("b.png Net", "a.png Goal"));
  EXPECT_THAT(images_in("<noscript><img src=//a.example/p?id=1 alt=counter></noscript>"
                        "<noscript><img src=a.png width=1 height=1></noscript><template>" +
                        fallback + "</template>"),
              ElementsAre());
}

TEST(Page, SetsMenusAndCookieBannersApart) {
  const std::string_view html =
      "<nav><a href=/>Home</a></nav><div class='has-sidebar'><p>Bake the cookies</p><div "
      "id=main-menu>Shop</div></div>"
      "<div class=cookie-banner>Agree</div><p>We use cookies to count visits.";
  EXPECT_THAT(texts_in(html), ElementsAre("Bake the cookies"));
  EXPECT_THAT(texts_in(html, Region::boilerplate), ElementsAre("Home", "Shop"));
  EXPECT_THAT(texts_in(html, Region::notice),
              ElementsAre("Agree", "We use cookies to count visits."));
}

TEST(Page, DecodesTheDeclaredCharset) {
  EXPECT_THAT(texts_in("<p>café"), ElementsAre("café"));
  EXPECT_THAT(texts_in("<meta charset=ISO-8859-1><p>le cœur"), ElementsAre("le cœur"));
  EXPECT_THAT(texts_in("<meta charset=ISO-8859-1><p>\x93hi\x94"), ElementsAre("“hi”"));
  EXPECT_THAT(
      texts_in(
          "<meta http-equiv=content-type content='text/html; charset=windows-1251'><p>\xE4\xE0"),
      ElementsAre("да"));
  EXPECT_THAT(texts_in("<meta charset=shift_jis><p>\x93\xFA\xFF<p>after"),
              ElementsAre(HasSubstr("日"), "after"));
  EXPECT_THAT(texts_in({"\xFF\xFEh\0i\0", 6}), ElementsAre("hi"));
  EXPECT_EQ(page_of("<meta charset=koi8-r><title>é</title>", "utf-8").title, "é");
}

TEST(Page, KeepsReadingAfterHugeOrDeepMarkup) {
  EXPECT_THAT(texts_in("<img src='" + std::string(20 * limits::mebibyte, 'x') + "'><p>after"),
              ElementsAre("after"));
  std::string deep;
  for (int i = 0; i < 100000; ++i) deep += "<div>";
  EXPECT_THAT(texts_in(deep + "after"), ElementsAre("after"));
}

TEST(Page, RefusesWhatIsNoPage) {
  EXPECT_EQ(std::get<Fault>(page_or_fault("%PDF-1.7")).reason, "not_html");
  EXPECT_EQ(std::get<Fault>(page_or_fault(std::string(limits::document_bytes + 1, ' '))).reason,
            "too_large");
}

TEST(Page, AnyTagSoupGivesCleanParagraphs) {
  Random random(1);
  const Strings pieces{"<p>",    "</p>",    "<a href=x>", "</a>", "<nav>", "<svg>", "</svg>",
                       "<body>", "</html>", "<",          "<!--", "-->",   "&amp",  "&#xD800;",
                       "\"",     " ",       "\n",         "word", "é",     "\xC3"};
  for (int round = 0; round < 3000; ++round) {
    const std::string html = random_text(random, pieces, 25);
    for (const Paragraph& paragraph : page_of(html).paragraphs) {
      ASSERT_TRUE(!paragraph.text.empty() && is_utf8(paragraph.text)) << html;
      ASSERT_LE(paragraph.link_bytes, paragraph.text.size()) << html;
      ASSERT_THAT(paragraph.text, Not(HasSubstr("  "))) << html;
    }
  }
}

}  // namespace
}  // namespace webkind
