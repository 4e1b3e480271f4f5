// Gives the records of a run a few at a time, in bounded memory.

#include <exception>
#include <optional>
#include <utility>

#include "api/open_input.h"
#include "base/limits.h"
#include "base/thread_pool.h"
#include "run/input_order.h"
#include "webkind/classifiers.h"
#include "webkind/error.h"

namespace webkind {
namespace {

/// Gives the next few items of a source, and then ends.
class FirstItems final : public ItemSource {
 public:
  FirstItems(ItemSource& items, std::size_t count) : items_(&items), left_(count) {}

  bool next(Item& item) override {
    if (left_ == 0 || bytes_ >= limits::read_ahead_bytes) return false;
    --left_;
    has_ended = !items_->next(item);
    if (!has_ended) bytes_ += item.bytes();
    return !has_ended;
  }

  [[nodiscard]] bool is_ready() const override { return items_->is_ready(); }

  /// Says whether the source itself has ended.
  bool has_ended = false;

 private:
  ItemSource* items_;
  std::size_t left_;
  std::size_t bytes_ = 0;
};

}  // namespace

struct RecordReader::Run {
  std::shared_ptr<const Pipeline> pipeline;
  RunInput input;
  std::exception_ptr failure;
  RecordCollector collector;
  std::optional<InputOrder> in_order;
};

RecordReader Classifier::read(const InputOptions& input) const {
  RecordReader reader;
  reader.run_ = std::make_shared<RecordReader::Run>(pipeline_, open_input(*pipeline_, input));
  RecordReader::Run& run = *reader.run_;
  if (run.input.backlog) run.in_order.emplace(run.collector, *run.input.backlog);
  return reader;
}

std::vector<Record> RecordReader::next() {
  if (!run_) return {};
  if (run_->failure) std::rethrow_exception(std::exchange(run_->failure, nullptr));
  const Task& task = run_->pipeline->task();
  std::vector<Record>& records = run_->collector.records;
  Sink& sink = run_->in_order ? static_cast<Sink&>(*run_->in_order) : run_->collector;
  try {
    for (bool has_ended = false; records.empty() && !has_ended;) {
      FirstItems items(*run_->input.items,
                       8 * task.batch_size() * thread_count(task.options().threads));
      run_->pipeline->run(items, run_->input.store.get(), sink);
      has_ended = items.has_ended;
    }
  } catch (const Error&) {
    if (records.empty()) throw;
    run_->failure = std::current_exception();
  }
  std::vector<Record> given = std::exchange(records, {});
  // A reader that has ended lets go of its store, so that another run may fetch into it.
  if (given.empty()) run_.reset();
  return given;
}

}  // namespace webkind
