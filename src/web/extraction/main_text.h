#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "base/reused.h"
#include "web/content/page.h"
#include "web/extraction/layout.h"
#include "web/extraction/rendering.h"
#include "web/html/html.h"

namespace webkind {

/// What a page is there to say, without menus, banners, footers and the openings of other pages.
class MainText {
 public:
  /// Markdown can be rendered only until the page's outline is read again.
  explicit MainText(const Html& html);
  /// Takes the content of a page that was read from its JSON-LD or the like.
  explicit MainText(const Page& page);

  [[nodiscard]] std::string render(TextFormat format) const;
  /// Says whether it has this many characters outside links.
  [[nodiscard]] bool has_prose(std::size_t characters) const;

 private:
  Reused<extraction::Layout> layout_;
  std::vector<bool> is_kept_;
};

inline std::string main_text_of(const Html& html, TextFormat format = TextFormat::plain) {
  return MainText(html).render(format);
}

}  // namespace webkind
