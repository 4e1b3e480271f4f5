#include "web/html/tag.h"

#include "base/strings.h"
#include "web/html/character_references.h"

namespace webkind {

std::optional<std::string_view> Attributes::search(std::string_view name) const {
  for (const RawAttribute& attribute : raw_) {
    if (attribute.name.size() != name.size()) continue;
    if (attribute.name == name || equal_ignoring_case(attribute.name, name))
      return resolved(attribute.value, true, *arena_);
  }
  return std::nullopt;
}

}  // namespace webkind
