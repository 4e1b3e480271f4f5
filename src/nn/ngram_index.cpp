#include "nn/ngram_index.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "webkind/error.h"

namespace webkind {

NgramIndex::NgramIndex(Tensor buckets)
    : buckets_(std::move(buckets)),
      bucket_count_(static_cast<std::uint32_t>(buckets_.bytes.size() / sizeof(std::uint64_t))) {
  if (bucket_count_ == 0 || std::size_t{size()} * sizeof(std::uint16_t) != buckets_.bytes.size())
    throw Error("its index of n-grams is malformed");
}

NgramIndex NgramIndex::of(std::span<const Ngram> ngrams, std::size_t slots) {
  const std::size_t buckets = slots / slots_of_bucket;
  std::vector<std::uint16_t> fingerprints(buckets * slots_of_bucket);
  for (const Ngram ngram : ngrams) {
    const std::uint64_t hash = hash_of(ngram);
    const std::size_t first =
        std::size_t{bucket_of(static_cast<std::uint32_t>(hash >> 32U), buckets)} * slots_of_bucket;
    const std::span bucket = std::span(fingerprints).subspan(first, slots_of_bucket);
    const auto own = static_cast<std::uint16_t>(fingerprint_of(hash));
    const auto slot =
        std::ranges::find_if(bucket, [&](std::uint16_t each) { return each == 0 || each == own; });
    if (slot != bucket.end()) *slot = own;
  }
  return NgramIndex(Tensor::of_text({reinterpret_cast<const char*>(fingerprints.data()),
                                     fingerprints.size() * sizeof(std::uint16_t)}));
}

}  // namespace webkind
