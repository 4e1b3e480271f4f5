#include "web/html/elements.h"

namespace webkind {

constexpr ElementIndex element_index;

constexpr ByElement<ElementTraits> element_traits = [] {
  ByElement<ElementTraits> traits;
  for (std::size_t i = 0; i < element_names.size(); ++i)
    traits[Element::at(i)].element = Element::at(i);
  const auto mark = [&](bool ElementTraits::* trait, std::initializer_list<Element> elements) {
    for (const Element element : elements) traits[element].*trait = true;
  };
  // clang-format off
  mark(&ElementTraits::is_inline,
       {"a", "abbr", "acronym", "b", "bdi", "bdo", "big", "br", "cite", "code", "data", "del",
        "dfn", "em", "font", "i", "img", "ins", "kbd", "mark", "nobr", "q", "s", "samp", "script",
        "small", "span", "strike", "strong", "style", "sub", "sup", "svg", "time", "tt", "u", "var",
        "wbr"});
  // clang-format on
  mark(&ElementTraits::is_void,
       {"area", "base", "basefont", "br", "col", "embed", "frame", "hr", "img", "input", "keygen",
        "link", "meta", "param", "source", "track", "wbr"});
  mark(&ElementTraits::is_closed_by_sibling,
       {"a", "button", "dd", "dt", "li", "option", "p", "select", "td", "th", "tr"});
  mark(&ElementTraits::is_heading, {"h1", "h2", "h3", "h4", "h5", "h6"});
  mark(&ElementTraits::is_bold, {"b", "strong", "th", "h1", "h2", "h3", "h4", "h5", "h6"});
  mark(&ElementTraits::is_italic, {"i", "em", "cite"});
  mark(&ElementTraits::is_large, {"big", "h1", "h2", "h3"});
  mark(&ElementTraits::is_unseen,
       {"script", "style", "noscript", "template", "svg", "iframe", "noembed", "noframes", "select",
        "datalist", "textarea", "title"});
  mark(&ElementTraits::is_boilerplate,
       {"nav", "footer", "aside", "button", "label", "dialog", "menu"});
  mark(&ElementTraits::is_main, {"html", "body", "main"});
  mark(&ElementTraits::is_raw, {"script", "style", "title", "textarea", "iframe", "noembed",
                                "noframes", "xmp", "plaintext"});
  return traits;
}();

}  // namespace webkind
