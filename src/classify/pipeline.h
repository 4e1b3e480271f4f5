#pragma once

#include <memory>
#include <span>
#include <vector>

#include "classify/scorer.h"
#include "classify/url_help.h"
#include "io/items.h"
#include "webkind/options.h"

namespace webkind {

/// From items to records, with a set of models. It never changes, so threads share it.
class Pipeline {
 public:
  /// Throws UsageError for a model that cannot read this kind, or for two of one name.
  Pipeline(Kind kind, std::vector<std::shared_ptr<const Scorer>> models, ClassifierOptions options);

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] const ClassifierOptions& options() const { return options_; }
  /// The models whose answers stand in records: all but the URL models that only help.
  [[nodiscard]] std::vector<std::shared_ptr<const ModelInfo>> reported_models() const;
  /// How many items are worth handing to a thread at once.
  [[nodiscard]] std::size_t grain() const;

  /// On the calling thread. Takes the items' sources and columns into the records.
  /// An item gives one record, or one for each of its forms.
  [[nodiscard]] std::vector<Record> classify(std::span<Item> items) const;
  /// On as many threads as the options say.
  [[nodiscard]] std::vector<Record> classify_in_parallel(std::span<Item> items) const;

 private:
  struct Helper {
    std::size_t text_model;
    std::size_t url_model;
    UrlHelp help;
  };

  [[nodiscard]] bool is_reported(std::size_t model) const;
  [[nodiscard]] std::string_view reason_for_no_answer() const;
  /// A model for one type of form is not asked where another model finds another type.
  [[nodiscard]] bool is_asked(std::size_t model, const std::vector<Scores>& scores) const;
  [[nodiscard]] std::vector<DecidingWord> explain(std::size_t model, const Evidence& evidence,
                                                  const std::string& label) const;
  /// In these two, `scores` has an entry for each model.
  void weigh_page(Evidence& evidence, std::vector<Scores>& scores) const;
  void answer(Evidence& evidence, std::vector<Scores>& scores, Record& record) const;

  Kind kind_;
  std::vector<std::shared_ptr<const Scorer>> models_;
  ClassifierOptions options_;
  std::vector<Helper> helpers_;
};

}  // namespace webkind
