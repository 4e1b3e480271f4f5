#include "model/multilingual.h"

#include "model/catalogue.h"
#include "model/shared_by_address.h"

namespace webkind {

Multilingual::Multilingual(const Tensors& all)
    : tensors(all.lower_bound("glossary."), all.lower_bound("glossary/")),
      glossary(tensors),
      languages(tensors) {}

std::shared_ptr<const Multilingual> Multilingual::shipped() {
  return of(shipped_table(shipped_glossary_name).tensors);
}

std::shared_ptr<const Multilingual> Multilingual::of(const Tensors& all) {
  static SharedByAddress<Multilingual> tables;
  return tables.of(require<std::uint8_t>(all, "glossary.contents", {any_size}),
                   [&] { return std::make_shared<const Multilingual>(all); });
}

}  // namespace webkind
