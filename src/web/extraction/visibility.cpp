#include "web/extraction/visibility.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <span>
#include <string>
#include <vector>

#include "base/strings.h"
#include "text/word_index.h"
#include "web/html/inline_style.h"
#include "web/html/mentions.h"
#include "web/html/word_filter.h"

namespace webkind::extraction {
namespace {

struct KnownClasses {
  ClassRole role;
  std::string_view names;
};

constexpr std::array known_classes{
    KnownClasses{ClassRole::hidden, hiding_classes},
    KnownClasses{ClassRole::code_frame, "gist"},
    KnownClasses{ClassRole::code,
                 "blob-wrapper js-file-line-container syntaxhighlighter crayon-syntax "
                 "urvanov-syntax-highlighter-syntax cm-content CodeMirror-code view-lines"},
    KnownClasses{ClassRole::gutter,
                 "ln lnt gutter blob-num line-number line-numbers-rows hljs-ln-numbers crayon-nums "
                 "crayon-toolbar crayon-plain-wrap urvanov-syntax-highlighter-nums "
                 "CodeMirror-linenumber"},
    KnownClasses{ClassRole::signature, "signature"},
    KnownClasses{
        ClassRole::unseen,
        "sr-only visually-hidden visuallyhidden visuallyHidden u-visually-hidden "
        "govuk-visually-hidden screen-reader-text screen-reader-only screenreader-only "
        "show-for-sr element-invisible a-offscreen offscreen assistive-text material-icons "
        "material-icons-outlined material-symbols-outlined material-symbols-rounded "
        "headerlink viewcode-link mw-editsection mw-cite-backlink lineno linenos linenumber "
        "katex-html MathJax_Preview postprofile message-signature message-userExtras "
        "signaturecontainer userinfo_extra js-vote-count vote-count-post gist-meta"}};

constexpr std::size_t sketch_count = 4096;

/// A name's length and its outer letters rule out most names, at less cost than a hash.
constexpr std::size_t sketch_of(std::string_view name) {
  const auto first = static_cast<unsigned char>(name.front());
  const auto last = static_cast<unsigned char>(name.back());
  return ((first * std::size_t{131}) + (last * std::size_t{1009}) + name.size()) % sketch_count;
}

struct ClassRoles {
  ClassRoles() {
    std::vector<std::string> all;
    for (const auto& [role, names] : known_classes) {
      for (const std::string_view name : split(names, " ")) {
        all.emplace_back(name);
        roles.push_back(role);
        sketches[sketch_of(name)] = true;
      }
    }
    index = WordIndex::of(all);
  }

  [[nodiscard]] ClassRole of(std::string_view name) const {
    if (name.empty() || !sketches[sketch_of(name)]) return ClassRole::none;
    const auto number = index.find(name);
    return number ? roles[*number] : ClassRole::none;
  }

  std::bitset<sketch_count> sketches;
  WordIndex index;
  std::vector<ClassRole> roles;
};

bool is_zero(std::string_view value) {
  return value.starts_with('0') && value.find_first_of("123456789") == npos;
}

/// These hide an element's text, and leave a field within it in sight.
bool hides_text(Declaration declaration) {
  const auto [property, value] = declaration;
  if (property == "clip") return value.starts_with("rect(0") || value.starts_with("rect(1px");
  if (property == "clip-path") return value == "inset(50%)" || value == "inset(100%)";
  return property == "text-indent" && declaration.is_far_negative();
}

double prose_in(std::span<const Block> blocks) {
  constexpr double full_paragraph = 250;
  double prose = 0;
  for (const Block& block : blocks) {
    const double plain = block.size() - block.link_bytes;
    prose += plain * std::min(1.0, plain / full_paragraph);
  }
  return prose;
}

}  // namespace

ClassRole role_of_classes(std::string_view classes) {
  static const ClassRoles known;
  ClassRole role = ClassRole::none;
  for (std::size_t start = 0, end = 0; start < classes.size(); start = end + 1) {
    end = std::min(classes.find(' ', start), classes.size());
    role = std::max(role, known.of({classes.data() + start, end - start}));
  }
  const bool is_undone = (role == ClassRole::hidden && has_class_for_wide_screens(classes)) ||
                         (role == ClassRole::unseen && contains(classes, ":not-sr-only") &&
                          !contains(classes, "focus:"));
  return is_undone ? ClassRole::none : role;
}

Display display_of(const Attributes& attributes) {
  Display display{.is_hidden = attributes.has("hidden")};
  const std::string_view style = attributes["style"];
  static constexpr WordFilter telling_parts{"none", "hidd", "coll",
                                            "clip", "te-s", "-1 -2 -3 -4 -5 -6 -7 -8 -9"};
  if (telling_parts.groups_in(style) == 0 && !starts_ignoring_case(trim(style), "font-size"))
    return display;
  // Where it stands among other rules, it mostly closes the gaps between an element's children.
  const bool is_one_rule = style.find(';') >= style.size() - 1;
  for_each_declaration(style, [&](Declaration each) {
    const auto [property, value] = each;
    const bool has_no_size = is_one_rule && property == "font-size" && is_zero(value);
    if (has_no_size || each.hides() || hides_text(each)) display.is_hidden = true;
    if (property == "white-space") display.keeps_lines = value.starts_with("pre");
    if (property == "font-family")
      display.is_monospace = mentions(value, {"mono", "courier", "consolas", "menlo"});
  });
  return display;
}

bool is_folded(const Attributes& attributes) {
  // React sends the late parts of a page under such ids, and a script moves them into place.
  return attributes["id"].starts_with("S:") || attributes["role"] == "tabpanel" ||
         attributes["role"] == "region" || attributes["hidden"] == "until-found" ||
         mentions(attributes["class"],
                  {"accordion", "faq", "answer", "collaps", "spoiler", "tab-", "tabs", "toggle"});
}

bool ends_with_question(const Layout& layout, bool is_toggle) {
  if (layout.blocks.empty()) return false;
  const Block& last = layout.blocks.back();
  if (layout.is_within(last, tags(Tag::nav, Tag::header, Tag::footer, Tag::form))) return false;
  const bool asks = layout.text_of(last).ends_with('?') || layout.text_of(last).ends_with("？");
  const bool is_title = layout.is_within(last, headings | tags(Tag::dt));
  return is_toggle ? asks || is_title
                   : asks && (is_title || layout.is_within(last, tags(Tag::button)));
}

bool is_in_post(const Layout& layout, const Box& box) {
  constexpr std::size_t reach = 40;
  const auto is_post = [&](const Box& each) {
    return mentions(layout.names[each.classes].text.substr(0, reach),
                    {"post", "message", "moderatorbar"});
  };
  return is_post(box) || is_post(layout.boxes[box.parent]);
}

void mark_hidden_blocks(Layout& layout) {
  constexpr double share_of_page_in_waiting = 0.85;
  const std::span<Block> blocks(layout.blocks);
  const double all = prose_in(blocks);
  std::uint32_t done = 0;
  for (const Box& box : layout.boxes) {
    if (!box.is_hidden || box.first < done) continue;
    const auto own = blocks.subspan(box.first, box.end - box.first);
    if (own.size() > 1 && prose_in(own) > share_of_page_in_waiting * all) continue;
    for (Block& block : own) block.is_hidden = true;
    done = box.end;
  }
}

}  // namespace webkind::extraction
