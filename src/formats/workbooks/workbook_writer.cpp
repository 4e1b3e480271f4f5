#include "formats/workbooks/workbook_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/files.h"
#include "base/strings.h"
#include "base/utf8.h"
#include "formats/streams/zip_archive.h"
#include "webkind/error.h"

namespace webkind {
namespace {

// Excel's limits. Excel keeps 15 digits of a number, and would round a longer id.
constexpr std::size_t most_rows = 1048576;
constexpr std::size_t cell_code_units = 32767;
constexpr std::ptrdiff_t exact_digits = 15;

constexpr std::string_view schemas = "http://schemas.openxmlformats.org";

std::string_view within_cell_limit(std::string_view text) {
  std::size_t units = 0;
  for (std::size_t position = 0; position < text.size();) {
    const std::size_t start = position;
    units += take_character(text, position) > 0xFFFF ? 2 : 1;
    if (units > cell_code_units) return text.substr(0, start);
  }
  return text;
}

/// XML cannot hold most control characters, so a workbook writes them as in "_x0001_".
void append_text(std::string& out, std::string_view text) {
  for (std::size_t position = 0; position < text.size();) {
    const std::size_t start = position;
    const std::int32_t character = take_character(text, position);
    const bool looks_escaped =
        text.substr(start).starts_with("_x") && start + 6 < text.size() && text[start + 6] == '_';
    if (is_among(character, std::string_view("<>&\t\n\r"))) {
      out += fmt::format("&#{};", character);
    } else if (character < ' ' || character == 0xFFFE || character == 0xFFFF || looks_escaped) {
      out += fmt::format("_x{:04X}_", character);
    } else {
      out.append(text, start, position - start);
    }
  }
}

bool is_exact_number(const Cell& cell) {
  return cell.is_json && cell.text.find_first_not_of("0123456789+-.eE") == std::string::npos &&
         (contains(cell.text, ".") || std::ranges::count_if(cell.text, is_digit) <= exact_digits);
}

std::string relationships(std::initializer_list<std::array<const char*, 2>> types_and_targets) {
  std::string xml =
      fmt::format(R"(<Relationships xmlns="{}/package/2006/relationships">)", schemas);
  for (const auto& [type, target] : types_and_targets) {
    xml += fmt::format(
        R"(<Relationship Id="{1}" Type="{0}/officeDocument/2006/relationships/{1}" Target="{2}"/>)",
        schemas, type, target);
  }
  return xml + "</Relationships>";
}

std::vector<ZipPart> parts_around_the_sheet() {
  const std::string main = fmt::format(R"(xmlns="{}/spreadsheetml/2006/main")", schemas);
  return {
      {"[Content_Types].xml",
       fmt::format(
           R"(<Types xmlns="{0}/package/2006/content-types">)"
           R"(<Default Extension="rels" ContentType="{1}-package.relationships+xml"/>)"
           R"(<Default Extension="xml" ContentType="application/xml"/>)"
           R"(<Override PartName="/xl/workbook.xml" ContentType="{1}{2}.sheet.main+xml"/>)"
           R"(<Override PartName="/xl/styles.xml" ContentType="{1}{2}.styles+xml"/>)"
           R"(<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{1}{2}.worksheet+xml"/>)"
           "</Types>",
           schemas, "application/vnd.openxmlformats", "-officedocument.spreadsheetml")},
      {"_rels/.rels", relationships({{"officeDocument", "xl/workbook.xml"}})},
      {"xl/_rels/workbook.xml.rels",
       relationships({{"worksheet", "worksheets/sheet1.xml"}, {"styles", "styles.xml"}})},
      {"xl/workbook.xml",
       fmt::format(R"(<workbook {} xmlns:r="{}/officeDocument/2006/relationships"><sheets>)"
                   R"(<sheet name="webkind" sheetId="1" r:id="worksheet"/></sheets></workbook>)",
                   main, schemas)},
      // The styles are those of a value, of a text and of the header.
      {"xl/styles.xml",
       fmt::format(
           R"(<styleSheet {}><fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>)"
           R"(<font><b/><sz val="11"/><name val="Calibri"/></font></fonts><fills count="2">)"
           R"(<fill><patternFill patternType="none"/></fill>)"
           R"(<fill><patternFill patternType="gray125"/></fill></fills>)"
           R"(<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>)"
           R"(<cellXfs count="3"><xf/><xf numFmtId="49" applyNumberFormat="1"/>)"
           R"(<xf numFmtId="49" fontId="1" applyFont="1"/></cellXfs><cellStyles count="1">)"
           R"(<cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>)",
           main)}};
}

}  // namespace

void append_sheet_row(std::string& out, std::span<const Cell> cells, bool is_header) {
  out += "<row>";
  for (const Cell& cell : cells) {
    if (cell.text.empty()) {
      out += "<c/>";
    } else if (cell.is_json && (cell.text == "true" || cell.text == "false")) {
      out += fmt::format(R"(<c t="b"><v>{:d}</v></c>)", cell.text == "true");
    } else if (is_exact_number(cell)) {
      out += fmt::format("<c><v>{}</v></c>", cell.text);
    } else {
      out +=
          fmt::format(R"(<c t="inlineStr" s="{}"><is><t xml:space="preserve">)", is_header ? 2 : 1);
      append_text(out, within_cell_limit(to_utf8(cell.text)));
      out += "</t></is></c>";
    }
  }
  out += "</row>\n";
}

WorkbookWriter::WorkbookWriter() {
  sheet_.append(fmt::format(
      R"(<worksheet xmlns="{}/spreadsheetml/2006/main"><sheetViews><sheetView workbookViewId="0">)"
      R"(<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView>)"
      R"(</sheetViews><sheetFormatPr defaultColWidth="22" defaultRowHeight="15"/><sheetData>)",
      schemas));
}

void WorkbookWriter::add(std::string_view rows) {
  rows_ += static_cast<std::size_t>(std::ranges::count(rows, '\n'));
  if (rows_ > most_rows) throw Error("a sheet holds 1,048,576 rows at most; write CSV instead");
  sheet_.append(rows);
}

void WorkbookWriter::pack(const std::filesystem::path& path) const {
  sheet_.append("</sheetData></worksheet>");
  std::vector<ZipPart> parts = parts_around_the_sheet();
  parts.push_back({.name = "xl/worksheets/sheet1.xml", .file = sheet_.path()});
  load_module<ZipModule>()->write(path, parts);
}

}  // namespace webkind
