#include "text/small_word_set.h"

#include "base/strings.h"

namespace webkind {

SmallWordSet::SmallWordSet(std::string_view words) {
  std::size_t count = 0;
  for (const std::string_view word : split(words, " ")) keys_.at(++count) = word_key(word);
  while (!fill_slots(count)) multiplier_ *= 0x9E3779B97F4A7C15;
}

bool SmallWordSet::fill_slots(std::size_t count) {
  numbers_.fill(0);
  for (std::size_t number = 1; number <= count; ++number) {
    std::uint8_t& slot = numbers_[slot_of(keys_[number])];
    if (slot != 0 && keys_[slot] != keys_[number]) return false;
    slot = static_cast<std::uint8_t>(number);
  }
  return true;
}

}  // namespace webkind
