#pragma once

#include <memory>
#include <span>
#include <vector>

#include "features/document_batch.h"
#include "predict/label_space.h"
#include "predict/loaded_model.h"

namespace webkind {

/// The probability of each label. It is empty where a model has nothing to go on.
using Scores = std::vector<float>;

/// Holds what a predictor says of one document.
struct Answer {
  Scores scores;
  std::optional<KnownEntry> known;
  /// Says whether the document is unlike all that the model has learnt from, so that no score is
  /// sure.
  bool is_novel = false;
  /// The document's embedding, from a model that was made from labels.
  std::vector<float> embedding;
  std::optional<Evidence> from;
  /// Says whether the scores are those of a training row's own label, which nothing may change.
  bool is_own_label = false;
  /// Says whether a model has declined, because it is too often wrong in the text's language.
  bool is_withheld = false;

  [[nodiscard]] bool is_given() const { return !scores.empty(); }
  /// The answer must be given, by a model that has this label.
  float& score_of(const ModelInfo& model, std::string_view label);
};

/// A way of getting from documents to the scores of labels.
class Predictor : public LoadedModel {
 public:
  /// Answers the documents that have no answer yet, as far as it can, and leaves the others.
  virtual void answer(DocumentBatch& documents, std::span<Answer> answers) const = 0;
  /// Gives the words that speak for `label`, with weights that add up to one.
  [[nodiscard]] virtual std::vector<DecidingWord> explain(const Document& /*document*/,
                                                          std::size_t /*label*/) const {
    return {};
  }
  /// Says whether it can be sure of a text in this language.
  [[nodiscard]] virtual bool covers(std::string_view /*language*/) const { return true; }
  /// Gives the tables by which it tells languages apart, or null where it has none.
  [[nodiscard]] virtual std::shared_ptr<const Multilingual> language_tables() const {
    return nullptr;
  }
  /// Says whether it reads how a page is built, which only the page as a whole shows.
  [[nodiscard]] virtual bool reads_style() const { return false; }
  /// Says whether it reads a page's main text, in place of its weighted passages.
  [[nodiscard]] virtual bool reads_main_text() const { return false; }
  /// Says whether it reads a text's address beside its words.
  [[nodiscard]] virtual bool reads_address() const { return false; }

  /// Gives the share that its scores assume for a label.
  [[nodiscard]] virtual float prior(std::size_t /*label*/) const {
    return 1 / static_cast<float>(info()->labels.size());
  }

  [[nodiscard]] const LabelSpace& label_space() const { return label_space_; }
  [[nodiscard]] std::vector<Answer> answer_all(DocumentBatch& documents) const;
  [[nodiscard]] Answer answer_one(const Document& document) const;
  /// Chooses the label of an answer that is given.
  [[nodiscard]] Prediction predict(Answer answer) const;

 protected:
  explicit Predictor(std::shared_ptr<const ModelInfo> info, LabelSpace label_space = {})
      : LoadedModel(std::move(info)), label_space_(std::move(label_space)) {}

 private:
  LabelSpace label_space_;
};

using Predictors = std::vector<std::shared_ptr<const Predictor>>;

}  // namespace webkind
