#include "web/extraction/rendering.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "web/extraction/layout.h"

namespace webkind::extraction {
namespace {

/// Renders all that is seen, so that no test here depends on the model.
std::string rendered(std::string_view html, TextFormat format) {
  const Outline outline(html);
  Layout layout;
  read_layout(outline, layout);
  std::vector<bool> is_kept;
  is_kept.reserve(layout.blocks.size());
  for (const Block& block : layout.blocks) is_kept.push_back(!block.is_hidden);
  return render(layout, is_kept, format);
}

std::string plain(std::string_view html) { return rendered(html, TextFormat::plain); }
std::string markdown(std::string_view html) { return rendered(html, TextFormat::markdown); }

TEST(Rendering, RaisedAndLoweredTextStaysApartFromItsBase) {
  EXPECT_EQ(plain("10<sup>6</sup>, 2<sup>-3</sup>, a<sup>n+1</sup> and 2<sup>2<sup>n</sup></sup>"),
            "10^6, 2^-3, a^(n+1) and 2^(2^n)");
  EXPECT_EQ(plain("H<sub>2</sub>O, CaCl<sub>2</sub>, x<sub>1</sub> and 101<sub>2</sub>"),
            "H2O, CaCl2, x_1 and 101_2");
  EXPECT_EQ(
      plain("the 1<sup>st</sup> of the XIX<sup>e</sup>, Acme<sup>®</sup> at $19<sup>99</sup>"),
      "the 1st of the XIXe, Acme® at $19.99");
  EXPECT_EQ(plain("<a href=/a>80 m<sup>2</sup></a><pre>n<sup>2</sup></pre>"), "80 m^2\nn^2");
}

TEST(Rendering, WhatFollowsAnIndexStaysApartAndAFractionIsOne) {
  EXPECT_EQ(plain("log<sub>2</sub>8, x<sup>2</sup>y, a<sub>i+1</sub>b and H<sub>2</sub>O"),
            "log_2 8, x^2 y, a_(i+1)b and H2O");
  EXPECT_EQ(
      plain("1<sup>1</sup>&frasl;<sub>2</sub> or <sup>3</sup>/<sub>16</sub> of a/b<sub>2</sub>"),
      "1 1/2 or 3/16 of a/b_2");
  EXPECT_EQ(markdown("x<sub>i+1</sub> and _this_"), "x_(i+1) and \\_this_");
}

TEST(Rendering, AnInsertionReplacesWhatWasDeleted) {
  EXPECT_EQ(plain("It is <del>$20</del> <ins>$15</ins>, <del>not</del> so <ins>much</ins>."),
            "It is $15, not so much.");
}

TEST(Rendering, AFormulaIsTakenFromTheAddressOfItsImage) {
  for (const std::string address :
       {"//latex.example/gif.latex?a^2&space;+b", "/latex.php?latex=a%5E2+%2Bb&amp;bg=fff",
        "/cgi-bin/mimetex.cgi?a^2%20+b"})
    EXPECT_EQ(markdown("<p>So <img src='" + address + "'> holds."), "So $a^2 +b$ holds.")
        << address;
  EXPECT_EQ(plain("<p>Gloves<img src='/latex-gloves.jpg?w=300'>"), "Gloves");
}

TEST(Rendering, ANumberedEquationIsNoTable) {
  EXPECT_EQ(markdown("<table><tr><td><td>\\(E=mc^2\\)<td>(1)<tr><td><math alttext=x></math><td>(2a)"
                     "</table>"),
            "$E=mc^2$ (1)\n\n$x$ (2a)");
  EXPECT_EQ(plain("<table><tr><td>Loss<td>(12)</table>"), "Loss | (12)");
}

TEST(Rendering, MarksOfFootnotesAndAnchorsAreLeftOut) {
  EXPECT_EQ(plain("<h2>Dates<a href=#d>¶</a></h2>In 1914<sup><a href=#n>2</a></sup> and "
                  "1918<a href=#n><sup>3</sup></a>.<sup>[4]</sup> Then"),
            "Dates\nIn 1914 and 1918. Then");
}

TEST(Rendering, AFormulaStandsOnceWithinItsSentence) {
  for (const std::string formula :
       {"<math alttext='y=x^2'><mi>y</mi></math>",
        "<math><mi>y</mi> <mo>=</mo> <msup><mi>x</mi><mn>2</mn></msup></math>",
        "<span class=katex><span class=katex-mathml><math><semantics><mi>y</mi><annotation "
        "encoding=application/x-tex>y=x^2</annotation></semantics></math></span><span "
        "class=katex-html>y=x2</span></span>",
        "<span class=MathJax_Preview>y</span><span class=MathJax>y=x2</span><script "
        "type=math/tex>y=x^2</script>",
        "<mjx-container><mjx-math>y</mjx-math><mjx-assistive-mml><math "
        "alttext='y=x^2'></math></mjx-assistive-mml></mjx-container>",
        "<math alttext='{\\displaystyle y=x^2}'></math><img class=mwe-math-fallback-image-inline "
        "alt='{\\displaystyle y=x^2}'>",
        "<img src=/latex.php alt='$y=x^2$'>"}) {
    EXPECT_EQ(plain("<p>So " + formula + " holds."), "So y=x^2 holds.") << formula;
    EXPECT_EQ(markdown("<p>So " + formula + " holds."), "So $y=x^2$ holds.") << formula;
  }
}

TEST(Rendering, MathMlBecomesTex) {
  EXPECT_EQ(markdown("<math display=block><mfrac><mn>1</mn><msqrt><msub><mi>a</mi><mn>12</mn>"
                     "</msub></msqrt></mfrac><mo/><mo>=</mo><mn>2</mn></math>"),
            "$$\\frac{1}{\\sqrt{a_{12}}}=2$$");
  EXPECT_EQ(plain("<p><math><mi>x</mi><p>The formula was never closed."),
            "x\nThe formula was never closed.");
  EXPECT_EQ(markdown("Both \\(a_* \\ge 0\\) and \\[b\\]"), "Both $a_* \\ge 0$ and $$b$$");
}

TEST(Rendering, RubyLosesItsReadings) {
  EXPECT_EQ(
      plain("<p><ruby>山<rp>(<rt>やま<rp>)</ruby>と<ruby><rb>川</rb><rt>かわ</rt></ruby>です"),
      "山と川です");
}

TEST(Rendering, WhatIsHiddenIsLeftOut) {
  for (const std::string how :
       {"hidden", "style='color:red; DISPLAY : none'", "style=visibility:hidden",
        "style='position:absolute;left:-9999px'", "style='clip:rect(0 0 0 0)'", "class='a sr-only'",
        "style=font-size:0", "class=hidden"}) {
    EXPECT_EQ(plain(fmt::format("<p>One <span {0}>no</span>line.<div {0}>no</div>", how)),
              "One line.")
        << how;
  }
  EXPECT_EQ(plain("<p hidden>no<div>One <i class='hidden md:inline' style=left:-2px>line.</i>"),
            "One line.");
}

TEST(Rendering, WhatAClickOrAScriptShowsStays) {
  EXPECT_EQ(plain("<h3>Why?</h3><div class=accordion-body hidden>Because.</div>"),
            "Why?\nBecause.");
  EXPECT_EQ(plain("Wait<noscript>no</noscript><div hidden><p>All that this page has to say<p>is "
                  "here.</div>"),
            "Wait\nAll that this page has to say\nis here.");
}

TEST(Rendering, AFoldedAnswerStaysUnderItsQuestion) {
  for (const std::string question :
       {"<h3><button aria-expanded=false>Why?</button></h3>", "<dt>Why?</dt>",
        "<div aria-expanded=false><b>Why?</b></div>", "<button>Why?</button>"}) {
    for (const std::string how : {"hidden", "style=display:none", "class=hidden"})
      EXPECT_EQ(plain(fmt::format("{}<div {}>Because.</div>", question, how)), "Why?\nBecause.")
          << question << how;
  }
  EXPECT_EQ(plain("<p>Did this help?<div hidden>Thanks.</div>"), "Did this help?");
  EXPECT_EQ(plain("<button aria-expanded=false>Menu</button><div hidden>Home</div>"), "Menu");
}

TEST(Rendering, InitialsJoinTheirWordsAndLabelsDoNot) {
  EXPECT_EQ(plain("<p><span class=dropcap>\n<span>F</span>\n</span>our years"), "Four years");
  EXPECT_EQ(plain("<p><span class=dropcap>A </span>year<p><b class=a>X </b>is"), "A year\nX is");
  EXPECT_EQ(plain("<cite>ann wrote:</cite>Is it? <b>std:</b>x"), "ann wrote: Is it? std:x");
  EXPECT_EQ(plain("<h1><span class=kicker>Floods</span> <span>Two resign</span></h1>"),
            "Floods: Two resign");
  EXPECT_EQ(plain("<h2><span class=kicker><b>Big</b> floods</span></h2>"), "Big floods");
}

TEST(Rendering, AForumLosesItsStatisticsAndSignatures) {
  EXPECT_EQ(plain("<div class=post><dl class=postprofile><dd>Posts: 3</dl><div class=js-vote-count>"
                  "4</div>Hello<div class=signature>Bake on!</div></div>"
                  "<div class=signature>open(path)</div>"),
            "Hello\nopen(path)");
}

TEST(Rendering, InvisibleCharactersGoButJoinersStay) {
  EXPECT_EQ(plain("<p>&nbsp;Sil&shy;ben&#x200B;tren\x01nung&nbsp; &#xE001;ist\u3000<p>&nbsp;<p>"
                  "می\u200Cرود"),
            "Silbentrennung ist\nمی\u200Cرود");
}

TEST(Rendering, ElementsThatTouchPartWordsOnlyBetweenThem) {
  EXPECT_EQ(plain("<span>Price</span><span>$5</span> <b>W</b><i>ORD</i> un<b>told</b> on "
                  "<local-time>Monday</local-time>."),
            "Price $5 WORD untold on Monday.");
}

TEST(Rendering, ATableHasEachRowOnALineAndEachCellInItsColumn) {
  const std::string table =
      "<table><caption>Fares</caption><tr><th><th colspan=2>Price<tr><td rowspan=2><p>Bus<td>1<td>"
      "a|b<tr><td><td>2<br>net<tr><td><td></table>After";
  EXPECT_EQ(plain(table), "Fares\n| Price\nBus | 1 | a|b\n| | 2 net\nAfter");
  EXPECT_EQ(
      markdown(table),
      "Fares\n\n| | Price | |\n| --- | --- | --- |\n| Bus | 1 | a\\|b |\n| | | 2 net |\n\nAfter");
}

TEST(Rendering, AnIconSpeaksWhereItsCellHasNoText) {
  EXPECT_EQ(plain("<table><tr><th>Plan<th>A<th>B<tr><td><img alt=Logo>API<td><img alt=No><td><svg "
                  "aria-label=Yes></svg><tr><td>Export<td><i class='fa fa-check'></i><td><i "
                  "class='fa fa-times'></i><span class=sr-only>Missing</span></table>"),
            "Plan | A | B\nAPI | No | Yes\nExport | ✓ | Missing");
  EXPECT_EQ(plain("<table><tr><td><img alt=Spacer><td>Text</table>"), "| Text");
  EXPECT_EQ(plain("<p>Fine <img alt=😀> <img alt=Photo>so"), "Fine 😀 so");
}

TEST(Rendering, TwoRowsOfAHeaderBecomeOne) {
  EXPECT_EQ(markdown("<table><tr><th rowspan=2>City<th colspan=2>2023<tr><th>Jan<th>Jul<tr><td>Lyon"
                     "<td>1<td>2</table>"),
            "| City | 2023 Jan | 2023 Jul |\n| --- | --- | --- |\n| Lyon | 1 | 2 |");
}

TEST(Rendering, ATableThatLaysOutThePageIsNoTable) {
  EXPECT_EQ(markdown("<table><tr><td>Menu<td><h1>Title</h1><table><tr><td>a<td>b</table></table>"),
            "Menu\n\n# Title\n\n| a | b |\n| --- | --- |");
}

TEST(Rendering, CodeKeepsItsLines) {
  const std::string code =
      "<pre><button>Copy</button><code class=language-sh>\n  a  "
      "\r\n\n<div>```</div><div>b<br>c</div>"
      "</code></pre>";
  EXPECT_EQ(plain(code), "  a\n\n```\nb\nc");
  EXPECT_EQ(markdown(code), "````sh\n  a\n\n```\nb\nc\n````");
  EXPECT_EQ(markdown("Use <code>*p</code> or <kbd>`</kbd>."), "Use `*p` or `` ` ``.");
}

TEST(Rendering, CodeHasItsLinesAndNoNumbersInAnyMarkup) {
  for (const std::string code :
       {"<div class='syntaxhighlighter py'><table><tr><td class=gutter><div>1</div><div>2</div><td>"
        "<div><code>if</code> <code>x:</code></div>\n<div>&nbsp;&nbsp;go()</div></table></div>",
        "<div class=gist>\n <table>\n <tr>\n <td class=blob-num>1</td>\n <td>if x:</td>\n </tr>\n "
        "<tr>\n <td class=blob-num>2</td>\n <td>  go()</td></tr></table><div class=gist-meta>view "
        "raw</div></div>",
        "<pre><span class=ln>1</span>if x:\n<span class=ln>2</span>  go()</pre>",
        "<table><tr><td class=gutter><pre>1\n2</pre><td><pre>if x:\n  go()</pre></table>",
        "<div style='font-family: Consolas; white-space: pre'>if x:\n  go()</div>"}) {
    EXPECT_EQ(markdown(code + "After\nit"), "```\nif x:\n  go()\n```\n\nAfter it") << code;
  }
  EXPECT_EQ(markdown("<div style=white-space:pre-line>Roses\nare red\n\nAnon</div>"),
            "Roses\nare red\n\nAnon");
  EXPECT_EQ(markdown("<div class=gutter>Text</div><div class=gist>More</div>"), "Text\n\nMore");
}

TEST(Rendering, CodeTakesItsLanguageFromItsFrame) {
  EXPECT_EQ(markdown("<div class='highlight-python notranslate'><div><pre>x</pre></div></div>"),
            "```python\nx\n```");
  EXPECT_EQ(markdown("<div class=highlight-box><pre>x</pre></div>"), "```\nx\n```");
}

TEST(Rendering, ListsAndQuotationsNest) {
  const std::string html =
      "<h2>Two<br>steps</h2><ol start=9><li>One<ul><li>a<li>b</ul><li><p>Two<pre>x\ny</pre></ol>"
      "<blockquote>Roses<br>are red<br><br>Anon</blockquote>";
  EXPECT_EQ(plain(html), "Two steps\nOne\na\nb\nTwo\nx\ny\nRoses\nare red\nAnon");
  EXPECT_EQ(markdown(html),
            "## Two steps\n\n9. One\n   - a\n   - b\n10. Two\n\n    ```\n    x\n    y\n    ```\n\n"
            "> Roses\n> are red\n>\n> Anon");
}

TEST(Rendering, TextStaysTextInMarkdown) {
  EXPECT_EQ(
      markdown("<p># a<p>1984. b<p>- c<p>&gt; d<p>&lt;img src=x&gt; [e](f) *g* `h` &amp;lt;"),
      "\\# a\n\n1984\\. b\n\n\\- c\n\n\\> d\n\n\\<img src=x> [e\\](f) \\*g\\* \\`h\\` \\&lt;");
  EXPECT_EQ(markdown("<math alttext='&lt;img src=x&gt;'></math>"), "$< img src=x>$");
  const std::string harmless = "#1 is -3.5 < 2 * snake_case & C:\\dir [sic]";
  EXPECT_EQ(markdown(harmless), harmless);
}

}  // namespace
}  // namespace webkind::extraction
