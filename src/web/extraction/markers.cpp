#include "web/extraction/markers.h"

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "base/strings.h"
#include "text/tokens.h"
#include "text/word_index.h"
#include "web/html/mentions.h"
#include "web/html/word_filter.h"

namespace webkind::extraction {
namespace {

constexpr std::size_t longest_marker = 48;

constexpr std::string_view advert_markers =
    "advertisement|advertisements|advert|sponsored|sponsored content|sponsored links|"
    "skip advertisement|story continues below|story continues below advertisement|"
    "story continues below this ad|article continues below|continue reading below|"
    "article continues below advertisement|article continues after advertisement|"
    "advertisement - continue reading below|advertisement - scroll to continue|"
    "scroll to continue with content|anzeige|werbung|publicité|publicidad|publicidade|"
    "continua após a publicidade|continua depois da publicidade|pubblicità|advertentie|reklama|"
    "reklam|reklame|annons|annonse|annonce|mainos|hirdetés|publicitate|iklan|quảng cáo|реклама|"
    "διαφήμιση|إعلان|פרסומת|विज्ञापन|広告|スポンサーリンク|广告|廣告|광고";

constexpr std::string_view story_markers =
    "related|related articles|related stories|related posts|related news|related content|"
    "most popular|most read|most viewed|popular posts|popular stories|trending|trending now|"
    "top stories|more stories|more news|more articles|latest stories|recent posts|read next|"
    "read more|read also|also read|up next|recommended|recommended for you|recommended stories|"
    "you may also like|you might also like|editor's picks|don't miss|"
    "meistgelesen|auch interessant|lesen sie auch|mehr zum thema|weitere artikel|weitere videos|"
    "ähnliche artikel|das könnte sie auch interessieren|à lire aussi|lire aussi|les plus lus|"
    "sur le même sujet|articles similaires|lo más leído|te puede interesar|noticias relacionadas|"
    "lee también|para saber más|leia também|mais lidas|veja também|leggi anche|i più letti|"
    "articoli correlati|lees ook|meest gelezen|czytaj także|zobacz także|související články|"
    "läs också|lue myös|читайте также|関連記事|相关文章|相关阅读|관련 기사";

/// All markers, and the number of those of adverts, which come first.
std::pair<WordIndex, std::size_t> index_markers() {
  std::vector<std::string> all;
  for (const std::string_view marker : split(advert_markers, "|")) all.push_back(fold(marker));
  const std::size_t adverts = all.size();
  for (const std::string_view marker : split(story_markers, "|")) all.push_back(fold(marker));
  return {WordIndex::of(all), adverts};
}

}  // namespace

Marker marker_of(std::string_view line) {
  if (line.size() > longest_marker) return Marker::none;
  while (!line.empty() && is_ascii(line.front()) && !is_letter(line.front())) line.remove_prefix(1);
  while (!line.empty() && is_ascii(line.back()) && !is_letter(line.back())) line.remove_suffix(1);
  RunningHash hash;
  if (is_ascii(line)) {
    for (const char c : line) hash.add(to_lower(c));
  } else {
    hash.add(fold(line));
  }
  static const auto known = index_markers();
  const std::size_t index = known.first.number_of(hash);
  if (index >= known.first.size()) return Marker::none;
  return index < known.second ? Marker::advert : Marker::other_stories;
}

bool is_affiliate_notice(std::string_view text) {
  constexpr std::size_t shortest_notice = 40;
  constexpr std::size_t longest_notice = 500;
  static constexpr WordFilter may_be_notice{"mmis", "pens", "lify", "ffil"};
  if (text.size() < shortest_notice || text.size() > longest_notice ||
      may_be_notice.groups_in(text) == 0)
    return false;
  return mentions(text, {"contains affiliate links", "contain affiliate links",
                         "earn from qualifying"}) ||
         (mentions(text, {"we may earn", "we may receive", "i may earn", "i may receive"}) &&
          mentions(text, {"commission", "compensation"}) && mentions(text, {"link", "purchase"}));
}

}  // namespace webkind::extraction
