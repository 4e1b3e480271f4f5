#include "annotate/row_task.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "annotate/shard_rows.h"
#include "base/strings.h"
#include "tasks/kinds.h"

namespace webkind {
namespace {

/// The answers for a page may rest on its title and description alone, which make no row of a
/// corpus.
void require_text(Record& record) {
  if (record.status != Status::ok || (record.text && !trim(*record.text).empty())) return;
  Fault::empty(reason::no_text).mark(record);
  record.predictions.clear();
  record.tags.clear();
}

class RowTask final : public Task {
 public:
  RowTask(const LoadedModels& models, const ClassifierOptions& options)
      : Task(item_kind(Kind::page), TaskOptions::of(options)) {
    // Every row has its `words`, which for a page are those of its main text.
    ClassifierOptions with_text = options;
    with_text.main_text = true;
    pages_ = make_task(Kind::page, models, with_text);
    const auto reads_text = [](const auto& model) {
      return is_among(model->info()->kind, item_kind(Kind::text).model_kinds);
    };
    if (std::ranges::all_of(models, reads_text)) texts_ = make_task(Kind::text, models, options);
    RecordShape own = pages_->shape();
    own.main_text = options.main_text || options.markdown;
    report(pages_->reported_models(), std::move(own));
  }

  [[nodiscard]] std::size_t batch_size() const override { return pages_->batch_size(); }

  void run(Batch& batch) const override {
    if (batch.items.empty()) return;
    std::vector<const Task*> tasks;
    tasks.reserve(batch.items.size());
    for (const Item& item : batch.items) tasks.push_back(task_for(item));
    if (std::ranges::count(tasks, tasks.front()) == std::ssize(tasks)) {
      tasks.front()->run(batch);
    } else {
      run_mixed(batch, tasks);
    }
    const auto& earlier = dynamic_cast<const ShardRows&>(*batch.raw).earlier;
    for (std::size_t i = 0; i < batch.items.size(); ++i) {
      settle_main_text(batch.items[i], batch.records[i]);
      if (i < earlier.size()) earlier[i].impose(batch.items[i], batch.records[i]);
    }
  }

 private:
  /// `tasks` has the task for each item.
  void run_mixed(Batch& batch, const std::vector<const Task*>& tasks) const {
    batch.records.resize(tasks.size());
    batch.ends.resize(tasks.size());
    std::iota(batch.ends.begin(), batch.ends.end(), 1);
    for (const Task* task : {texts_.get(), pages_.get()}) {
      Batch part;
      for (std::size_t i = 0; i < tasks.size(); ++i) {
        if (tasks[i] == task) part.items.push_back(std::move(batch.items[i]));
      }
      task->run(part);
      for (std::size_t i = 0, next = 0; i < tasks.size(); ++i) {
        if (tasks[i] != task) continue;
        batch.items[i] = std::move(part.items[next]);
        batch.records[i] = std::move(part.records[next++]);
      }
    }
  }

  [[nodiscard]] const Task* task_for(const Item& item) const {
    return texts_ && !item.source && !item.has_bytes() ? texts_.get() : pages_.get();
  }

  /// Of a shard's items, only those from an archive name their source, and they keep their text.
  void settle_main_text(const Item& item, Record& record) const {
    if (record.source) {
      require_text(record);
    } else if (!shape().main_text) {
      record.title.reset();
      record.text.reset();
    } else if (!item.fault && !item.has_bytes()) {
      record.title.emplace();
      record.text = item.text();
    }
  }

  std::unique_ptr<const Task> pages_;
  /// Null if some model, such as a URL model, needs the task for pages.
  std::unique_ptr<const Task> texts_;
};

}  // namespace

std::unique_ptr<const Task> make_row_task(const LoadedModels& models,
                                          const ClassifierOptions& options) {
  return std::make_unique<const RowTask>(models, options);
}

}  // namespace webkind
