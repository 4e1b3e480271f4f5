#include "run/pipeline.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <utility>

#include "base/limits.h"
#include "base/ordered_run.h"
#include "base/reused.h"
#include "base/strings.h"
#include "features/workspace.h"
#include "run/batch_reader.h"
#include "run/page_source.h"
#include "tasks/kinds.h"
#include "webkind/error.h"

namespace webkind {
namespace {

RunSummary summary_of(std::span<const Record> records) {
  RunSummary summary{.items = records.size()};
  for (const Record& record : records) {
    // A site that could not be fetched has an error, and a guess from its name in place of an
    // answer.
    if (reason::is_stand_in(record.reason) ||
        (record.status == Status::ok && !record.error.empty()))
      ++summary.stand_ins;
    if (record.status != Status::error) continue;
    if (record.reason == reason::unreadable) ++summary.unreadable;
    const bool names_its_file =
        contains(record.error, record.input) || record.reason == reason::bad_row;
    if (summary.errors++ == 0)
      summary.first_error =
          names_its_file ? record.error : "'" + record.input + "': " + record.error;
  }
  return summary;
}

void add_up(RunSummary& total, const RunSummary& part) {
  total.items += part.items;
  total.errors += part.errors;
  total.stand_ins += part.stand_ins;
  total.unreadable += part.unreadable;
  if (total.first_error.empty()) total.first_error = part.first_error;
}

void hide_scores(Record& record) {
  for (Prediction& prediction : record.predictions) prediction.shows_scores = false;
  for (Component& component : record.components) {
    for (Prediction& prediction : component.predictions) prediction.shows_scores = false;
  }
}

/// Gives what ends the parsing of a batch early, after which it has the items before that.
std::exception_ptr parse_items(Batch& batch) try {
  if (batch.raw) batch.raw->parse(batch.items);
  return nullptr;
} catch (const Error&) {
  if (batch.items.empty()) throw;
  return std::current_exception();
}

}  // namespace

Pipeline::Pipeline(Kind kind, LoadedModels models, const ClassifierOptions& options)
    : task_(make_task(kind, std::move(models), options)) {
  if (task_->shape().decisions) filter_.emplace(*task_, options);
}

RunInput Pipeline::open(const InputOptions& input) const {
  const ItemKind& kind = task_->kind();
  if (!kind.comes_as_html())
    return {std::make_unique<GivenItems>(kind, input, task_->options().reading.encoding)};
  auto pages = std::make_unique<PageSource>(*task_, input);
  const auto supply = pages->supply();
  return RunInput::of_pages(std::move(pages), supply);
}

RunInput RunInput::of_pages(std::unique_ptr<PageItems> pages,
                            const std::shared_ptr<const PageSupply>& supply) {
  if (!supply->can_fetch()) return {std::move(pages)};
  const auto backlog = std::make_shared<Backlog>();
  auto fetching = std::make_unique<FetchStage>(std::move(pages), supply->downloader(), backlog);
  Supervision supervision{.release = [stage = fetching.get()] { stage->stop(); }};
  return {std::move(fetching), supply->store_sink(), backlog, std::move(supervision)};
}

RunSummary Pipeline::run(const RunInput& input, Sink& sink) const {
  if (!input.backlog) return run(*input.items, input.store.get(), sink);
  BatchReader batches(*input.items, task_->batch_size());
  InputOrder in_order(sink, *input.backlog);
  return run(batches, input.store.get(), in_order, &input.supervision);
}

void Pipeline::process(Batch& batch) const {
  task_->run(batch);
  for (Record& record : batch.records) drop_credentials(record);
  if (filter_) filter_->decide(batch);
  if (!task_->shape().scores) std::ranges::for_each(batch.records, hide_scores);
}

RunSummary Pipeline::run(ItemSource& items, Sink* store, Sink& sink) const {
  BatchReader batches(items, task_->batch_size());
  return run(batches, store, sink);
}

/// The state of one run.
struct Pipeline::Run {
  Run(const Pipeline& own, Sink* own_store, Sink& own_sink)
      : pipeline(&own),
        store(own_store),
        sink(&own_sink),
        threads(thread_count(own.task().options().threads)) {}

  /// The job's delivery adds to `summary`.
  Job job_of(Batch read, RunSummary& summary) {
    read.is_for_store = store != nullptr;
    bytes_under_way += read.bytes;
    return [this, &summary, batch = std::move(read)]() mutable -> Delivery {
      // Freed after each batch, these would go back to the system, to be faulted in again.
      const Reused<std::vector<Item>> items;
      const Reused<std::vector<Record>> records;
      if (batch.items.empty()) batch.items.swap(*items);
      batch.records.swap(*records);
      const std::exception_ptr failure = parse_items(batch);
      pipeline->process(batch);
      Delivery deliver = [this, &summary, failure, bytes = batch.bytes,
                          part = summary_of(batch.records),
                          keep = store == nullptr ? Delivery() : store->prepare(batch),
                          write = sink->prepare(batch)] {
        if (keep) keep();
        write();
        add_up(summary, part);
        bytes_under_way -= bytes;
        if (failure) std::rethrow_exception(failure);
      };
      Workspace::of_thread().recycle(batch.records);
      batch.items.swap(*items);
      batch.records.swap(*records);
      return deliver;
    };
  }

  [[nodiscard]] bool is_full() const {
    return bytes_under_way >= limits::bytes_under_way + (threads * limits::batch_bytes);
  }

  const Pipeline* pipeline;
  Sink* store;
  Sink* sink;
  std::size_t threads;
  std::atomic<std::size_t> bytes_under_way = 0;
};

RunSummary Pipeline::run(BatchSource& batches, Sink* store, Sink& sink,
                         const Supervision* supervision) const {
  Run run(*this, store, sink);
  RunSummary summary;
  bool has_started = false;
  const auto next_job = [&]() -> Job {
    std::optional<Batch> read = batches.next();
    if (!std::exchange(has_started, true))
      sink.start(read && !read->items.empty() ? read->items.front().columns
                                              : std::vector<Column>());
    return read ? run.job_of(std::move(*read), summary) : Job();
  };
  const auto is_full = [&] { return run.is_full(); };
  if (supervision == nullptr) {
    run_in_order(run.threads, next_job, is_full);
  } else {
    run_unordered(run.threads, next_job, is_full, *supervision);
  }
  return summary;
}

void Pipeline::run_side_by_side(std::span<const std::unique_ptr<BatchSource>> sources,
                                Sink& sink) const {
  Run run(*this, nullptr, sink);
  std::vector<Lane> lanes;
  lanes.reserve(sources.size());
  for (const auto& source : sources) {
    lanes.emplace_back([&, summary = RunSummary()]() mutable {
      std::optional<Batch> read = source->next();
      return read ? run.job_of(std::move(*read), summary) : Job();
    });
  }
  sink.start({});
  run_lanes(run.threads, lanes, [&] { return run.is_full(); });
}

std::vector<Record> Pipeline::classify(std::vector<Item> items) const {
  const std::size_t size = task_->batch_size();
  std::vector<std::vector<Record>> slices((items.size() / size) + 1);
  for_each_slice(items.size(), size, task_->options().threads,
                 [&](std::size_t begin, std::size_t end) {
                   Batch batch;
                   batch.items.reserve(end - begin);
                   std::ranges::move(std::span(items).subspan(begin, end - begin),
                                     std::back_inserter(batch.items));
                   process(batch);
                   slices[begin / size] = std::move(batch.records);
                 });
  std::vector<Record> records = std::move(slices.front());
  records.reserve(items.size());
  for (auto& slice : std::span(slices).subspan(1))
    std::ranges::move(slice, std::back_inserter(records));
  return records;
}

}  // namespace webkind
