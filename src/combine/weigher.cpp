#include "combine/weigher.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/description.h"
#include "nn/kernels.h"

namespace webkind {
namespace {

constexpr std::size_t input_count = PageComponent::cue_count + 3;

}  // namespace

Weigher::Weigher(const Archive& archive)
    : LoadedModel(std::make_shared<const ModelInfo>(read_info(archive))),
      hidden_(archive.tensors, "network.hidden", input_count, any_size),
      local_(archive.tensors, "network.local", hidden_.outputs(), 1),
      global_(archive.tensors, "network.global", 2, 1) {}

Matrix Weigher::inputs_of(std::span<const PageComponent* const> components,
                          std::span<const Vote> votes) {
  const std::vector<float> consensus = mean_scores(votes);
  Matrix inputs(votes.size(), input_count);
  for (std::size_t i = 0; i < votes.size(); ++i) {
    const auto scores = votes[i].scores;
    std::vector<float> row = components[i]->cues;
    row.push_back(std::ranges::max(scores));
    row.push_back(std::inner_product(scores.begin(), scores.end(), consensus.begin(), 0.0F));
    row.push_back(components[i]->features.empty() ? 0 : 1);
    set_row(inputs, i, row);
  }
  return inputs;
}

GlobalWeights Weigher::weigh(std::span<const PageComponent* const> components,
                             std::span<Vote> votes) const {
  Matrix hidden = hidden_.apply(inputs_of(components, votes));
  kernels::tanh(hidden.data(), hidden.rows() * hidden.stride());
  const Matrix logits = local_.apply(hidden);
  std::vector<float> shares(votes.size());
  for (std::size_t i = 0; i < votes.size(); ++i) shares[i] = logits[i][0];
  softmax(shares);
  const auto count = static_cast<float>(votes.size());
  for (std::size_t i = 0; i < votes.size(); ++i) votes[i].weight = count * shares[i];

  const GlobalWeights by_count = weights_by_count(votes);
  Matrix counts(1, 2);
  counts[0][0] = std::log1p(count * by_count.image);
  counts[0][1] = std::log1p(count * by_count.text);
  const float of_images = 1 / (1 + std::exp(-global_.apply(counts)[0][0]));
  return {.image = of_images, .text = 1 - of_images};
}

}  // namespace webkind
