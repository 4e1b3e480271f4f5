#include "web/html_tokenizer.h"

#include <libxml/HTMLparser.h>
#include <libxml/parser.h>

#include <exception>
#include <memory>
#include <new>

namespace webkind {
namespace {

std::string_view view(const xmlChar* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

struct Session {
  HtmlHandler* handler = nullptr;
  htmlParserCtxt* parser = nullptr;
  std::exception_ptr failure;
};

// An exception must not unwind through libxml2's C frames.
template <class Call>
void deliver(void* context, Call call) noexcept {
  auto& session = *static_cast<Session*>(context);
  try {
    call(*session.handler);
  } catch (...) {
    session.failure = std::current_exception();
  }
  if (session.failure || session.handler->is_done()) xmlStopParser(session.parser);
}

htmlSAXHandler callbacks() {
  htmlSAXHandler sax{};
  sax.startElement = [](void* context, const xmlChar* name, const xmlChar** attributes) {
    deliver(context, [&](HtmlHandler& to) { to.start_tag(view(name), Attributes(attributes)); });
  };
  sax.endElement = [](void* context, const xmlChar* name) {
    deliver(context, [&](HtmlHandler& to) { to.end_tag(view(name)); });
  };
  sax.characters = [](void* context, const xmlChar* text, int length) {
    deliver(context, [&](HtmlHandler& to) {
      to.text({reinterpret_cast<const char*>(text), static_cast<std::size_t>(length)});
    });
  };
  sax.ignorableWhitespace = sax.characters;
  sax.cdataBlock = sax.characters;
  return sax;
}

}  // namespace

std::optional<std::string_view> Attributes::find(std::string_view name) const {
  for (const auto* const* pair = pairs_; pair != nullptr && pair[0] != nullptr; pair += 2) {
    if (static_cast<char>(pair[0][0]) == name[0] && view(pair[0]) == name) return view(pair[1]);
  }
  return std::nullopt;
}

void tokenize_html(std::string_view html, HtmlBytes bytes, HtmlHandler& handler) {
  static const htmlSAXHandler sax = callbacks();
  if (html.empty()) return;
  Session session{.handler = &handler};
  const std::unique_ptr<htmlParserCtxt, decltype(&htmlFreeParserCtxt)> parser(
      htmlNewSAXParserCtxt(&sax, &session), htmlFreeParserCtxt);
  if (!parser) throw std::bad_alloc();
  session.parser = parser.get();
  // Without HUGE, one long text or attribute would lose the rest of the page.
  constexpr int options = HTML_PARSE_HTML5 | HTML_PARSE_IGNORE_ENC | HTML_PARSE_HUGE |
                          HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_NONET;
  htmlCtxtReadMemory(parser.get(), html.data(), static_cast<int>(html.size()), nullptr,
                     bytes == HtmlBytes::utf8 ? "UTF-8" : "ISO-8859-1", options);
  if (session.failure) std::rethrow_exception(session.failure);
}

}  // namespace webkind
