#include "base/option_names.h"

#include <atomic>

#include "webkind/error.h"

namespace webkind {
namespace {

std::atomic<std::string (*)(std::string_view)> speller = nullptr;

}  // namespace

void spell_options_with(std::string (*spell)(std::string_view field)) { speller = spell; }

std::string with_options(std::string_view message) {
  const auto spell = speller.load();
  std::string spelled;
  while (spell != nullptr) {
    const std::size_t open = message.find('`');
    const std::size_t close = message.find('`', open + 1);
    if (close == std::string_view::npos) break;
    spelled.append(message.substr(0, open)) += spell(message.substr(open + 1, close - open - 1));
    message.remove_prefix(close + 1);
  }
  return spelled.append(message);
}

}  // namespace webkind
