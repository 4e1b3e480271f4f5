#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "web/content/page.h"
#include "web/html/tag.h"

namespace webkind {

/// Finds the regions of one page's elements, and remembers what its classes mean.
class RegionFinder {
 public:
  /// The region that an element opens inside `outer`, by its name, role, class, id and visibility.
  Region region_of(const StartTag& tag, Region outer);

 private:
  Region region_named(const Attributes& attributes, Region outer);

  /// By class number, within content and within boilerplate. They are 0 until they are known.
  std::array<std::array<std::uint8_t, ClassNumber::count>, 2> meanings_{};
};

/// Says whether `text` reads like a cookie banner, for those that their markup does not give away.
bool is_cookie_notice(std::string_view text);

}  // namespace webkind
