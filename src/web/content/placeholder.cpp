#include "web/content/placeholder.h"

#include <algorithm>
#include <span>

#include "base/strings.h"
#include "base/utf8.h"
#include "web/content/signs.h"
#include "web/html/mentions.h"

namespace webkind {
namespace {

// These count the characters of running text, without links and menus.
/// In a page with fewer, a single sentence can show it to be a placeholder.
constexpr std::size_t notice_page = 600;
/// A page with fewer has no text to speak of.
constexpr std::size_t bare_page = 40;

constexpr std::size_t headline_characters = 200;
/// A notice says what it is at its start, in a short sentence or a shorter headline.
constexpr std::size_t opening_sentences = 4;
constexpr std::size_t notice_sentence = 160;
constexpr std::size_t notice_headline = 45;

/// What a short page says.
struct Gist {
  /// The parts of its title and its first heading.
  std::vector<std::string> headlines;
  std::vector<std::string> sentences;
  std::size_t prose_characters = 0;
  /// All text that is shown, except pleas to turn scripts on. Counting stops at `notice_page`.
  std::size_t shown_bytes = 0;
  bool is_article = false;

  [[nodiscard]] bool is_notice() const { return !is_article && prose_characters < notice_page; }

  [[nodiscard]] bool is_headed(std::string_view list) const {
    return !is_article && std::ranges::any_of(headlines, [&](const auto& line) {
      return is_among(trim(line), signs(list));
    });
  }

  template <class Test>
  [[nodiscard]] bool says(Test test) const {
    const auto is_telling = [&](std::size_t longest) {
      return [&, longest](const std::string& line) {
        return count_characters(line) <= longest && test(line);
      };
    };
    if (!is_notice())
      return !is_article && std::ranges::any_of(headlines, is_telling(notice_headline / 2));
    return std::ranges::any_of(headlines,
                               is_telling(prose_characters < notice_sentence ? notice_sentence
                                                                             : notice_headline)) ||
           std::ranges::any_of(
               std::span(sentences).first(std::min(sentences.size(), opening_sentences)),
               is_telling(notice_sentence));
  }

  /// Says whether one sentence has a phrase of each list.
  [[nodiscard]] bool says(std::string_view subject, std::string_view predicate) const {
    return says([&](const std::string& line) {
      return has_sign(line, predicate) && has_sign(line, subject);
    });
  }
};

bool is_plea(std::string_view text) {
  return text.size() < notice_page && mentions(text, {"javascript"});
}

std::optional<Gist> gist_of(const Page& page) {
  const Reused<std::vector<std::string_view>> prose;
  const Paragraph* heading = nullptr;
  Gist gist;
  for (const Paragraph& paragraph : page.paragraphs) {
    if (paragraph.region == Region::notice) continue;
    if (gist.shown_bytes < notice_page && !is_plea(paragraph.text))
      gist.shown_bytes += paragraph.text.size();
    if (paragraph.region != Region::content) continue;
    if (paragraph.is_heading && heading == nullptr) heading = &paragraph;
    // A parked page's offer is often its only link that is no advertisement.
    if (2 * paragraph.link_bytes > paragraph.text.size() && !contains(paragraph.text, "omain"))
      continue;
    // A character of Chinese says as much as three of English, and takes three bytes.
    const std::size_t characters = count_characters(paragraph.text);
    gist.prose_characters +=
        paragraph.text.size() > 2 * characters ? paragraph.text.size() : characters;
    if (gist.prose_characters >= short_page) return std::nullopt;
    prose->push_back(paragraph.text);
  }
  add_sentences(first_characters(page.title, headline_characters), gist.headlines);
  if (heading != nullptr)
    add_sentences(first_characters(heading->text, headline_characters), gist.headlines);
  for (const std::string_view text : *prose) {
    if (gist.sentences.size() < opening_sentences) add_sentences(text, gist.sentences);
  }
  gist.is_article = gist.prose_characters > 2 * bare_page &&
                    std::ranges::any_of(gist.headlines,
                                        [](const auto& line) { return has_sign(line, "article"); });
  return gist;
}

bool is_parked(const Gist& gist) {
  const auto is_bare_promise = [&](const std::string& line) {
    return gist.prose_characters < notice_sentence &&
           count_characters(line) < notice_headline / 2 && has_sign(line, "unbuilt");
  };
  return gist.says("domain", "sale") || gist.says(offers_a_site) || gist.says("site", "unbuilt") ||
         gist.is_headed("parked headlines") ||
         (gist.shown_bytes < notice_page && gist.says(is_bare_promise));
}

/// A wall is a question about cookies, a button to answer it, and next to nothing else.
bool is_consent_wall(const Page& page) {
  bool asks = false;
  bool has_button = false;
  std::size_t other_bytes = page.description.size() + page.keywords.size();
  for (const Paragraph& paragraph : page.paragraphs) {
    if (other_bytes > notice_sentence) return false;
    const std::string text = spaced(first_characters(paragraph.text, notice_page));
    const bool is_button = count_characters(text) < 2 * notice_headline && has_sign(text, "accept");
    const bool is_question = has_sign(text, "cookies");
    asks = asks || is_question;
    has_button = has_button || is_button;
    if (!is_button && !is_question && paragraph.region != Region::notice)
      other_bytes += paragraph.text.size();
  }
  return asks && has_button && other_bytes <= notice_sentence;
}

}  // namespace

bool speaks_of_consent(std::string_view text) {
  return has_sign(spaced(first_characters(text, short_page)), "cookies");
}

std::optional<std::string_view> placeholder_reason(const Page& page) {
  const auto gist = gist_of(page);
  if (!gist) return std::nullopt;
  const auto has_markup = [&](std::string_view list) {
    return gist->is_notice() && has_sign(page.markup, list);
  };
  if (is_parked(*gist) || has_markup("parked markup")) return reason::parked;
  if (gist->is_headed("bot wall headlines") || gist->says("visitor", "check") ||
      gist->says("bot wall", "bot wall") || has_markup("bot wall markup"))
    return reason::bot_wall;
  if (gist->is_headed("error headlines") || gist->says("site", "missing") ||
      gist->says("error", "error") || gist->says("site", "closed"))
    return reason::error_page;
  if (!gist->is_article && is_consent_wall(page)) return reason::consent_wall;
  // A page that describes itself has said what it is about.
  const bool is_undescribed =
      page.description.size() < 2 * bare_page && page.keywords.empty() && page.image_texts.empty();
  if (page.has_refresh && is_undescribed && gist->shown_bytes < notice_page / 2)
    return reason::redirect;
  if (!is_undescribed || gist->shown_bytes >= bare_page) return std::nullopt;
  if (page.has_frames && page.description.empty() && split(page.title, " ").size() < 3)
    return reason::no_text;
  return page.has_scripts ? std::optional(reason::script_shell) : std::nullopt;
}

}  // namespace webkind
