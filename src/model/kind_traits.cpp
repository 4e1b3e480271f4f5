#include "model/kind_traits.h"

#include <algorithm>
#include <array>

namespace webkind {
namespace {

constexpr auto kind_table = std::to_array<KindTraits>({
    {.kind = Kind::url,
     .name = "url",
     .is_address = true,
     .takes_label_names = true,
     .decides_evaluation = true,
     .max_words = 30},
    {.kind = Kind::text, .name = "text", .is_prose = true, .takes_label_names = true},
    {.kind = Kind::page, .name = "page", .is_prose = true, .takes_label_names = true},
    {.kind = Kind::form,
     .name = "form",
     .is_form = true,
     .takes_label_names = true,
     .decides_evaluation = true},
    {.kind = Kind::image, .name = "image", .has_pixels = true},
    {.kind = Kind::field,
     .name = "field",
     .first_format_version = 3,
     .takes_network = false,
     .decides_evaluation = true},
});

}  // namespace

std::span<const KindTraits> all_kind_traits() { return kind_table; }

const KindTraits& traits_of(Kind kind) {
  return *std::ranges::find(kind_table, kind, &KindTraits::kind);
}

}  // namespace webkind
