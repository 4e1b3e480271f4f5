#include "web/character_references.h"

#include <libxml/HTMLparser.h>

#include <algorithm>
#include <map>
#include <memory>
#include <new>

#include "base/strings.h"

namespace webkind {
namespace {

constexpr std::size_t longest_reference = 40;
constexpr std::size_t references_kept = 4096;

/// libxml2 has the table of 2,231 names, and the rules for odd numbers.
std::string ask_libxml2(std::string_view reference) {
  htmlSAXHandler sax{};
  sax.characters = [](void* meaning, const xmlChar* text, int length) {
    static_cast<std::string*>(meaning)->append(reinterpret_cast<const char*>(text),
                                               static_cast<std::size_t>(length));
  };
  sax.ignorableWhitespace = sax.characters;
  std::string meaning;
  const std::unique_ptr<htmlParserCtxt, decltype(&htmlFreeParserCtxt)> parser(
      htmlNewSAXParserCtxt(&sax, &meaning), htmlFreeParserCtxt);
  if (!parser) throw std::bad_alloc();
  htmlCtxtReadMemory(parser.get(), reference.data(), static_cast<int>(reference.size()), nullptr,
                     "UTF-8", HTML_PARSE_HTML5 | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING);
  return meaning;
}

const std::string& meaning_of(std::string_view reference) {
  thread_local std::map<std::string, std::string, std::less<>> known;
  if (const auto found = known.find(reference); found != known.end()) return found->second;
  if (known.size() == references_kept) known.clear();
  return known.emplace(reference, ask_libxml2(reference)).first->second;
}

/// `text` starts with its ampersand.
std::string_view reference_at(std::string_view text) {
  text = text.substr(0, longest_reference);
  std::size_t end = text.starts_with("&#") ? 2 : 1;
  while (end < text.size() && (is_letter(text[end]) || is_digit(text[end]))) ++end;
  return text.substr(0, text.substr(end).starts_with(';') ? end + 1 : end);
}

}  // namespace

void append_resolved(std::string& out, std::string_view text, bool is_attribute) {
  for (std::size_t at = text.find('&'); at != std::string_view::npos; at = text.find('&')) {
    const std::string_view reference = reference_at(text.substr(at));
    out.append(text.substr(0, at));
    text.remove_prefix(at + reference.size());
    const bool is_strict = is_attribute && !reference.starts_with("&#");
    if (reference.size() < 3 || (is_strict && !reference.ends_with(';') && text.starts_with('='))) {
      out.append(reference);
      continue;
    }
    const std::string& meaning = meaning_of(reference);
    const bool is_only_its_start = meaning.size() > 1 && meaning.back() == reference.back();
    out.append(is_strict && is_only_its_start ? reference : meaning);
  }
  out.append(text);
}

}  // namespace webkind
