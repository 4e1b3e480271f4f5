#include <hwy/targets.h>
#include <libxml/HTMLparser.h>

#include <map>
#include <utility>

#include "base/strings.h"
#include "formats/streams/folder_walk.h"
#include "support/pages.h"
#include "support/support.h"
#include "web/html/word_filter.h"

namespace webkind {
namespace {

constexpr std::array<std::string_view, 4> compared_attributes{"a", "class", "href", "content"};

/// The tokens as one text, with white space collapsed and without the bodies of scripts and styles.
class Transcript {
 public:
  void start_tag(const StartTag& tag) {
    open(tag.name);
    for (const std::string_view each : compared_attributes) add_value(tag.attributes.find(each));
  }
  void end_tag(std::string_view name, const ElementTraits& /*traits*/) {
    // libxml2 gives no end tag to an element that closes itself, so no empty one that is unseen has
    // any here.
    const bool is_empty = std::exchange(last_tag, "") == name && tokens.ends_with('|');
    const bool is_unseen = element_traits[element_index.find(name)].is_unseen ||
                           is_among(name, std::array{"audio", "canvas", "video"});
    if (!is_empty || !is_unseen) open("/" + std::string(name));
  }
  void text(std::string_view text) { append_collapsed(tokens, text); }

  void open(std::string_view name) { tokens.append("\n[").append(last_tag = name) += ']'; }
  void add_value(std::optional<std::string_view> value) {
    tokens.append(value ? collapsed(*value) : "-") += '|';
  }

  std::string tokens;
  std::string last_tag;
};

std::string ours(const std::string& html) {
  Transcript transcript;
  Outline(html).read(transcript);
  return transcript.tokens;
}

std::string libxml2s(const std::string& html) {
  static constexpr auto view = [](const xmlChar* text) {
    return std::string_view(text == nullptr ? "" : reinterpret_cast<const char*>(text));
  };
  htmlSAXHandler sax{};
  sax.startElement = [](void* to, const xmlChar* name, const xmlChar** pairs) {
    static_cast<Transcript*>(to)->open(view(name));
    for (const std::string_view each : compared_attributes) {
      const xmlChar** pair = pairs;
      while (pair != nullptr && *pair != nullptr && view(*pair) != each) pair += 2;
      static_cast<Transcript*>(to)->add_value(
          pair == nullptr || *pair == nullptr ? std::nullopt : std::optional(view(pair[1])));
    }
  };
  sax.endElement = [](void* to, const xmlChar* name) {
    static_cast<Transcript*>(to)->end_tag(view(name), {});
  };
  sax.characters = sax.ignorableWhitespace = [](void* to, const xmlChar* text, int length) {
    static_cast<Transcript*>(to)->text(
        {reinterpret_cast<const char*>(text), static_cast<std::size_t>(length)});
  };
  sax.cdataBlock = [](void* to, const xmlChar* text, int length) {
    auto& transcript = *static_cast<Transcript*>(to);
    if (transcript.last_tag != "script" && transcript.last_tag != "style")
      transcript.text({reinterpret_cast<const char*>(text), static_cast<std::size_t>(length)});
  };
  Transcript transcript;
  htmlParserCtxt* parser = htmlNewSAXParserCtxt(&sax, &transcript);
  htmlCtxtReadMemory(parser, html.data(), static_cast<int>(html.size()), nullptr, "UTF-8",
                     HTML_PARSE_HTML5 | HTML_PARSE_IGNORE_ENC | HTML_PARSE_HUGE |
                         HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING);
  htmlFreeParserCtxt(parser);
  return transcript.tokens;
}

TEST(Tokenizer, AgreesWithLibxml2OnTagSoup) {
  Random random(1);
  for (int round = 0; round < 20000; ++round) {
    const std::string html =
        "x" +
        random_text(random, {"<p",        "<P>",     "</p>",     "<",       ">",        "/",
                             " ",         " a",      "=",        "'",       "\"",       "<!--",
                             "-->",       "--!>",    "<!",       "<?",      "<script>", "</script>",
                             "</SCRIPT ", "<title>", "</title>", "<style>", "</style>", "&amp",
                             "&not",      "it",      ";",        "&#65",    "&#x",      "&"},
                    14) +
        "<hr>";
    ASSERT_EQ(ours(html), libxml2s(html)) << html;
  }
}

TEST(Tokenizer, AgreesWithLibxml2AcrossItsWindowsOnEachInstructionSet) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    Random random(1);
    for (int round = 0; round < 1500; ++round) {
      const std::string html = "x" +
                               random_text(random,
                                           {"<div",
                                            "<BlockQuote",
                                            "<blockquotes",
                                            "</div>",
                                            ">",
                                            " class=\"",
                                            "\"",
                                            " HREF='",
                                            "'",
                                            " a",
                                            "=",
                                            "\n",
                                            std::string(29, 'b'),
                                            std::string(31, ' '),
                                            std::string(260, ' '),
                                            "é’",
                                            "&amp;",
                                            "<script>",
                                            "</script>",
                                            "<!--",
                                            "-->"},
                                           30) +
                               "<hr>";
      EXPECT_EQ(ours(html), libxml2s(html)) << hwy::TargetName(target) << html;
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Tokenizer, EndsAnUnseenElementThatClosesItselfUnlessItsEndTagFollows) {
  struct Tags {
    void start_tag(const StartTag& tag) { all.append("<").append(tag.name) += '>'; }
    void end_tag(std::string_view name, const ElementTraits& /*traits*/) {
      all.append("</").append(name) += '>';
    }
    void text(std::string_view text) { all += text; }
    std::string all;
  };
  for (const auto& [html, expected] : std::map<std::string, std::string>{
           {"<svg class='a'/>x</svg>", "<svg></svg>x</svg>"},
           {"<video src='a'/>x<video></video>", "<video></video>x<video></video>"},
           {"<select/>x", "<select></select>x"},
           {"<script src='a'/>x<script>y</script>", "<script></script>x<script></script>"},
           {"<script/>y</script>x", "<script></script>x"},
           {"<script/>write('<script>')</script>x", "<script></script>x"},
           {"<title/><b></title>", "<title><b></title>"},
           {"<div/>x<br/>", "<div>x<br>"}}) {
    Tags tags;
    Outline(html).read(tags);
    EXPECT_EQ(tags.all, expected);
  }
}

TEST(Tokenizer, CallsATextTidyOnlyWhereCollapsingChangesNothing) {
  struct Checker {
    void start_tag(const StartTag& /*tag*/) {}
    void text(const HtmlText& text) {
      if (text.tidy.empty()) return;
      ++tidy;
      EXPECT_EQ(text.tidy, collapsed(text.all));
      for (const char* odd : {"\u00A0", "\u200B", "\u2028", "\uE001", "\uFEFF", "\x01"})
        EXPECT_FALSE(contains(text.tidy, odd)) << text.all;
    }
    int tidy = 0;
  } checker;
  Random random(1);
  for (int round = 0; round < 3000; ++round) {
    const std::string html =
        random_text(random,
                    {"<b>", "<b>", "a", "some words in a row", " ", "\n", "’", "\u00A0", "\u200B",
                     "\u2028", "\uE001", "\uFEFF", "\x01", "&#32;"},
                    40);
    Outline(html).read(checker);
  }
  EXPECT_GT(checker.tidy, 300);
}

TEST(Tokenizer, NumbersEqualClassesAlikeAndOthersApart) {
  struct Numbers {
    void start_tag(const StartTag& tag) {
      const std::uint16_t number = tag.attributes.class_number();
      if (number == ClassNumber::shared) return;
      EXPECT_EQ(values.emplace(number, tag.attributes["class"]).first->second,
                tag.attributes["class"]);
      EXPECT_EQ(numbers.emplace(tag.attributes["class"], number).first->second, number);
    }
    std::map<std::uint16_t, std::string> values{{ClassNumber::none, ""}};
    std::map<std::string, std::uint16_t> numbers;
  } reader;
  std::string html = "<p><p class>";
  for (std::size_t i = 0; i < 12000; ++i)
    html += "<p CLASS='" + std::string(i % 60, 'a') + std::to_string(i % 6000) + "' class=b>";
  Outline(html).read(reader);
  EXPECT_GT(reader.numbers.size(), 3500);
}

TEST(WordFilter, PassesEachTextThatHasAWordAndFewOthers) {
  static constexpr WordFilter filter{"nav menu", "cookie"};
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (std::size_t before = 0; before < 140; ++before) {
      for (const std::size_t after : {0U, 1U, 40U, 90U}) {
        const auto around = [&](const char* word) {
          return std::string(before, 'x') + word + std::string(after, '-');
        };
        EXPECT_EQ(filter.groups_in(around("NaV")), 1);
        EXPECT_EQ(filter.groups_in(around("cookie")), 2);
        EXPECT_EQ(filter.groups_in(around("cool")), 0);
      }
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST_F(PublicData, TheTokenizerAgreesWithLibxml2OnRealPages) {
  FolderWalk walk;
  walk.enter(folder() / "pages");
  std::size_t pages = 0;
  while (const auto path = walk.next()) {
    if (!has_html_extension(*path)) continue;
    const std::string html(html_in(contents_of(*path)).outline().html());
    ++pages;
    const std::string own = ours(html);
    const std::string theirs = libxml2s(html);
    const auto at = static_cast<std::size_t>(std::ranges::mismatch(own, theirs).in1 - own.begin());
    EXPECT_EQ(own.substr(at - std::min<std::size_t>(at, 40), 80),
              theirs.substr(at - std::min<std::size_t>(at, 40), 80))
        << *path;
  }
  EXPECT_GT(pages, 600);
}

}  // namespace
}  // namespace webkind
