#include "model/multilingual.h"

#include <map>
#include <mutex>

#include "model/model_file.h"

namespace webkind {

Multilingual::Multilingual(const Tensors& all)
    : tensors(all.lower_bound("glossary."), all.lower_bound("glossary/")),
      glossary(tensors),
      languages(tensors) {}

std::shared_ptr<const Multilingual> Multilingual::shipped() {
  return of(shipped_table(shipped_glossary_name).tensors);
}

std::shared_ptr<const Multilingual> Multilingual::of(const Tensors& all) {
  static std::mutex mutex;
  static std::map<const char*, std::weak_ptr<const Multilingual>> by_place;
  const std::scoped_lock lock(mutex);
  std::erase_if(by_place, [](const auto& placed) { return placed.second.expired(); });
  auto& known = by_place[require<std::uint8_t>(all, "glossary.contents", {any_size}).bytes.data()];
  auto shared = known.lock();
  if (!shared) known = shared = std::make_shared<const Multilingual>(all);
  return shared;
}

}  // namespace webkind
