#pragma once

#include <memory>
#include <span>
#include <vector>

#include "predict/site_lookup.h"
#include "record/field.h"
#include "rules/tag_rules.h"
#include "tasks/batch.h"
#include "tasks/item_kind.h"
#include "tasks/task_options.h"

namespace webkind {

/// Takes the items of one kind to their records, with a set of models. It never changes, so threads
/// share it.
class Task {
 public:
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;
  virtual ~Task() = default;

  /// Adds the records to the batch, on the calling thread. They take the items' columns.
  virtual void run(Batch& batch) const = 0;
  /// Says how many items are worth handing to a thread at once.
  [[nodiscard]] virtual std::size_t batch_size() const = 0;
  /// Says when the pixels of a page's images are read, so that a source can have them at hand.
  [[nodiscard]] virtual ImageUse image_use() const { return ImageUse::automatic; }

  [[nodiscard]] const ItemKind& kind() const { return *kind_; }
  [[nodiscard]] const TaskOptions& options() const { return options_; }
  [[nodiscard]] const Predictors& models() const { return models_; }
  /// Gives what the URL models know of sites. A task without such models has none to give.
  [[nodiscard]] const SiteKnowledge& knowledge() const { return *knowledge_; }

  /// Gives the models whose answers stand in records.
  [[nodiscard]] const ModelInfos& reported_models() const { return shape_.models; }
  [[nodiscard]] const RecordShape& shape() const { return shape_; }
  [[nodiscard]] const RuleNames& rule_names() const { return tags_.names(); }

 protected:
  /// Throws UsageError for a model that cannot read this kind, or for two of one name.
  Task(const ItemKind& kind, const LoadedModels& models, const ClassifierOptions& options);
  /// For a task that hands its items on to others, and has no models of its own.
  Task(const ItemKind& kind, TaskOptions options) : kind_(&kind), options_(std::move(options)) {}

  /// Has the records show these models alone, and the parts of `own` that only this task has. A
  /// constructor calls one of the two, once.
  void report(ModelInfos models, RecordShape own = {});
  void report_all(RecordShape own = {});

  /// Adds a record for `item` to the batch.
  Record& start_record(Item& item, Batch& batch) const;
  /// Adds a record for `item` to the batch, and at the same index its document, if it has one.
  template <class OfKind>
  Record& open(Item& item, OrFault<OfKind> parsed, Batch& batch,
               std::vector<std::optional<OfKind>>& documents) const {
    if (documents.empty()) {
      documents.reserve(batch.items.size());
      batch.records.reserve(batch.items.size());
      batch.ends.reserve(batch.items.size());
    }
    Record& record = start_record(item, batch);
    auto& document = documents.emplace_back();
    if (const auto* fault = std::get_if<Fault>(&parsed)) {
      fault->mark(record);
    } else {
      document.emplace(std::get<OfKind>(std::move(parsed)));
    }
    return record;
  }

  /// Has all models answer all documents. Then it calls `conclude` with the index of each document
  /// and the models' answers for it.
  template <class OfKind, class Conclude>
  void answer(const std::vector<std::optional<OfKind>>& documents, Conclude conclude) const {
    std::vector<const Document*> present;
    present.reserve(documents.size());
    for (const auto& document : documents) present.push_back(document ? &*document : nullptr);
    std::vector<std::vector<Answer>> by_model = answers_by_model(std::move(present));
    std::vector<Answer> answers(models_.size());
    for (std::size_t i = 0; i < documents.size(); ++i) {
      const auto& document = documents[i];
      if (!document) continue;
      for (std::size_t model = 0; model < answers.size(); ++model)
        answers[model] = std::move(by_model[model][i]);
      conclude(i, *document, std::span(answers));
    }
  }

  [[nodiscard]] virtual std::vector<std::vector<Answer>> answers_by_model(
      std::vector<const Document*> documents) const;

  /// Gives the record a prediction for each answer that is given, and its tags. Without any, its
  /// reason is `if_none`. Keywords are what `new_classes` leaves out.
  void add_predictions(const Document& document, std::span<Answer> answers, Record& record,
                       std::string_view if_none = reason::no_words,
                       std::string_view keywords = {}) const;
  /// Gives the words that speak for a label of this model.
  [[nodiscard]] virtual std::vector<DecidingWord> explain(std::size_t model,
                                                          const Document& document,
                                                          const std::string& label) const;
  /// Gives the tables of the first model that tells languages apart, or null where none does.
  [[nodiscard]] std::shared_ptr<const Multilingual> own_language_tables() const;
  /// Returns `own_language_tables`, or else the shipped ones if they are installed.
  [[nodiscard]] std::shared_ptr<const Multilingual> language_tables() const;

 private:
  const ItemKind* kind_;
  Predictors models_;
  TaskOptions options_;
  std::shared_ptr<const SiteKnowledge> knowledge_;
  RecordShape shape_;
  TagRules tags_{{}, {}};
};

/// Serves as an ItemKind's `make_task`.
template <class OfKind>
std::unique_ptr<const Task> construct(const LoadedModels& models,
                                      const ClassifierOptions& options) {
  return std::make_unique<const OfKind>(models, options);
}

}  // namespace webkind
