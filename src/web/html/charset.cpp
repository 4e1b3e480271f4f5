#include "web/html/charset.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>

#include "base/limits.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "webkind/error.h"

namespace webkind {
namespace {

constexpr std::size_t meta_search_bytes = 256 * limits::kibibyte;

struct Charset {
  std::string_view icu_name;
  /// Between spaces, and without the hyphens and underscores in which labels vary.
  std::string_view labels;
};

// Browsers read many labels as a wider charset than they name, and pages rely on it.
constexpr auto known_charsets = std::to_array<Charset>({
    {"UTF-8", " utf8 unicode11utf8 unicode20utf8 xunicode20utf8 "},
    {"windows-1252",
     " windows1252 cp1252 xcp1252 iso88591 iso88591:1987 latin1 l1 csisolatin1 isoir100 ascii"
     " usascii ansix3.41968 cp819 ibm819 xuserdefined "},
    {"windows-1250", " windows1250 cp1250 xcp1250 "},
    {"windows-1251", " windows1251 cp1251 xcp1251 "},
    {"windows-1253", " windows1253 cp1253 xcp1253 "},
    {"windows-1254",
     " windows1254 cp1254 xcp1254 iso88599 iso88599:1989 latin5 l5 csisolatin5 isoir148 "},
    {"windows-1255", " windows1255 cp1255 xcp1255 "},
    {"windows-1256", " windows1256 cp1256 xcp1256 "},
    {"windows-1257", " windows1257 cp1257 xcp1257 "},
    {"windows-1258", " windows1258 cp1258 xcp1258 "},
    {"windows-874", " windows874 dos874 iso885911 tis620 "},
    {"ISO-8859-2", " iso88592 iso88592:1987 latin2 l2 csisolatin2 isoir101 "},
    {"ISO-8859-3", " iso88593 iso88593:1988 latin3 l3 csisolatin3 isoir109 "},
    {"ISO-8859-4", " iso88594 iso88594:1988 latin4 l4 csisolatin4 isoir110 "},
    {"ISO-8859-5", " iso88595 iso88595:1988 cyrillic csisolatincyrillic isoir144 "},
    {"ISO-8859-6",
     " iso88596 iso88596:1987 iso88596e iso88596i csiso88596e csiso88596i arabic asmo708 ecma114"
     " csisolatinarabic isoir127 "},
    {"ISO-8859-7",
     " iso88597 iso88597:1987 greek greek8 ecma118 elot928 suneugreek csisolatingreek isoir126 "},
    {"ISO-8859-8",
     " iso88598 iso88598:1988 iso88598e iso88598i csiso88598e csiso88598i hebrew visual logical"
     " csisolatinhebrew isoir138 "},
    {"ISO-8859-10", " iso885910 latin6 l6 csisolatin6 isoir157 "},
    {"ISO-8859-13", " iso885913 "},
    {"ISO-8859-14", " iso885914 "},
    {"ISO-8859-15", " iso885915 l9 csisolatin9 "},
    {"ISO-8859-16", " iso885916 "},
    {"KOI8-R", " koi8r koi8 koi cskoi8r "},
    {"KOI8-U", " koi8u koi8ru "},
    {"IBM866", " ibm866 cp866 866 csibm866 "},
    {"macintosh", " macintosh mac xmacroman csmacintosh "},
    {"x-mac-cyrillic", " xmaccyrillic xmacukrainian "},
    {"GB18030", " gb18030 gbk xgbk gb2312 gb231280 csgb2312 chinese csiso58gb231280 isoir58 "},
    {"Big5-HKSCS", " big5 big5hkscs cnbig5 csbig5 xxbig5 "},
    {"EUC-JP", " eucjp xeucjp cseucpkdfmtjapanese "},
    {"ISO-2022-JP", " iso2022jp csiso2022jp "},
    {"windows-31j", " shiftjis sjis xsjis csshiftjis ms932 mskanji windows31j "},
    {"windows-949",
     " euckr cseuckr windows949 korean ksc5601 ksc56011987 ksc56011989 csksc56011987 isoir149 "},
    {"UTF-16LE", " utf16 utf16le unicode unicodefeff ucs2 csunicode iso10646ucs2 "},
    {"UTF-16BE", " utf16be unicodefffe "},
});

/// The value of `key` in text such as "text/html; charset=koi8-r" (HTML, section 2.5.3).
std::string parameter(std::string_view text, std::string_view key) {
  const std::string lower = to_lower(text);
  for (std::size_t at = lower.find(key); at != npos; at = lower.find(key, at + 1)) {
    std::string_view rest = trim(std::string_view(lower).substr(at + key.size()));
    if (!rest.starts_with('=')) continue;
    rest = trim(rest.substr(1));
    if (!rest.starts_with('"') && !rest.starts_with('\'')) {
      return std::string(rest.substr(0, rest.find_first_of("; \t\r\n\f")));
    }
    const std::size_t end = rest.find(rest[0], 1);
    return end == npos ? std::string() : std::string(rest.substr(1, end - 1));
  }
  return {};
}

struct MetaCharset {
  void start_tag(const StartTag& tag) {
    is_past_limit = tag.attributes.offset() >= meta_search_bytes;
    if (tag.traits.element != "meta" || is_past_limit) return;
    charset = charset_of_label(tag.attributes["charset"]);
    if (!charset && equal_ignoring_case(tag.attributes["http-equiv"], "content-type"))
      charset = charset_of_content_type(tag.attributes["content"]);
  }
  [[nodiscard]] bool is_done() const { return charset || is_past_limit; }

  std::optional<std::string> charset;
  bool is_past_limit = false;
};

}  // namespace

std::optional<std::string> charset_of_label(std::string_view label) {
  std::string key = to_lower(trim(label));
  std::erase_if(key, [](char c) { return c == '-' || c == '_'; });
  if (key.empty() || contains(key, " ")) return std::nullopt;
  key = ' ' + key + ' ';
  const auto* found = std::ranges::find_if(
      known_charsets, [&](const Charset& each) { return contains(each.labels, key); });
  if (found == known_charsets.end()) return std::nullopt;
  return std::string(found->icu_name);
}

std::string require_charset(std::string_view label) {
  const auto charset = charset_of_label(label);
  if (!charset) throw UsageError("unknown encoding '" + std::string(label) + "'");
  return *charset;
}

bool is_html_type(std::string_view content_type) {
  return starts_ignoring_case(content_type, "text/html") ||
         starts_ignoring_case(content_type, "application/xhtml");
}

std::optional<std::string> charset_of_content_type(std::string_view content_type) {
  return charset_of_label(parameter(content_type, "charset"));
}

std::optional<std::string> charset_of_bom(std::string_view bytes) {
  if (bytes.starts_with(utf8_bom)) return "UTF-8";
  if (bytes.starts_with("\xFF\xFE")) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF")) return "UTF-16BE";
  return std::nullopt;
}

std::optional<std::string> declared_charset(const Outline& outline) {
  const std::string_view html = outline.html().substr(0, meta_search_bytes);
  if (auto charset = charset_of_bom(html)) return charset;
  MetaCharset meta;
  outline.read(meta);
  if (!meta.charset && html.starts_with("<?xml")) {
    meta.charset = charset_of_label(parameter(html.substr(0, html.find('>')), "encoding"));
  }
  // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
  return meta.charset && meta.charset->starts_with("UTF-16") ? "UTF-8" : meta.charset;
}

std::string_view decode(std::string_view bytes, std::string_view label, std::string& buffer,
                        Warnings& warnings) {
  const std::string charset = require_charset(label);
  const bool extends_ascii = charset.starts_with("windows-125") || charset.starts_with("ISO-8859");
  if (charset == "UTF-8" ? !is_utf8(bytes) : !extends_ascii || !is_ascii(bytes)) {
    buffer.clear();
    const Decoded expected = warnings.is_truncated ? Decoded::all_but_last_character : Decoded::all;
    if (append_utf8(buffer, bytes, charset) > expected) warnings.has_bad_bytes = true;
    bytes = buffer;
  }
  return bytes.substr(bytes.starts_with(utf8_bom) ? utf8_bom.size() : 0);
}

std::optional<std::string> in_charset(std::string_view text, const std::string& charset) {
  if (charset == "UTF-8" || is_ascii(text)) return std::string(text);
  UErrorCode code = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(charset.c_str(), &code));
  ucnv_setFromUCallBack(converter.getAlias(), UCNV_FROM_U_CALLBACK_ESCAPE, UCNV_ESCAPE_XML_DEC,
                        nullptr, nullptr, &code);
  if (U_FAILURE(code) != 0) return std::nullopt;
  constexpr std::size_t most_growth = 8;
  std::string bytes(most_growth * (text.size() + 1), '\0');
  const std::int32_t size = icu::UnicodeString::fromUTF8(text).extract(
      bytes.data(), static_cast<std::int32_t>(bytes.size()), converter.getAlias(), code);
  if (U_FAILURE(code) != 0) return std::nullopt;
  bytes.resize(static_cast<std::size_t>(size));
  return bytes;
}

}  // namespace webkind
