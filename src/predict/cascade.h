#pragma once

#include "predict/predictor.h"

namespace webkind {

/// Asks predictors with the same labels in turn, each for what those before it left open.
/// Everything else is delegated to the last predictor, which is the general one.
class Cascade final : public Predictor {
 public:
  explicit Cascade(Predictors steps)
      : Predictor(steps.back()->info(), steps.back()->label_space()), steps_(std::move(steps)) {}

  void answer(DocumentBatch& documents, std::span<Answer> answers) const override {
    for (const auto& step : steps_) step->answer(documents, answers);
  }
  [[nodiscard]] std::vector<DecidingWord> explain(const Document& document,
                                                  std::size_t label) const override {
    return steps_.back()->explain(document, label);
  }
  [[nodiscard]] bool covers(std::string_view language) const override {
    return steps_.back()->covers(language);
  }
  [[nodiscard]] std::shared_ptr<const Multilingual> language_tables() const override {
    return steps_.back()->language_tables();
  }
  [[nodiscard]] float prior(std::size_t label) const override {
    return steps_.back()->prior(label);
  }

 private:
  Predictors steps_;
};

}  // namespace webkind
