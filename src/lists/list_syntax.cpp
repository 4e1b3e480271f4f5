#include "lists/list_syntax.h"

#include <algorithm>
#include <utility>

#include "base/strings.h"
#include "formats/tables/line_table.h"
#include "lists/plain_syntax.h"

namespace webkind {

ListLine ListSyntax::read(std::string_view line, std::uint32_t number) {
  ListLine read = read_in_any_syntax(line, number);
  for (ListEntry& entry : read.entries) entry.line = number;
  return read;
}

ListLine ListSyntax::read_in_any_syntax(std::string_view line, std::uint32_t number) {
  const bool is_indented = !line.empty() && is_space(line.front());
  line = trim(line);
  if (holds_nothing(line) || contains("#!;", line.substr(0, 1)) || line.starts_with("// "))
    return {};
  if (auto read = adblock_.read(line, number)) return std::move(*read);
  if (!is_indented && is_normal_host(line)) return plain_line(line);

  line = trim(line.substr(0, std::min({line.find(" #"), line.find("\t#"), line.find(" ;")})));
  if (auto read = dnsmasq_line(line)) return std::move(*read);
  if (auto read = unbound_.read(line, number)) return std::move(*read);
  if (auto read = zone_.read(line, is_indented)) return std::move(*read);
  if (auto read = hosts_line(line)) return std::move(*read);
  if (auto read = pihole_line(line)) return std::move(*read);
  return plain_line(line);
}

}  // namespace webkind
