#include "nn/ngram_network.h"

#include <algorithm>
#include <utility>

#include "nn/kernels.h"

namespace webkind {

void NgramTexts::clear() {
  ngrams_.clear();
  bounds_.resize(1);
}

void NgramTexts::add(std::string_view text, std::size_t boundary) {
  padded_.assign(text).append(sizeof(Ngram), '\0');
  const std::size_t starts = text.size() - std::min(text.size(), shortest_indexed_ngram - 1);
  std::size_t begin = 0;
  for (const std::size_t end : {std::min(boundary, starts), starts}) {
    const std::size_t count = std::min(end - begin, most_of_part);
    std::size_t size = ngrams_.size();
    ngrams_.resize(size + count);
    for (const char& first : std::string_view(padded_).substr(begin, count)) {
      ngrams_[size] = ngram_at(&first);
      size += static_cast<std::size_t>(first != ' ');
    }
    ngrams_.resize(size);
    bounds_.push_back(size);
    begin = end;
  }
}

NgramNetwork::NgramNetwork(const Tensors& tensors, std::size_t classes)
    : index_(require<std::uint8_t>(tensors, "ngrams.index", {any_size})),
      rows_(require<std::int8_t>(tensors, "ngrams.rows", {index_.size() + std::size_t{1}, width})),
      steps_(require<float>(tensors, "ngrams.steps", {width})),
      hidden_(tensors, "network.hidden", pooled_width, any_size),
      output_(tensors, "network.output", hidden_.outputs(), classes) {}

void NgramNetwork::store(const NgramIndex& index, const Matrix& rows, Tensors& tensors) {
  // A column's few largest values are clipped, so that the rest keep their precision.
  constexpr std::size_t clipped = 8;
  std::vector<float> steps(width);
  std::vector<std::int8_t> rounded((rows.rows() + 1) * width);
  std::vector<float> sizes(rows.rows());
  for (std::size_t column = 0; column < width; ++column) {
    for (std::size_t row = 0; row < rows.rows(); ++row) sizes[row] = std::abs(rows[row][column]);
    const auto bound =
        sizes.begin() + static_cast<std::ptrdiff_t>(std::min(clipped, sizes.size() - 1));
    std::ranges::nth_element(sizes, bound, std::greater());
    steps[column] = std::max(*bound, 1e-6F) / INT8_MAX;
    for (std::size_t row = 0; row < rows.rows(); ++row) {
      rounded[(row * width) + column] = static_cast<std::int8_t>(
          std::clamp<long>(std::lrint(rows[row][column] / steps[column]), -INT8_MAX, INT8_MAX));
    }
  }
  tensors["ngrams.index"] = index.tensor();
  tensors["ngrams.rows"] = Tensor::of(std::move(rounded), {rows.rows() + 1, width});
  tensors["ngrams.steps"] = Tensor::of(std::move(steps));
}

void NgramNetwork::look_up(const NgramTexts& texts, std::size_t text, Rows& found) const {
  const std::int8_t* table = rows_.values<std::int8_t>().data();
  std::size_t count = 0;
  for (std::size_t part = 0; part < 2; ++part) {
    const std::span ngrams = texts.part(text, part);
    found.counts[part] = ngrams.size();
    for (const Ngram bytes : ngrams) {
      const std::int8_t* row = table + (width * index_.find_longest(bytes));
      __builtin_prefetch(row);
      found.rows[count++] = row;
    }
  }
}

void NgramNetwork::pool(const Rows& found, float scale, std::span<float> pooled) const {
  static_assert(width == kernels::pooled_bytes);
  const float* steps = steps_.values<float>().data();
  std::array<std::int16_t, width> largest{};
  std::size_t first = 0;
  for (std::size_t part = 0; part < 2; ++part) {
    std::array<std::int16_t, width> sums{};
    kernels::pool_bytes(std::span(found.rows).subspan(first, found.counts[part]), sums.data(),
                        largest.data());
    first += found.counts[part];
    for (std::size_t column = 0; column < width; ++column)
      pooled[(part * width) + column] = scale * steps[column] * static_cast<float>(sums[column]);
  }
  for (std::size_t column = 0; column < width; ++column)
    pooled[(2 * width) + column] = steps[column] * static_cast<float>(largest[column]);
}

const Matrix& NgramNetwork::logits(const NgramTexts& texts) const {
  thread_local Matrix pooled;
  thread_local Matrix hidden;
  thread_local Matrix logits;
  const std::size_t count = texts.size();
  pooled.reset(count, pooled_width);
  hidden.reset(count, hidden_.outputs());
  logits.reset(count, output_.outputs());
  // A text is pooled after the next one's look-ups, which hide the latency of its rows.
  std::array<Rows, 2> found;
  for (std::size_t text = 0; text <= count; ++text) {
    if (text < count) look_up(texts, text, found[text % 2]);
    if (text > 0) pool(found[(text - 1) % 2], texts.scale(text - 1), pooled[text - 1]);
  }
  hidden_.apply(pooled, count, hidden);
  kernels::relu(hidden.data(), count * hidden.stride());
  output_.apply(hidden, count, logits);
  return logits;
}

}  // namespace webkind
