#include "predict/fasttext_predictor.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/reused.h"
#include "base/strings.h"
#include "features/workspace.h"
#include "nn/layers.h"

namespace webkind {
namespace {

using FastTextLoss = FastTextFile::Loss;

/// fastText reads this sigmoid from a table of 512 steps, which differs from the curve by up to
/// 0.008.
float stepped_sigmoid(float logit) {
  constexpr float end = 8;
  constexpr float steps_per_unit = 32;
  if (logit < -end) return 0;
  if (logit > end) return 1;
  return 1 / (1 + std::exp(end - (std::floor((logit + end) * steps_per_unit) / steps_per_unit)));
}

/// With few labels, a row's logits are far smaller than the row. They round differently, though,
/// and that could put a logit on the next step of the sigmoid.
bool is_worth_folding(const FastTextFile& file) {
  return (file.loss == FastTextLoss::softmax || file.loss == FastTextLoss::hierarchical) &&
         file.output.rows <= lane_block && file.output.rows < file.output.columns;
}

Matrix weights_by_dimension(const FastTextMatrix& output) {
  Matrix weights(output.columns, output.rows);
  std::vector<float> values(output.columns);
  for (std::size_t row = 0; row < output.rows; ++row) {
    output.copy_row(row, values);
    for (std::size_t column = 0; column < values.size(); ++column)
      weights[column][row] = values[column];
  }
  return weights;
}

/// Builds Huffman's tree over labels that are sorted from the commonest. Of a label and a node that
/// are as common, fastText takes the node first.
std::vector<std::array<std::size_t, 2>> huffman_children(std::vector<std::uint64_t> counts) {
  std::vector<std::array<std::size_t, 2>> children(counts.size() - 1);
  std::size_t labels_left = counts.size();
  std::size_t next_node = counts.size();
  for (auto& pair : children) {
    for (std::size_t& child : pair) {
      const bool takes_label = labels_left > 0 && (next_node == counts.size() ||
                                                   counts[labels_left - 1] < counts[next_node]);
      child = takes_label ? --labels_left : next_node++;
    }
    counts.push_back(counts[pair[0]] + counts[pair[1]]);
  }
  return children;
}

std::string fasttext_card(const std::string& name, const FastTextFile& file) {
  constexpr std::array losses{"hierarchical softmax", "negative sampling", "softmax",
                              "one-against-all"};
  return fmt::format(
      "# {}\n\nA fastText classifier with {}: {} labels, {} words and {} dimensions.\n"
      "Its scores are fastText's own, and are not calibrated.\n",
      name, losses.at(static_cast<std::size_t>(file.loss) - 1), file.labels.size(), file.words,
      file.input.columns);
}

/// Gives a page's main text, and else the passages, which are joined in `buffer` if need be.
std::string_view running_text_of(const TextDocument& document, std::string& buffer) {
  if (document.main_text) return *document.main_text;
  if (document.passages.size() == 1) return document.passages.front().text;
  buffer.clear();
  for (const Passage& passage : document.passages) buffer.append(passage.text) += ' ';
  return buffer;
}

}  // namespace

std::shared_ptr<const FastTextPredictor> FastTextPredictor::of(std::string name,
                                                               std::string_view bytes,
                                                               std::shared_ptr<const void> owner) {
  const FastTextFile file = FastTextFile::parse(bytes);
  auto model = std::make_shared<ModelInfo>(
      ModelInfo{.name = std::move(name),
                .kind = Kind::text,
                .architecture = std::string(fasttext_architecture),
                .labels = file.labels,
                .sure_threshold = 0.9F,
                .is_multi_label = file.loss == FastTextLoss::one_against_all,
                .checksum = fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()))});
  model->card = fasttext_card(model->name, file);
  if (model->is_multi_label) model->label_thresholds.assign(file.labels.size(), 0.5F);
  return std::make_shared<const FastTextPredictor>(std::move(model), file, std::move(owner));
}

FastTextPredictor::FastTextPredictor(std::shared_ptr<const ModelInfo> model,
                                     const FastTextFile& file, std::shared_ptr<const void> owner)
    : Predictor(std::move(model), {.is_exclusive = file.loss != FastTextLoss::one_against_all}),
      loss_(file.loss),
      dictionary_(file),
      weights_(weights_by_dimension(file.output)),
      is_folded_(is_worth_folding(file)),
      vectors_(is_folded_ ? FastTextVectors(file.input, weights_)
                          : FastTextVectors(file.input, std::move(owner))) {
  if (loss_ == FastTextLoss::hierarchical) children_ = huffman_children(file.label_counts);
}

void FastTextPredictor::answer(DocumentBatch& documents, std::span<Answer> answers) const {
  std::string buffer;
  for (std::size_t i = 0; i < documents.size(); ++i) {
    const auto* document = dynamic_cast<const TextDocument*>(documents[i]);
    if (document != nullptr && !answers[i].is_given())
      answers[i] = answer_of(running_text_of(*document, buffer));
  }
}

Answer FastTextPredictor::answer_of(std::string_view text) const {
  if (trim(text).empty()) return {};
  const Reused<std::vector<float>> mean;
  mean->resize(vectors_.width());
  const std::size_t rows = dictionary_.add_rows(text, vectors_, *mean);
  if (rows == 0) return {};
  const auto share = static_cast<float>(1 / static_cast<double>(rows));
  for (float& value : *mean) value *= share;
  Scores scores = Workspace::of_thread().scores.take();
  if (is_folded_) {
    scores = *mean;
  } else {
    // Each logit is added up in fastText's order, so that it rounds alike.
    scores.assign(weights_.width(), 0);
    for (std::size_t dimension = 0; dimension < mean->size(); ++dimension) {
      const float value = (*mean)[dimension];
      const float* weights = weights_.data(dimension);
      for (std::size_t label = 0; label < scores.size(); ++label)
        scores[label] += weights[label] * value;
    }
  }
  normalise(scores);
  // Every text has the row for the end of its line, so with one row it has no word that is known.
  return {.scores = std::move(scores), .is_novel = rows == 1};
}

void FastTextPredictor::normalise(Scores& logits) const {
  if (loss_ == FastTextLoss::softmax) {
    softmax(logits);
  } else if (loss_ == FastTextLoss::hierarchical) {
    descend_hierarchy(logits);
  } else {
    std::ranges::transform(logits, logits.begin(), stepped_sigmoid);
  }
}

void FastTextPredictor::descend_hierarchy(Scores& logits) const {
  const Reused<std::vector<float>> reached;
  reached->assign(logits.size() + children_.size(), 1);
  for (std::size_t node = children_.size(); node-- > 0;) {
    const float of_node = (*reached)[logits.size() + node];
    const float goes_right = 1 / (1 + std::exp(-logits[node]));
    (*reached)[children_[node][0]] = of_node * (1 - goes_right);
    (*reached)[children_[node][1]] = of_node * goes_right;
  }
  std::copy_n(reached->begin(), logits.size(), logits.begin());
}

}  // namespace webkind
