// The module that matches regular expressions. Nothing else links RE2.

#include <re2/set.h>

#include <algorithm>
#include <memory>

#include "base/limits.h"
#include "filter/host_patterns.h"
#include "webkind/error.h"

namespace webkind {
namespace {

HostPatterns compile(const std::vector<std::string>& expressions) {
  RE2::Options options;
  options.set_case_sensitive(false);
  options.set_log_errors(false);
  options.set_max_mem(limits::pattern_bytes);
  const auto set = std::make_shared<RE2::Set>(options, RE2::UNANCHORED);
  HostPatterns patterns;
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place < expressions.size(); ++place)
    (set->Add(expressions[place], nullptr) < 0 ? patterns.refused : places).push_back(place);
  if (!set->Compile()) throw Error("its regular expressions are too many or too large");
  patterns.first_match = [set, places](std::string_view host) -> std::optional<std::size_t> {
    std::vector<int> matches;
    if (!set->Match(host, &matches)) return std::nullopt;
    return places[static_cast<std::size_t>(std::ranges::min(matches))];
  };
  return patterns;
}

}  // namespace
}  // namespace webkind

extern "C" WEBKIND_API const webkind::Re2Module webkind_module{.compile = webkind::compile};
