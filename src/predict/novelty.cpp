#include "predict/novelty.h"

#include "nn/vectors.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace webkind {
namespace {

/// Texts are compared with those that have about as many words, by powers of two.
constexpr std::size_t length_classes = 10;
constexpr std::size_t enough_texts = 20;
/// This share of the training texts would count as novel themselves.
constexpr double novel_share = 0.04;

std::size_t length_class_of(std::size_t words) {
  return std::min<std::size_t>(std::bit_width(words), length_classes - 1);
}

/// A length with too few texts of its own borrows those of the nearest lengths.
float least_cosine(const std::vector<std::vector<float>>& by_length, std::size_t length) {
  std::vector<float> cosines = by_length[length];
  for (std::size_t step = 1; step < length_classes && cosines.size() < enough_texts; ++step) {
    for (const std::size_t other : {length - step, length + step}) {
      if (other < length_classes)
        cosines.insert(cosines.end(), by_length[other].begin(), by_length[other].end());
    }
  }
  std::ranges::sort(cosines);
  return cosines[static_cast<std::size_t>(novel_share * static_cast<double>(cosines.size()))];
}

}  // namespace

std::optional<Novelty> Novelty::read(const Tensors& tensors, std::size_t classes) {
  if (!tensors.contains("novelty.means")) return std::nullopt;
  Novelty novelty;
  novelty.means_ = require<float>(tensors, "novelty.means", {classes, any_size});
  novelty.least_cosines_ = require<float>(tensors, "novelty.least_cosines", {length_classes});
  return novelty;
}

void Novelty::store(const Matrix& embeddings, std::span<const Text> texts, std::size_t classes,
                    Tensors& tensors) {
  const std::size_t width = embeddings.width();
  std::vector<float> sums(classes * width);
  const auto sum_of = [&](std::size_t label) {
    return std::span(sums).subspan(label * width, width);
  };
  for (std::size_t i = 0; i < texts.size(); ++i) {
    const auto sum = sum_of(texts[i].label);
    std::ranges::transform(sum, embeddings[i], sum.begin(), std::plus());
  }
  // Each text is held against the mean of the others, as a new one will be.
  std::vector<std::vector<float>> by_length(length_classes);
  std::vector<float> others(width);
  for (std::size_t i = 0; i < texts.size(); ++i) {
    std::ranges::transform(sum_of(texts[i].label), embeddings[i], others.begin(), std::minus());
    by_length[length_class_of(texts[i].words)].push_back(dot(others, embeddings[i]) /
                                                         std::sqrt(dot(others, others) + 1e-12F));
  }
  std::vector<float> least_cosines(length_classes);
  for (std::size_t length = 0; length < length_classes; ++length)
    least_cosines[length] = least_cosine(by_length, length);
  for (std::size_t label = 0; label < classes; ++label) {
    const float length = std::sqrt(dot(sum_of(label), sum_of(label)) + 1e-12F);
    for (float& value : sum_of(label)) value /= length;
  }
  tensors["novelty.means"] = Tensor::of(std::move(sums), {classes, width});
  tensors["novelty.least_cosines"] = Tensor::of(std::move(least_cosines));
}

bool Novelty::is_novel(std::span<const float> embedding, Text text) const {
  const std::size_t width = means_.shape[1];
  return dot(embedding, means_.values<float>().subspan(text.label * width, width)) <
         least_cosines_.values<float>()[length_class_of(text.words)];
}

}  // namespace webkind
