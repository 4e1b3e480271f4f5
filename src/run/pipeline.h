#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/unordered_run.h"
#include "filter/url_filter.h"
#include "run/fetch_stage.h"
#include "run/page_supply.h"
#include "tasks/task.h"
#include "webkind/classifiers.h"

namespace webkind {

/// The items of a run, and the store that its downloads go to.
struct RunInput {
  std::unique_ptr<ItemSource> items;
  /// Null if nothing is stored.
  std::unique_ptr<Sink> store;
  /// Null if the items come in the order of the input.
  std::shared_ptr<Backlog> backlog;
  /// Used only if there is a backlog.
  Supervision supervision;

  static RunInput of_pages(std::unique_ptr<PageItems> pages,
                           const std::shared_ptr<const PageSupply>& supply);
};

/// Takes items one way: from a source, through a task and any filter, to sinks. It never changes,
/// so threads share it.
class Pipeline {
 public:
  /// Without models it takes the kind's defaults.
  Pipeline(Kind kind, LoadedModels models, const ClassifierOptions& options);
  explicit Pipeline(std::unique_ptr<const Task> task) : task_(std::move(task)) {}

  [[nodiscard]] const Task& task() const { return *task_; }
  /// Gives null where records get no decision.
  [[nodiscard]] const UrlFilter* filter() const { return filter_ ? &*filter_ : nullptr; }

  [[nodiscard]] RunInput open(const InputOptions& input) const;
  /// Works on batches side by side, and delivers them in order: first to `store`, which may be
  /// null, and then to `sink`. What was read before a failure is delivered before it is thrown.
  /// A run that fetches has a `supervision`, and delivers each batch as soon as it is done.
  RunSummary run(BatchSource& batches, Sink* store, Sink& sink,
                 const Supervision* supervision = nullptr) const;
  /// Runs on a source of items. A batch ends early where the source has no more at hand, so that a
  /// line from a pipe gets its answer at once.
  RunSummary run(ItemSource& items, Sink* store, Sink& sink) const;
  /// Runs so that `sink` gets the records in the order of the input, however the items come.
  RunSummary run(const RunInput& input, Sink& sink) const;
  /// Reads several sources at once. Each one's batches are delivered in its own order, and side by
  /// side with those of the others.
  void run_side_by_side(std::span<const std::unique_ptr<BatchSource>> sources, Sink& sink) const;

  [[nodiscard]] std::vector<Record> classify(std::vector<Item> items) const;

 private:
  struct Run;

  void process(Batch& batch) const;

  std::unique_ptr<const Task> task_;
  std::optional<UrlFilter> filter_;
};

/// Keeps the records of a run in memory.
class RecordCollector final : public Sink {
 public:
  Delivery prepare(const Batch& batch) override {
    return [this, added = batch.records]() mutable {
      std::ranges::move(added, std::back_inserter(records));
    };
  }

  std::vector<Record> records;
};

}  // namespace webkind
