#include "crawl/sitemap.h"

#include <libxml/xmlreader.h>

#include <array>
#include <memory>

#include "base/limits.h"
#include "base/strings.h"
#include "base/utf8.h"

namespace webkind {
namespace {

std::string_view view(const xmlChar* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

void add(std::string_view address, std::vector<std::string>& addresses, Sitemap& sitemap) {
  if (!is_web_address(trim(address))) return;
  if (addresses.size() < limits::sitemap_urls) {
    addresses.emplace_back(trim(address));
  } else {
    ++sitemap.unread;
  }
}

/// Many sitemaps leave the "&" of a query unescaped, which XML forbids outside CDATA.
std::string with_escaped_ampersands(std::string_view xml) {
  std::string escaped;
  escaped.reserve(xml.size());
  while (!xml.empty()) {
    const std::size_t end =
        xml.starts_with("<![CDATA[") ? xml.find("]]>") : xml.find_first_of("&<", 1);
    const auto starts = [&](const char* entity) { return xml.starts_with(entity); };
    const bool is_bare =
        starts("&") &&
        std::ranges::none_of(std::array{"&amp;", "&lt;", "&gt;", "&quot;", "&apos;", "&#"}, starts);
    escaped.append(is_bare ? "&amp;" : xml.substr(0, 1)).append(xml.substr(1, end - 1));
    xml.remove_prefix(std::min(end, xml.size()));
  }
  return escaped;
}

Sitemap parse_xml(std::string_view bytes) {
  const std::unique_ptr<xmlTextReader, decltype(&xmlFreeTextReader)> reader(
      xmlReaderForMemory(bytes.data(), static_cast<int>(bytes.size()), nullptr, nullptr,
                         XML_PARSE_RECOVER | XML_PARSE_NONET | XML_PARSE_NO_XXE |
                             XML_PARSE_NOERROR | XML_PARSE_NOWARNING),
      xmlFreeTextReader);
  Sitemap sitemap;
  std::vector<std::string> open;
  const auto is_in = [&](std::string_view outer, std::string_view inner) {
    return open.size() >= 2 && open.back() == inner && open[open.size() - 2] == outer;
  };
  while (reader && xmlTextReaderRead(reader.get()) == 1) {
    const int type = xmlTextReaderNodeType(reader.get());
    open.resize(static_cast<std::size_t>(xmlTextReaderDepth(reader.get())));
    if (type == XML_READER_TYPE_ELEMENT) {
      open.emplace_back(view(xmlTextReaderConstLocalName(reader.get())));
      if (is_in("entry", "link") &&
          xmlTextReaderMoveToAttribute(reader.get(), BAD_CAST "href") == 1)
        add(view(xmlTextReaderConstValue(reader.get())), sitemap.pages, sitemap);
    } else if (type == XML_READER_TYPE_TEXT || type == XML_READER_TYPE_CDATA) {
      const std::string_view text = view(xmlTextReaderConstValue(reader.get()));
      if (is_in("url", "loc") || is_in("item", "link")) add(text, sitemap.pages, sitemap);
      if (is_in("sitemap", "loc") || is_in("sitemapindex", "sitemap"))
        add(text, sitemap.sitemaps, sitemap);
    }
  }
  return sitemap;
}

}  // namespace

Sitemap parse_sitemap(std::string_view bytes) {
  if (bytes.starts_with(utf8_bom)) bytes.remove_prefix(utf8_bom.size());
  bytes = trim(bytes);
  if (bytes.starts_with('<')) return parse_xml(with_escaped_ampersands(bytes));
  Sitemap sitemap;
  for (const std::string_view line : split(bytes, "\n")) add(line, sitemap.pages, sitemap);
  return sitemap;
}

}  // namespace webkind
