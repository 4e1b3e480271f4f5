#include "web/extraction/formulas.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/strings.h"
#include "base/utf8.h"
#include "web/addresses/url_escapes.h"
#include "web/html/mentions.h"

namespace webkind::extraction {
namespace {

/// What stands before each argument of a MathML element. Null where a child is no argument.
struct Notation {
  std::string_view name;
  std::array<const char*, 3> before;
};

constexpr std::array<Notation, 8> notations{{{"mfrac", {"\\frac", "", nullptr}},
                                             {"mroot", {"", "^{1/", nullptr}},
                                             {"msub", {nullptr, "_", nullptr}},
                                             {"msup", {nullptr, "^", nullptr}},
                                             {"msubsup", {nullptr, "_", "^"}},
                                             {"munder", {nullptr, "_", nullptr}},
                                             {"mover", {nullptr, "^", nullptr}},
                                             {"munderover", {nullptr, "_", "^"}}}};

std::string_view without_prefix(std::string_view name) { return name.substr(name.find(':') + 1); }

/// Gives what an element puts before and after its content.
std::pair<std::string_view, std::string_view> brackets_of(std::string_view name) {
  if (name == "msqrt") return {"\\sqrt{", "}"};
  if (name == "mfenced") return {"(", ")"};
  if (name == "mtable") return {"\\begin{matrix}", "\\end{matrix}"};
  if (name == "mroot") return {"", "}"};
  return {};
}

std::string_view separator_in(std::string_view name) {
  if (name == "mfenced") return ",";
  if (name == "mtable") return " \\\\ ";
  return name == "mtr" ? " & " : "";
}

}  // namespace

std::string_view formula_of_image(const Attributes& attributes) {
  const std::string_view alt = attributes["alt"];
  if (alt.empty()) return {};
  const std::string_view classes = attributes["class"];
  const bool is_formula =
      is_among(classes, std::array<std::string_view, 4>{"tex", "math", "equation", "latex"}) ||
      contains(classes, "mwe-math") ||
      (std::ranges::any_of(alt, [](char c) { return c == '\\' || c == '^' || c == '='; }) &&
       (mentions(classes, {"tex", "math", "equation"}) || mentions(attributes["src"], {"latex"})));
  return is_formula ? alt : "";
}

std::string formula_in_address(std::string_view address) {
  const std::size_t query = address.find('?');
  if (query == npos ||
      !mentions(address.substr(0, query), {"latex", "mimetex", "mathtex", "/render/math"}))
    return {};
  std::string tex(address.substr(query + 1));
  if (tex.starts_with("latex=") || tex.starts_with("math=")) {
    // WordPress writes a space as a plus sign, and GitHub does not.
    if (tex.starts_with("latex=")) std::ranges::replace(tex, '+', ' ');
    tex = tex.substr(0, tex.find('&')).substr(tex.find('=') + 1);
  } else if (tex.find_first_of("\\^_%") == npos) {
    return {};
  }
  std::string spaced;
  for (const std::string_view part : split(tex, "&space;")) spaced.append(part) += ' ';
  return to_utf8(percent_decode(spaced));
}

std::string_view bare_formula(std::string_view tex) {
  using Pair = std::pair<std::string_view, std::string_view>;
  for (const auto& [start, end] :
       {Pair{"$$", "$$"}, Pair{"$", "$"}, Pair{"\\(", "\\)"}, Pair{"\\[", "\\]"},
        Pair{"{\\displaystyle", "}"}, Pair{"{\\textstyle", "}"}}) {
    tex = trim(tex);
    if (tex.starts_with(start) && tex.substr(start.size()).ends_with(end))
      tex = tex.substr(start.size(), tex.size() - start.size() - end.size());
  }
  return trim(tex);
}

MathReader::MathReader(const Attributes& of_math)
    : alt_text_(of_math["alttext"]), is_displayed_(of_math["display"] == "block") {}

void MathReader::start_tag(const StartTag& tag) {
  const std::string_view name = without_prefix(tag.name);
  if (name == "mspace") *written_ += ' ';
  // These hold only text, so one that is still open has closed itself, as in `<mo/>`.
  if (is_among(without_prefix(open_.innermost_name()),
               std::array<std::string_view, 5>{"mi", "mn", "mo", "mspace", "none"}))
    close_from(open_.depth());
  if (open_.is_full()) return;
  Open child{open_.innermost().content};
  if (name.starts_with("annotation")) {
    const bool is_tex =
        tag.attributes["encoding"].ends_with("tex") || tag.attributes["encoding"].ends_with("TeX");
    child.content = is_tex ? Content::tex : Content::other_annotation;
  }
  if (child.content == Content::symbols) {
    const std::string_view parent = without_prefix(open_.innermost_name());
    const std::size_t index = open_.innermost().children++;
    const auto* notation = std::ranges::find(notations, parent, &Notation::name);
    if (notation != notations.end() && index < 3 && notation->before[index] != nullptr) {
      *written_ += notation->before[index];
      child.is_script = written_->ends_with('^') || written_->ends_with('_');
      child.brace = written_->size();
      *written_ += '{';
    }
    written_->append(index > 0 ? separator_in(parent) : "").append(brackets_of(name).first);
  }
  open_.open(tag) = child;
}

bool MathReader::end_tag(std::string_view name, Element element) {
  const std::size_t depth = open_.depth_of(name, element);
  if (depth > 0) close_from(depth);
  return depth > 0;
}

void MathReader::text(std::string_view text) {
  const Content content = open_.innermost().content;
  if (content == Content::tex) *annotation_ += text;
  if (content != Content::symbols) return;
  const bool has_words = without_prefix(open_.innermost_name()) == "mtext";
  *written_ += has_words ? text : trim(text);
}

std::string_view MathReader::finish() {
  close_from(1);
  if (!trim(*annotation_).empty()) return *annotation_;
  return trim(alt_text_).empty() ? *written_ : alt_text_;
}

void MathReader::close_from(std::size_t depth) {
  for (; open_.depth() >= depth; open_.close_innermost()) {
    const Open& element = open_.innermost();
    if (element.content != Content::symbols) continue;
    *written_ += brackets_of(without_prefix(open_.innermost_name())).second;
    if (element.is_script && written_->size() == element.brace + 2) {
      written_->erase(element.brace, 1);
    } else if (element.brace != npos) {
      *written_ += '}';
    }
  }
}

}  // namespace webkind::extraction
