#include "web/content/image_tags.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include "base/strings.h"

namespace webkind {
namespace {

using Words = std::initializer_list<std::string_view>;

constexpr std::size_t least_side = 48;
constexpr std::size_t thinnest_shape = 6;
constexpr std::size_t wanted_width = 224;

/// Gives a length in pixels, or nothing for a share of the window.
std::optional<std::size_t> length_of(std::string_view text) {
  std::size_t length = 0;
  const auto [end, code] = std::from_chars(text.begin(), text.end(), length);
  if (code != std::errc() || !is_among(std::string_view(end, text.end()), Words{"", "px", "w"}))
    return std::nullopt;
  return length;
}

/// An address may hold commas, so only white space ends it (HTML, "parse a srcset attribute").
std::string_view best_of_srcset(std::string_view set) {
  std::string_view best;
  std::size_t best_width = 0;
  while (true) {
    set.remove_prefix(std::min(set.find_first_not_of(", \t\r\n"), set.size()));
    if (set.empty()) return best;
    std::string_view address = set.substr(0, set.find_first_of(" \t\r\n"));
    set.remove_prefix(address.size());
    const std::string_view size = address.ends_with(',') ? "" : set.substr(0, set.find(','));
    set.remove_prefix(size.size());
    address = address.substr(0, address.find_last_not_of(',') + 1);
    const std::size_t width = length_of(trim(size)).value_or(wanted_width);
    if (best_width < wanted_width ? width > best_width
                                  : width >= wanted_width && width < best_width) {
      best = address;
      best_width = width;
    }
  }
}

}  // namespace

std::string_view lazy_address(const Attributes& attributes) {
  for (const std::string_view name : {"data-src", "data-lazy-src", "data-original", "data-lazy"}) {
    if (const auto address = trim(attributes[name]); !address.empty()) return address;
  }
  return best_of_srcset(attributes["data-srcset"]);
}

std::string_view image_address(const Attributes& attributes) {
  if (const auto lazy = lazy_address(attributes); !lazy.empty()) return lazy;
  const std::string_view plain = trim(attributes["src"]);
  if (!plain.empty() && !plain.starts_with("data:")) return plain;
  const std::string_view of_set = best_of_srcset(attributes["srcset"]);
  return of_set.empty() ? plain : of_set;
}

bool is_icon_size(std::size_t width, std::size_t height) {
  const auto [shorter, longer] = std::minmax(width, height);
  return shorter < least_side || longer / thinnest_shape > shorter;
}

bool is_icon(const Attributes& attributes, std::string_view address) {
  const auto width = length_of(trim(attributes["width"]));
  const auto height = length_of(trim(attributes["height"]));
  if ((width || height) &&
      is_icon_size(width.value_or(height.value_or(0)), height.value_or(width.value_or(0))))
    return true;
  if (address.starts_with("data:")) return address.starts_with("data:image/svg");
  address = address.substr(0, address.find('?'));
  const std::string_view name = address.substr(address.rfind('/') + 1);
  const auto is_one_of = [](std::string_view word, Words words) {
    return std::ranges::any_of(words, [&](auto each) { return equal_ignoring_case(word, each); });
  };
  return is_one_of(name.substr(std::min(name.rfind('.'), name.size())), {".ico", ".svg"}) ||
         is_one_of(name.substr(0, name.find_first_of("._-")),
                   {"favicon", "icon", "sprite", "spacer", "pixel", "1x1"});
}

}  // namespace webkind
