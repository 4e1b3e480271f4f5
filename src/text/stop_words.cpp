#include "text/stop_words.h"

namespace webkind {
namespace {

// "it", "at", "be", "in" and their like are country suffixes too, which is why a URL's suffix is
// never looked up here.
constexpr std::string_view english =
    "a an the this that these those each any some such all both few more most other own same "
    "i me my mine myself we our ours ourselves you your yours yourself yourselves "
    "he him his himself she her hers herself it its itself they them their theirs themselves "
    "what which who whom whose when where why how here there "
    "am is are was were be been being have has had having do does did doing "
    "can could will would shall should may might must "
    "and or but nor if then than because as so while until also just only very too not no "
    "of at by for with about against between into through during before after above below "
    "to from up down in out on off over under again further once "
    "s t d ll m re ve don doesn didn isn aren wasn weren ";

}  // namespace

std::string_view stop_words() { return english; }

const SmallWordSet& stop_word_set() {
  static const SmallWordSet set(english);
  return set;
}

bool is_stop_word(std::string_view word) { return stop_word_set().has(word_key(word)); }

}  // namespace webkind
