#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "classify/reader.h"
#include "model/description.h"
#include "nn/linear_part.h"
#include "nn/network.h"

namespace webkind {

/// The probability of each label; empty where the model has nothing to go on.
using Scores = std::vector<float>;

/// The weights of the two parts' logits. Their size is the calibration.
struct Mix {
  float linear = 0;
  float network = 0;
};

/// A loaded model. It never changes, so threads share it.
class Scorer {
 public:
  /// Throws Error, with the cause alone, where the archive is no whole classifier.
  explicit Scorer(const Archive& archive) : Scorer(archive, Description::read(archive)) {}

  static void store_calibration(Mix mix, std::vector<float> label_shares, Tensors& tensors);

  [[nodiscard]] const std::shared_ptr<const ModelInfo>& info() const { return info_; }
  [[nodiscard]] const Preprocessing& preprocessing() const { return preprocessing_; }
  /// Each label's share of the training data.
  [[nodiscard]] std::span<const float> label_shares() const {
    return label_shares_.values<float>();
  }

  [[nodiscard]] std::vector<Scores> score(std::span<const Evidence> items) const;
  [[nodiscard]] bool covers(std::string_view language) const { return reader_.covers(language); }
  [[nodiscard]] Prediction predict(Scores scores) const;

  /// The steps of `score`, for those who would look between them.
  [[nodiscard]] Reading read(const Evidence& evidence) const { return reader_.read(evidence); }
  [[nodiscard]] std::vector<Scores> score(std::span<const Reading> readings) const;
  /// The weight that the network gives each word; empty unless it has attention.
  [[nodiscard]] std::vector<float> attention(const Reading& reading) const;

 private:
  Scorer(const Archive& archive, const Description& description);

  [[nodiscard]] bool knows(const Input& input) const;

  std::shared_ptr<const ModelInfo> info_;
  Preprocessing preprocessing_;
  Reader reader_;
  WordIndex vocabulary_;
  std::optional<LinearPart> linear_;
  std::unique_ptr<const Network> network_;
  Mix mix_;
  Tensor label_shares_;
};

using Scorers = std::vector<std::shared_ptr<const Scorer>>;

}  // namespace webkind
