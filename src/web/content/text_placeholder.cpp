#include "web/content/text_placeholder.h"

#include <algorithm>
#include <string>
#include <vector>

#include "base/fault.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "text/tokens.h"
#include "web/content/signs.h"

namespace webkind {
namespace {

/// Limits in bytes. Only the plainest signs count in a text that is longer than a notice.
constexpr std::size_t placeholder_text_bytes = 1500;
constexpr std::size_t notice_text_bytes = 700;
constexpr std::size_t text_opening_bytes = 400;

/// The first sentences of a text.
class TextOpening {
 public:
  explicit TextOpening(std::string_view text)
      : opening_(text.substr(0, word_boundary(text, text_opening_bytes))), bytes_(text.size()) {
    constexpr std::size_t most_sentences = 6;
    for (const std::string_view line : split(opening_, "\n")) add_sentences(line, sentences_);
    if (sentences_.size() > most_sentences) sentences_.resize(most_sentences);
  }

  [[nodiscard]] std::optional<std::string_view> placeholder() const {
    if (sentences_.empty() || is_article()) return std::nullopt;
    if (has_sign(sentences_.front(), "filler") && sentences_.front().starts_with(" lorem"))
      return reason::no_words;
    if (is_parked()) return reason::parked;
    if (says("talk") && !has_headline()) return std::nullopt;
    if (is_bot_wall()) return reason::bot_wall;
    if (!is_notice()) return std::nullopt;
    if (is_error()) return reason::error_page;
    if (says("cookie notice") && 2 * bytes_with("cookies") > opening_.size())
      return reason::consent_wall;
    if (3 * bytes_with("script plea", long_sentence) > bytes_) return reason::script_shell;
    return std::nullopt;
  }

 private:
  static constexpr std::size_t long_sentence = 160;
  static constexpr std::size_t short_sentence = 70;
  static constexpr std::size_t headline = 40;

  [[nodiscard]] bool is_notice() const { return bytes_ < notice_text_bytes; }

  [[nodiscard]] bool is_article() const {
    return has_sign(first_characters(sentences_.front(), headline / 2), "article");
  }

  /// Says whether one sentence of at most so many characters has a phrase of each list.
  [[nodiscard]] bool says(std::string_view subject, std::string_view predicate,
                          std::size_t longest) const {
    return std::ranges::any_of(sentences_, [&](const std::string& sentence) {
      return count_characters(sentence) <= longest && has_sign(sentence, subject) &&
             has_sign(sentence, predicate);
    });
  }
  [[nodiscard]] bool says(std::string_view list) const { return bytes_with(list) > 0; }

  [[nodiscard]] std::size_t bytes_with(std::string_view list, std::size_t longest = npos) const {
    std::size_t bytes = 0;
    for (const std::string& sentence : sentences_)
      bytes += sentence.size() <= longest && has_sign(sentence, list) ? sentence.size() : 0;
    return bytes;
  }

  [[nodiscard]] bool is_headed(std::string_view list) const {
    return is_among(trim(sentences_.front()), signs(list));
  }

  [[nodiscard]] bool has_headline() const {
    return is_headed("error headlines") || is_headed("bot wall headlines");
  }

  [[nodiscard]] bool is_parked() const {
    if (says("other senses")) return false;
    if (says("domain", "offer", short_sentence)) return true;
    // "It works!" is a server's default page, but a text that starts so is a review.
    if (is_headed("parked headlines") && split(sentences_.front(), " ").size() > 2) return true;
    return is_notice() &&
           (says("domain", "sale", short_sentence) || says("site", "unbuilt", short_sentence) ||
            std::ranges::any_of(sentences_, [](const std::string& sentence) {
              return count_characters(sentence) <= short_sentence && offers_a_site(sentence);
            }));
  }

  [[nodiscard]] bool is_bot_wall() const {
    const bool is_headed_so = is_headed("bot wall headlines");
    if (!is_headed_so && !says("reader")) return false;
    return says("bot wall", "bot wall", long_sentence) ||
           ((is_notice() || is_headed_so) && says("visitor", "check", long_sentence) &&
            !says("other senses"));
  }

  [[nodiscard]] bool is_error() const {
    const bool is_plain = has_headline();
    return says("error", "error", is_plain ? long_sentence : headline) ||
           says("server's refusal") || says("site", "closed", long_sentence) ||
           says("site", "missing", is_plain || says("reader") ? long_sentence / 2 : headline);
  }

  std::string_view opening_;
  std::size_t bytes_;
  std::vector<std::string> sentences_;
};

}  // namespace

std::optional<std::string_view> placeholder_reason_of_text(std::string_view text) {
  // Each verdict needs a phrase of one of these lists, and few texts have any.
  static const SignFilter filter({"bot wall", "visitor", "domain", "offer", "unbuilt", "missing",
                                  "error", "parked headlines", "server's refusal", "cookie notice",
                                  "script plea", "closed", "filler"});
  text = trim(text);
  if (text.size() >= placeholder_text_bytes ||
      !filter.may_match(text.substr(0, word_boundary(text, text_opening_bytes))))
    return std::nullopt;
  return TextOpening(text).placeholder();
}

}  // namespace webkind
