#include "web/html/elements.h"

#include <map>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include "base/strings.h"
#include "text/word_index.h"

namespace webkind {
namespace {

/// The names that have any traits, and those traits in the same order.
std::pair<WordIndex, std::vector<ElementTraits>> make_traits() {
  std::map<std::string, ElementTraits> traits;
  const auto mark = [&](bool ElementTraits::* trait, std::string_view names) {
    for (const auto name : split(names, " ")) traits[std::string(name)].*trait = true;
  };
  mark(&ElementTraits::is_inline,
       "a abbr acronym b bdi bdo big br cite code data del dfn em font i img ins kbd mark nobr q s "
       "samp script small span strike strong style sub sup svg time tt u var wbr");
  mark(
      &ElementTraits::is_void,
      "area base basefont br col embed frame hr img input keygen link meta param source track wbr");
  mark(&ElementTraits::is_closed_by_sibling, "a button dd dt li option p select td th tr");
  mark(&ElementTraits::is_heading, "h1 h2 h3 h4 h5 h6");
  mark(&ElementTraits::is_bold, "b strong th h1 h2 h3 h4 h5 h6");
  mark(&ElementTraits::is_italic, "i em cite");
  mark(&ElementTraits::is_large, "big h1 h2 h3");
  mark(&ElementTraits::is_unseen,
       "script style noscript template svg iframe noembed noframes select datalist textarea title");
  mark(&ElementTraits::is_boilerplate, "nav footer aside button label dialog menu");
  mark(&ElementTraits::is_main, "html body main");
  const auto names = std::views::keys(traits);
  const auto values = std::views::values(traits);
  return {WordIndex::of({names.begin(), names.end()}), {values.begin(), values.end()}};
}

}  // namespace

const ElementTraits& traits_of(std::string_view name) {
  static const auto known = make_traits();
  static const ElementTraits none;
  const std::uint32_t index = known.first.number_of(RunningHash().add(name));
  return index < known.second.size() ? known.second[index] : none;
}

}  // namespace webkind
