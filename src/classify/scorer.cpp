#include "classify/scorer.h"

#include <algorithm>

#include "model/word_tables.h"
#include "nn/layers.h"

namespace webkind {

Scorer::Scorer(const Archive& archive, const Description& description)
    : info_(std::make_shared<const ModelInfo>(description.info)),
      preprocessing_(description.preprocessing),
      reader_(info_->kind, preprocessing_, WordTables::read(archive.tensors, preprocessing_)),
      label_shares_(require<float>(archive.tensors, "label_shares", {info_->labels.size()})) {
  const std::size_t classes = info_->labels.size();
  if (preprocessing_.hash_bits > 0) {
    linear_.emplace(archive.tensors, std::size_t{1} << preprocessing_.hash_bits, classes);
  }
  if (description.network != NetworkType::none) {
    if (info_->kind != Kind::image) vocabulary_ = read_vocabulary(archive.tensors);
    network_ = load_network(description.network, archive.tensors, reader_.table_rows(vocabulary_),
                            classes);
  }
  const auto mix = require<float>(archive.tensors, "mix", {2}).values<float>();
  mix_ = {mix[0], mix[1]};
}

void Scorer::store_calibration(Mix mix, std::vector<float> label_shares, Tensors& tensors) {
  tensors["mix"] = Tensor::of(std::vector{mix.linear, mix.network});
  tensors["label_shares"] = Tensor::of(std::move(label_shares));
}

bool Scorer::knows(const Input& input) const {
  // Any host has a suffix and a shape, which is little, but not nothing.
  return info_->kind == Kind::url || (network_ && input.familiarity > 0) ||
         (linear_ && linear_->knows(input));
}

std::vector<Scores> Scorer::score(std::span<const Evidence> items) const {
  std::vector<Reading> readings;
  readings.reserve(items.size());
  for (const Evidence& item : items) readings.push_back(read(item));
  return score(readings);
}

std::vector<float> Scorer::attention(const Reading& reading) const {
  return network_ ? network_->attention(reader_.encode(reading, vocabulary_))
                  : std::vector<float>();
}

std::vector<Scores> Scorer::score(std::span<const Reading> readings) const {
  std::vector<Input> inputs;
  std::vector<std::size_t> places;
  inputs.reserve(readings.size());
  for (std::size_t i = 0; i < readings.size(); ++i) {
    if (readings[i].is_empty()) continue;
    Input input = reader_.encode(readings[i], vocabulary_);
    if (!knows(input)) continue;
    inputs.push_back(std::move(input));
    places.push_back(i);
  }
  const std::size_t classes = info_->labels.size();
  const Matrix linear = linear_ ? linear_->logits(inputs) : Matrix(inputs.size(), classes);
  const Matrix network = network_ ? network_->logits(inputs) : Matrix(inputs.size(), classes);

  std::vector<Scores> scores(readings.size());
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    Scores& mixed = scores[places[i]];
    mixed.resize(classes);
    const float network_weight = mix_.network * inputs[i].familiarity;
    for (std::size_t label = 0; label < classes; ++label) {
      mixed[label] = (mix_.linear * linear[i][label]) + (network_weight * network[i][label]);
    }
    softmax(mixed);
  }
  return scores;
}

Prediction Scorer::predict(Scores scores) const {
  const auto best = static_cast<std::size_t>(std::ranges::max_element(scores) - scores.begin());
  const float score = scores[best];
  return {.model = info_,
          .label = info_->labels[best],
          .score = score,
          .sure = score >= info_->sure_threshold,
          .scores = std::move(scores)};
}

}  // namespace webkind
