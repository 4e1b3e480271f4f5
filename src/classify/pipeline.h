#pragma once

#include <memory>
#include <span>
#include <vector>

#include "classify/image_reader.h"
#include "classify/loaded_model.h"
#include "classify/page_judge.h"
#include "classify/tag_rules.h"
#include "classify/url_filter.h"
#include "io/items.h"
#include "webkind/options.h"

namespace webkind {

/// From items to records, with a set of models. It never changes, so threads share it.
class Pipeline {
 public:
  /// Throws UsageError for a model that cannot read this kind, or for two of one name.
  Pipeline(Kind kind, const std::vector<LoadedModel>& models, ClassifierOptions options);

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] const ClassifierOptions& options() const { return options_; }
  [[nodiscard]] const Scorers& models() const { return models_; }
  /// The models whose answers stand in records: all but the URL models that only help.
  [[nodiscard]] std::vector<std::shared_ptr<const ModelInfo>> reported_models() const;
  [[nodiscard]] bool gives_captions() const {
    return kind_ == Kind::image && images_.captioner() != nullptr;
  }
  [[nodiscard]] std::vector<std::string> tag_names() const { return tags_.names(); }
  /// How many items are worth handing to a thread at once.
  [[nodiscard]] std::size_t grain() const;

  /// On the calling thread. Takes the items' sources and columns into the records.
  /// An item gives one record, or one for each of its forms.
  [[nodiscard]] std::vector<Record> classify(std::span<Item> items) const;
  /// On as many threads as the options say.
  [[nodiscard]] std::vector<Record> classify_in_parallel(std::span<Item> items) const;

  /// Reads a page into `evidence`, and gives its components' votes with their cues.
  [[nodiscard]] Ballot ballot_of(const Item& page, Evidence& evidence) const;

 private:
  [[nodiscard]] std::string_view reason_for_no_answer() const;
  /// A model for one type of form is not asked where another model finds another type.
  [[nodiscard]] bool is_asked(std::size_t model, const std::vector<Scores>& scores) const;
  [[nodiscard]] std::vector<DecidingWord> explain(std::size_t model, const Evidence& evidence,
                                                  const std::string& label) const;
  /// `scores` has an entry for each model.
  void answer(Evidence& evidence, std::vector<Scores>& scores, Record& record) const;

  Kind kind_;
  Scorers models_;
  ClassifierOptions options_;
  ImageReader images_;
  PageJudge pages_;
  TagRules tags_;
  std::optional<UrlFilter> filter_;
  /// For pages and texts, whose records say their language.
  std::shared_ptr<const Multilingual> languages_;
};

}  // namespace webkind
