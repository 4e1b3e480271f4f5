#include "text/neighbours.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>
#include <vector>

#include "base/strings.h"

namespace webkind {
namespace {

struct Neighbour {
  /// Known languages that this one is mistaken for.
  std::string_view taken_for;
  /// Common words and letters that only this language has. The lists are model-written.
  std::string_view words;
  std::string_view letters;
};

constexpr auto neighbours = std::to_array<Neighbour>({
    {"mk bg ru uk", "је су који које није", "ђ ћ"},  // Serbian
    {"mk bg ru uk", "гэта быў былі яго таксама",
     "ў ә ғ қ ң ө ұ ү һ җ ҳ ҷ ӣ ӯ"},  // Belarusian, Kazakh and others
    {"id tl", "kerana ialah iaitu sahaja daripada berbeza mahu syarikat bahawa", ""},   // Malay
    {"tl id", "ug usa dili kini gikan", ""},                                            // Cebuano
    {"es pt", "unha unhas tamén xa coa cunha moi xogo xente súa dun dunha nunha", ""},  // Galician
    {"nl", "nie vir baie hulle sy jy ek wees sal", ""},                                 // Afrikaans
    {"nb da sv", "ikkje eg frå kva ein eit dei noko berre", ""},                        // Nynorsk
    {"hi", "आहे आणि आहेत नाही छ छन् गरेको पनि भएको", "ळ"},      // Marathi and Nepali
    {"tr", "", "ə ň ý"},                                    // Azerbaijani and Turkmen
    {"fi", "ning kui aga", "õ"},                            // Estonian
    {"fa ur ar", "", "ښ ږ ځ څ ډ ټ ړ ڼ ێ ۆ ڕ ڵ ۇ ۈ ڭ ڪ ٻ"},  // Pashto, Kurdish and others
    {"is", "ikki hevur eisini", "ø"},                       // Faroese
});

}  // namespace

std::size_t words_of_neighbour(std::string_view language, std::span<const std::string_view> words) {
  using Signs = std::pair<std::vector<std::string_view>, std::vector<std::string_view>>;
  static const auto all_signs = [] {
    std::array<Signs, neighbours.size()> all;
    std::ranges::transform(neighbours, all.begin(), [](const Neighbour& each) {
      return Signs(split(each.words, " "), split(each.letters, " "));
    });
    return all;
  }();
  std::size_t most = 0;
  for (const Neighbour& neighbour : neighbours) {
    if (!contains(neighbour.taken_for, language)) continue;
    const auto& [own_words, own_letters] =
        all_signs[static_cast<std::size_t>(&neighbour - neighbours.data())];
    const auto signs = std::ranges::count_if(words, [&](std::string_view word) {
      return is_among(word, own_words) ||
             std::ranges::any_of(own_letters, [&](auto letter) { return contains(word, letter); });
    });
    if (25 * signs >= std::ssize(words)) most = std::max(most, static_cast<std::size_t>(signs));
  }
  return most;
}

}  // namespace webkind
