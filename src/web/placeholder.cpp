#include "web/placeholder.h"

#include <algorithm>
#include <string>
#include <utility>

#include "base/strings.h"
#include "base/utf8.h"

namespace webkind {
namespace {

using Phrases = std::initializer_list<std::string_view>;

/// Bytes of running text, without links and menus. Below the first, a headline gives a page away;
/// below the second, so does a phrase anywhere; below the third, there is no text to speak of.
constexpr std::size_t short_page = 1500;
constexpr std::size_t notice_page = 600;
constexpr std::size_t bare_page = 40;
constexpr std::size_t headline_characters = 200;

/// Holds what a short page says, in lower case.
struct Gist {
  /// The parts of its title, and its first heading.
  std::vector<std::string> headlines;
  std::string prose;
  /// This counts all text that is shown, except pleas to turn scripts on.
  std::size_t shown_bytes = 0;

  [[nodiscard]] bool is_headed(Phrases phrases) const {
    return std::ranges::find_first_of(headlines, phrases) != headlines.end();
  }

  [[nodiscard]] bool says(Phrases phrases) const {
    return std::ranges::any_of(phrases, [&](std::string_view phrase) {
      return (prose.size() < notice_page && contains(prose, phrase)) ||
             std::ranges::any_of(headlines,
                                 [&](const auto& line) { return contains(line, phrase); });
    });
  }
};

void add_headlines(std::string_view text, Gist& gist) {
  std::string line = to_lower(first_characters(text, headline_characters));
  for (const std::string_view separator :
       {" - ", " – ", " — ", " · ", ": ", "!", "...", "…", ". "}) {
    for (auto at = line.find(separator); at != std::string::npos; at = line.find(separator)) {
      line.replace(at, separator.size(), "|");
    }
  }
  if (line.ends_with('.') || line.ends_with('?')) line.pop_back();
  for (const std::string_view part : split(line, "|")) gist.headlines.emplace_back(part);
}

std::optional<Gist> gist_of(const Page& page) {
  Gist gist;
  add_headlines(page.title, gist);
  bool has_heading = false;
  for (const Paragraph& paragraph : page.paragraphs) {
    if (paragraph.region == Region::notice) continue;
    const bool is_plea =
        paragraph.text.size() < notice_page && contains(to_lower(paragraph.text), "javascript");
    if (!is_plea) gist.shown_bytes += paragraph.text.size();
    if (paragraph.region != Region::content) continue;
    if (paragraph.is_heading && !std::exchange(has_heading, true))
      add_headlines(paragraph.text, gist);
    if (2 * paragraph.link_bytes > paragraph.text.size() && !contains(paragraph.text, "omain"))
      continue;
    if (gist.prose.size() + paragraph.text.size() >= short_page) return std::nullopt;
    gist.prose += to_lower(paragraph.text) + ' ';
  }
  return gist;
}

bool is_parked(const Gist& gist) {
  const auto offers_a_host = [](const std::string& line) {
    return line.ends_with(" is for sale") && contains(line.substr(0, line.find(' ')), ".");
  };
  return std::ranges::any_of(gist.headlines, offers_a_host) ||
         gist.says({"domain is for sale", "domain name is for sale", "domain may be for sale",
                    "buy this domain", "domain is parked", "page is parked", "parked free",
                    "parked domain", "domain has expired", "domain steht zum verkauf",
                    "diese domain kaufen", "domaine est à vendre", "dominio está en venta"}) ||
         gist.is_headed({"welcome to nginx", "it works", "iis windows server",
                         "apache2 ubuntu default page", "apache2 debian default page",
                         "default web site page"});
}

bool is_bot_wall(const Gist& gist) {
  return gist.is_headed({"just a moment", "attention required", "access denied",
                         "pardon our interruption", "robot check", "are you a robot",
                         "are you a human", "captcha", "security check", "human verification",
                         "one more step", "ddos-guard", "access to this page has been denied"}) ||
         gist.says({"checking your browser", "verify you are human", "verify you are a human",
                    "verify that you are human", "verifying you are human",
                    "unusual traffic from your", "incapsula incident id", "you have been blocked",
                    "enable javascript and cookies to continue"});
}

bool is_error_page(const Gist& gist) {
  return gist.is_headed({"404", "403", "500", "502", "503", "not found", "forbidden", "bad request",
                         "service unavailable", "account suspended", "database error",
                         "too many requests"}) ||
         gist.says({"page not found",
                    "404 not found",
                    "error 404",
                    "404 error",
                    "403 forbidden",
                    "410 gone",
                    "internal server error",
                    "bad gateway",
                    "gateway time",
                    "503 service",
                    "page cannot be found",
                    "page could not be found",
                    "was not found on this server",
                    "error establishing a database connection",
                    "account has been suspended",
                    "seite nicht gefunden",
                    "page introuvable",
                    "página no encontrada",
                    "pagina non trovata",
                    "página não encontrada"});
}

}  // namespace

std::optional<std::string_view> placeholder_reason(const Page& page) {
  const auto gist = gist_of(page);
  if (!gist) return std::nullopt;
  if (is_parked(*gist)) return reason::parked;
  if (is_bot_wall(*gist)) return reason::bot_wall;
  if (is_error_page(*gist)) return reason::error_page;
  // A shell that describes itself has said what it is about.
  const bool says_nothing = gist->shown_bytes < bare_page &&
                            page.description.size() < 2 * bare_page && page.keywords.empty() &&
                            page.image_texts.empty();
  return page.has_scripts && says_nothing ? std::optional(reason::script_shell) : std::nullopt;
}

}  // namespace webkind
