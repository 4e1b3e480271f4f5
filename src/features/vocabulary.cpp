#include "features/vocabulary.h"

#include "features/feature_list.h"
#include "model/shared_by_address.h"
#include "text/kernels.h"

namespace webkind {

Vocabulary::Vocabulary(std::string_view lines) : Vocabulary(lines, starts_of_lines(lines)) {}

Vocabulary::Vocabulary(std::string_view lines, const std::vector<std::uint32_t>& starts)
    : index_(starts.size() - 1,
             [&](std::size_t row) {
               return word_key(lines, starts[row], starts[row + 1] - starts[row] - 1);
             }),
      features_(starts.size() - 1) {
  for (std::size_t row = 0; row < size(); ++row) {
    const std::string_view word(&lines[starts[row]], starts[row + 1] - starts[row] - 1);
    features_[row] = hash_of(Feature::word).add(word).value();
  }
}

[[gnu::noinline]] void Vocabulary::find_rows(std::span<const WordKey> keys,
                                             WeightedRow* rows) const {
  const auto unknown = static_cast<std::uint32_t>(size());
  const std::uint32_t* features = features_.data();
  for (const WordKey key : keys) {
    const std::uint32_t row = std::min(index_.number_of(key), unknown);
    __builtin_prefetch(features + row);
    *rows++ = {row};
  }
}

std::shared_ptr<const Vocabulary> Vocabulary::of(const Tensors& tensors) {
  struct WithTensor {
    Tensor lines;
    Vocabulary vocabulary{lines.bytes};
  };
  static SharedByAddress<WithTensor> all;
  const Tensor lines = require<std::uint8_t>(tensors, "vocabulary", {any_size});
  const auto shared = all.of(lines, [&] { return std::make_shared<const WithTensor>(lines); });
  return {shared, &shared->vocabulary};
}

}  // namespace webkind
