#include "web/extraction/main_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "base/random.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "support/pages.h"
#include "support/support.h"

namespace webkind {
namespace {

using testing::ContainsRegex;
using testing::EndsWith;

constexpr std::array<std::string_view, 3> story_lines{
    "The harbour board agreed on Tuesday to dredge the eastern channel, which has been too shallow "
    "for the island ferry since the winter storms.",
    "The work is expected to take five months, and the ferry will sail from the fish quay until it "
    "is done, the harbour master said.",
    "Oyster growers are worried that the mud will settle on their beds, and want the board to pay "
    "for tests of the water every week."};

/// A short article, with `between` after each of its paragraphs but the last.
std::string story_with(std::string_view between = "") {
  std::string html = "<h1>Channel to be dredged</h1>";
  for (const std::string_view line : story_lines)
    html.append(line == story_lines[0] ? "" : between).append("<p>").append(line).append("</p>");
  return "<article>" + html + "</article>";
}

std::string text_in(const std::string& html) { return main_text_of(html_in(html)); }

std::string whole_story() {
  return fmt::format("Channel to be dredged\n{}", fmt::join(story_lines, "\n"));
}

std::string after_opening(std::string_view html) {
  return text_in(fmt::format("<article><p>{}</p>{}</article>", story_lines[0], html));
}

TEST(MainText, LeavesOutMenusBannersAndFooters) {
  EXPECT_EQ(
      text_in("<header><nav><a href=/>Home</a> <a href=/n>News</a></nav></header>" + story_with() +
              "<aside><h3>Newsletter</h3><p>Get the best of the week.</aside><div><p>We use "
              "cookies to improve your experience on our site.</div><footer>Imprint</footer>"),
      whole_story());
}

TEST(MainText, KeepsWhatRepeats) {
  EXPECT_THAT(
      after_opening("<p>A:<p>Yes.<p>B:<p>Why?<p>A:<p>Yes.<pre>ls</pre><p>Then:<pre>ls</pre>"),
      EndsWith("\nA:\nYes.\nB:\nWhy?\nA:\nYes.\nls\nThen:\nls"));
  EXPECT_THAT(after_opening("<table><tr><th>Day<th>Ferry<th>Bus<tr><td>Sat<td>No<td>No<tr><td>Sun"
                            "<td>No<td>No</table>"),
              EndsWith("\nDay | Ferry | Bus\nSat | No | No\nSun | No | No"));
  EXPECT_THAT(after_opening("<h2>First</h2><ul><li>Salt<li>Oil</ul><h2>Second</h2><ul><li>Salt<li>"
                            "Oil</ul>"),
              EndsWith("\nFirst\nSalt\nOil\nSecond\nSalt\nOil"));
  EXPECT_THAT(after_opening("<p>Row, row<br>Heave ho<p>Sail, sail<br>Heave ho"),
              EndsWith("\nRow, row\nHeave ho\nSail, sail\nHeave ho"));
  EXPECT_EQ(after_opening(fmt::format("<p>{}<p>{}", story_lines[1], story_lines[0])),
            fmt::format("{0}\n{1}\n{0}", story_lines[0], story_lines[1]));
}

TEST(MainText, KeepsShortLinesInAnyMarkup) {
  for (const std::string turn :
       {"<div>ANN</div><div>No.</div>", "<p class=who>ANN<p class=says>No.",
        "<p>ANN<div class=highlight><pre>No.</pre></div>"})
    EXPECT_THAT(after_opening(turn + turn), EndsWith("\nANN\nNo.\nANN\nNo.")) << turn;
}

TEST(MainText, KeepsAListToTickAndTheValueOfATerm) {
  EXPECT_THAT(after_opening("<h2>Ingredients</h2><ul><li><input type=checkbox><label>200 g flour"
                            "</label><li><label><input type=checkbox>2 eggs</label></ul>"),
              EndsWith("\nIngredients\n200 g flour\n2 eggs"));
  EXPECT_THAT(after_opening("<dl><dt>Returns:<dd><a href=/p>Pool</a></dl>"),
              EndsWith("\nReturns:\nPool"));
}

TEST(MainText, StartsAtItsHeadline) {
  const std::string story = fmt::format("<div><p>{}</div>", fmt::join(story_lines, "<p>"));
  std::string links;
  for (int i = 0; i < 15; ++i) links += fmt::format("<li><a href=/{0}>Share on {0}</a>", i);
  for (const char* headline :
       {"<h1>Channel to be dredged</h1>", "<h2><a href=/t>Channel to be dredged</a></h2>"}) {
    EXPECT_EQ(
        text_in(fmt::format("<title>Channel to be dredged - Post</title><h1><a href=/>The "
                            "Island Evening Post</a></h1><div><p>This feature is unavailable. "
                            "Please try again later.</div><header>{}<ul>{}</ul></header>{}",
                            headline, links, story)),
        whole_story())
        << headline;
  }
}

TEST(MainText, HasASummaryThatIsAlsoTheFirstSentenceOnce) {
  EXPECT_EQ(text_in(fmt::format("<article><p>\"{0}\"<p>“{0}”</article>", story_lines[0])),
            fmt::format("\"{}\"", story_lines[0]));
}

TEST(MainText, HasOneCopyOfWhatIsThereForEachSizeOfScreen) {
  EXPECT_EQ(text_in(fmt::format("<main><div class=wide><p>{0}</div><div class=narrow><p>{0}</div>",
                                story_lines[0])),
            story_lines[0]);
}

TEST(MainText, LeavesOutWhatInterruptsAStory) {
  for (const char* between :
       {"<div><span>Advertisement</span></div>", "<p>- ADVERTISEMENT -</p>", "<h4>Anzeige</h4>",
        "<p>PUBLICITÉ</p>", "<h2>___</h2>",
        "<p>If you purchase a product through a link on our site, we may receive compensation.</p>",
        "<div>Story continues below advertisement</div>",
        "<figure><img src=a><figcaption>The quay in May. Photo: Ann Lee</figcaption></figure>",
        "<div><h3>Related</h3><ul><li><a href=/b>Fares to rise in spring</a></ul></div>"})
    EXPECT_EQ(text_in(story_with(between)), whole_story()) << between;
}

TEST(MainText, LeavesOutTheOpeningsOfOtherStories) {
  for (const char* heading : {"Most Read", "You may also like", "Meistgelesen"}) {
    for (const char* card : {"li", "div", "article"}) {
      std::string others;
      for (int i = 0; i < 6; ++i) {
        others += fmt::format(
            "<{0}><h3><a href=/{1}>Choir number {1} wins a prize</a></h3><p>Nobody in village {1} "
            "had thought that its choir would get past the first round, let alone beat the "
            "singers of three cathedrals on a wet afternoon in the capital.</p></{0}>",
            card, i);
      }
      EXPECT_EQ(text_in(fmt::format("<div>{}<section><h2>{}</h2>{}</section></div>", story_with(),
                                    heading, others)),
                whole_story())
          << heading << " in " << card;
    }
  }
}

TEST(MainText, HasOtherStoriesOnlyOnAPageThatListsThem) {
  std::string cards;
  for (int i = 0; i < 4; ++i) {
    cards += fmt::format(
        "<div><h3><a href=/{0}>Choir number {0} wins a prize</a></h3><p>Nobody in village {0} had "
        "thought that its choir would get past the first round, let alone win.</div>",
        i);
  }
  EXPECT_EQ(text_in("<section><h2>Trending</h2>" + cards + "</section>" + story_with()),
            whole_story());
  EXPECT_EQ(text_in(story_with("<div><h2>Read next</h2>" + cards + "</div>")), whole_story());
  EXPECT_THAT(text_in("<main><h1>Choirs</h1>" + cards), HasSubstr("Nobody in village 3"));
}

TEST(MainText, KeepsAShortQuestionBeforeItsAnswers) {
  for (const auto& [question, answer] :
       {std::pair{"question", "answer"}, {"first", "reply"}, {"", ""}}) {
    for (const int count : {3, 60}) {
      std::string answers;
      for (int i = 0; i < count; ++i)
        answers +=
            fmt::format("<div class='{}'><div><p>{} {}</div></div>", answer, i, story_lines[1]);
      EXPECT_THAT(text_in(fmt::format("<div><h1>When does the ferry sail?</h1><div><div class='{}'>"
                                      "<div><p>I waited for an hour today, and no boat came.</div>"
                                      "</div><div>{}</div></div></div>",
                                      question, answers)),
                  testing::StartsWith("When does the ferry sail?\nI waited for an hour today"))
          << question << count;
    }
  }
}

TEST(MainText, OfAShortPageIsWhatItHas) {
  EXPECT_EQ(text_in("Closed today."), "Closed today.");
  EXPECT_EQ(text_in("<h1>Notice</h1><p>Closed today.<p>Back on Monday."),
            "Notice\nClosed today.\nBack on Monday.");
  EXPECT_EQ(text_in(""), "");
}

TEST(MainText, IsMarkdownOnRequest) {
  Scratch scratch;
  scratch.write("a.html", story_with("<ol><li>Wait for the tide.</ol>"));
  EXPECT_THAT(scratch.run("webkind page a.html --markdown").out,
              HasSubstr(fmt::format(R"("text":"# Channel to be dredged\n\n{}\n\n1. Wait for)",
                                    story_lines[0])));
}

TEST(MainText, ComesFromJsonLdOnlyWhereThePageShowsNothing) {
  Scratch scratch;
  scratch.write(
      "a.html",
      fmt::format(R"(<script type="application/ld+json">{{"articleBody":"# {}"}}</script>)",
                  fmt::join(story_lines, " ")));
  EXPECT_THAT(scratch.run("webkind page a.html --markdown").out,
              HasSubstr(R"("text":"\\# The harbour board)"));
  scratch.write("b.html",
                "<p><ruby>志<rt>こころざし</rt></ruby>を<ruby>承<rt>うけたまわ</rt></ruby>る");
  EXPECT_THAT(scratch.run("webkind page b.html --text").out, HasSubstr(R"("text":"志を承る")"));
}

TEST(MainText, OfAnyTagSoupIsCleanText) {
  Random random(1);
  // clang-format off
  const Strings pieces{
      "<p>", "</p>", "<div class=menu>", "</div>", "<main>", "<a href=#a>", "</a>", "<br>", "<td>",
      "<tr>", "<table>", "</table>", "<th colspan=3 rowspan=2>", "<li>", "<ol>", "<blockquote>",
      "<h2>", "<sup>", "</sup>", "<sub>", "<code>", "</code>", "<math>", "</math>", "<msup>", "<mi>",
      "<body>", " ", "&nbsp;", "#", "\\(", "$$", "wörd", "Wörd", "2", "<script>secret</script>",
      "</sub>", "/", "<del>", "</del>", "<ins>", "<b class=kicker>", "<b class=dropcap>", "</b>", "\n",
      "<div style=white-space:pre>", "<th>", "<img alt=x>", "(1)", "="};
  // clang-format on
  int with_words = 0;
  for (int round = 0; round < 3000; ++round) {
    const std::string html = random_text(random, pieces, 50);
    const std::string text = text_in(html);
    with_words += text.empty() ? 0 : 1;
    ASSERT_THAT(text, Not(ContainsRegex("secret|\n\n|(^|\n)[ \n]|[ \n]$| \n"))) << html;
    const std::string marked = main_text_of(html_in(html), TextFormat::markdown);
    ASSERT_THAT(marked, Not(HasSubstr("\n\n\n"))) << html;
    ASSERT_TRUE(is_utf8(text) && is_utf8(marked)) << html;
    ASSERT_EQ(text.empty(), marked.empty()) << html;
  }
  EXPECT_GT(with_words, 1500);
}

Strings sorted_words_of(std::string text) {
  for (char& c : text) c = is_letter(c) || is_digit(c) ? to_lower(c) : ' ';
  const auto parts = split(text, " ");
  Strings words(parts.begin(), parts.end());
  std::ranges::sort(words);
  return words;
}

TEST_F(PublicData, TheMainTextHasTheWordsThatReviewersChose) {
  const std::string table = contents_of(folder() / "page-types/test.tsv");
  const auto rows = split(std::string_view(table).substr(table.find('\n')), "\n");
  double sum = 0;
  for (const std::string_view row : rows) {
    const auto cells = split(row, "\t");
    const std::string page = contents_of(folder() / "page-types" / cells.front());
    const Strings found = sorted_words_of(main_text_of(html_in(page, "utf-8")));
    const Strings wanted = sorted_words_of(contents_of(folder() / "page-types" / cells.back()));
    Strings shared;
    std::ranges::set_intersection(found, wanted, std::back_inserter(shared));
    sum += 2 * static_cast<double>(shared.size()) /
           static_cast<double>(std::max<std::size_t>(found.size() + wanted.size(), 1));
  }
  EXPECT_GT(sum / static_cast<double>(rows.size()), 0.92);
}

}  // namespace
}  // namespace webkind
