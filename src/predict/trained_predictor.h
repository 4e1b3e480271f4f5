#pragma once

#include <cmath>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "features/workspace.h"
#include "model/description.h"
#include "nn/linear_part.h"
#include "nn/network.h"
#include "predict/caution.h"
#include "predict/novelty.h"
#include "predict/own_labels.h"
#include "predict/predictor.h"

namespace webkind {

/// The weights of the two parts' logits. Their size is the calibration.
struct Mix {
  float linear = 0;
  float network = 0;
};

/// A classifier from `train`: a linear part, a network, or a mix of the two.
class TrainedPredictor final : public Predictor {
 public:
  /// Throws Error, with the cause alone, where the archive is no whole classifier.
  explicit TrainedPredictor(const Archive& archive)
      : TrainedPredictor(archive, Description::read(archive)) {}
  TrainedPredictor(const Archive& archive, const Description& description);

  static void store_calibration(Mix mix, std::vector<float> label_shares, Tensors& tensors);

  void answer(DocumentBatch& documents, std::span<Answer> answers) const override;
  [[nodiscard]] std::vector<DecidingWord> explain(const Document& document,
                                                  std::size_t label) const override;
  [[nodiscard]] bool covers(std::string_view language) const override {
    return reader_->covers(language);
  }
  [[nodiscard]] std::shared_ptr<const Multilingual> language_tables() const override {
    return reader_->tables().multilingual;
  }
  [[nodiscard]] float prior(std::size_t label) const override {
    return label_shares_.values<float>()[label] * std::exp(prior_shift_[label]);
  }

  [[nodiscard]] bool reads_style() const override { return reader_->preprocessing().style; }
  [[nodiscard]] bool reads_address() const override { return reader_->preprocessing().address; }

  [[nodiscard]] const Reader& reader() const { return *reader_; }

 private:
  /// Drops the workspace's tokens in the languages that the caution rules out.
  void drop_other_languages(Workspace& workspace, std::span<Answer> answers) const;
  /// Encodes the workspace's tokens, and drops those that it has nothing to go on for.
  std::span<const Input> encode(Workspace& workspace, DocumentBatch& batch) const;
  /// Scores the workspace's tokens into the answers at its indices.
  void score(Workspace& workspace, DocumentBatch& batch, std::span<Answer> answers) const;
  [[nodiscard]] bool knows(const Input& input) const;

  std::unique_ptr<const Reader> reader_;
  std::shared_ptr<const Vocabulary> vocabulary_ = std::make_shared<const Vocabulary>();
  std::optional<LinearPart> linear_;
  std::unique_ptr<const Network> network_;
  std::optional<Novelty> novelty_;
  std::optional<OwnLabels> own_labels_;
  const Caution* caution_ = Caution::of(*info());
  Mix mix_;
  Tensor label_shares_;
  /// Added to the logits, to move from the labels' shares in training to their true ones.
  std::vector<float> prior_shift_;
};

}  // namespace webkind
