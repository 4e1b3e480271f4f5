#include "annotate/shard_sink.h"

#include <algorithm>
#include <utility>

#include "annotate/counts.h"
#include "annotate/shard_files.h"
#include "base/option_names.h"
#include "base/strings.h"

namespace webkind {
namespace {

/// A field that none of this many rows has is taken to be missing, and the rest is not read.
constexpr std::size_t rows_to_find_fields = 10000;

void count_answers(const Record& record, Tally tally, std::map<std::string, Tally>& languages,
                   std::map<std::string, std::map<std::string, Tally>>& labels) {
  if (!record.language.empty()) add_tally(languages[record.language], tally);
  for (const Prediction& said : record.predictions)
    add_tally(labels[said.model->name][said.label], tally);
}

/// Sets each of `kept` to its record, or to null where the filter leaves that out.
AnnotationSummary filter_and_count(const Batch& batch, std::span<const Clause> filter,
                                   std::span<const Record*> kept) {
  AnnotationSummary counts;
  for (const Clause& clause : filter) counts.dropped.emplace_back(clause.text, Tally());
  for (std::size_t i = 0; i < batch.records.size(); ++i) {
    const Record& record = batch.records[i];
    const Tally tally{1, record.words.value_or(0)};
    add_tally(counts.all, tally);
    counts.errors += record.status == Status::error ? 1 : 0;
    if (record.status != Status::ok) add_tally(counts.reasons[record.reason], tally);
    count_answers(record, tally, counts.languages, counts.labels);
    std::size_t failed = 0;
    while (failed < filter.size() && filter[failed].rule.holds(record)) ++failed;
    kept[i] = failed == filter.size() ? &record : nullptr;
    if (failed < filter.size()) {
      add_tally(counts.dropped[failed].second, tally);
      ++counts.left_out;
    } else if (!filter.empty()) {
      count_answers(record, tally, counts.kept_languages, counts.kept_labels);
    }
  }
  return counts;
}

std::string first_error_of(const Batch& batch) {
  const auto bad = std::ranges::find(batch.records, Status::error, &Record::status);
  return bad == batch.records.end() ? "" : bad->error;
}

/// Says which field the rows so far all lack, if any.
std::string missing_field(const Shard& shard) {
  if (shard.counts.all.documents == 0 || shard_type_of(shard.input) == ShardType::archive)
    return {};
  if (shard.counts.errors == shard.counts.all.documents && shard.roles.empty())
    return "no row can be read; " + shard.first_error;
  for (const auto& [role, name] : shard.columns) {
    if (!shard.roles.contains(role)) return "no field is named '" + name + "'";
  }
  if (shard.roles.contains("text") || shard.roles.contains("html")) return {};
  return with_options(
      "no field is named 'text' or 'html'; say which one to use with `columns` text=NAME");
}

}  // namespace

Delivery ShardSink::prepare(const Batch& batch) {
  auto& rows = dynamic_cast<ShardRows&>(*batch.raw);
  std::vector<const Record*> kept(batch.records.size());
  AnnotationSummary of_batch = filter_and_count(batch, filter_, kept);
  of_batch.skipped_responses = rows.skipped_responses;
  Delivery write;
  try {
    if (!kept.empty()) write = rows.shard->writer->prepare(rows, kept);
  } catch (const Error& error) {
    rows.failure = error.what();
  }
  rows.json = {};
  rows.parquet.reset();
  return [this, &rows, owner = batch.raw, write = std::move(write), counts = std::move(of_batch),
          error = first_error_of(batch)] {
    Shard& shard = *rows.shard;
    if (!survives(shard, rows.failure)) return;
    if (write) write();
    add_up(shard.counts, counts);
    shard.version.digest += rows.digest;
    shard.roles.merge(rows.roles);
    if (shard.first_error.empty()) shard.first_error = error;
    if ((rows.is_last || shard.counts.all.documents >= rows_to_find_fields) &&
        !survives(shard, missing_field(shard)))
      return;
    if (rows.is_last) {
      publish(shard);
    } else if (options_->on_progress) {
      const std::scoped_lock lock(mutex_);
      const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
      options_->on_progress({documents_ += counts.all.documents, rows.fraction, spent.count()});
    }
  };
}

bool ShardSink::survives(Shard& shard, const std::string& cause) {
  if (!cause.empty() && !shard.has_failed.exchange(true)) {
    const std::string name =
        is_standard_stream(shard.input) ? "standard input" : shard.input.string();
    const std::scoped_lock lock(mutex_);
    const auto later = failed_.insert(std::ranges::upper_bound(failed_, shard.index), shard.index);
    summary_->failures.insert(summary_->failures.begin() + (later - failed_.begin()),
                              contains(cause, name) ? cause : name + ": " + cause);
    // Rows that have gone to standard output cannot be taken back.
    if (folder_ == nullptr) add_up(*summary_, shard.counts);
  }
  return !shard.has_failed;
}

void ShardSink::publish(Shard& shard) {
  const bool has_changed = FileStamp::of(shard.input) != shard.version.stamp;
  if (!survives(shard, has_changed ? "it changed while it was read" : "")) return;
  shard.writer->finish();
  if (folder_ != nullptr) {
    const bool is_renamed =
        shard.columns.contains("text") && shard_type_of(shard.input) != ShardType::archive;
    folder_->write_note(shard.name, {.input = shard.version,
                                     .counts = shard.counts,
                                     .shard_bytes = FileStamp::of(shard.draft->path()).size,
                                     .text_field = is_renamed ? shard.columns["text"] : "text"});
    shard.draft->publish();
  }
  const std::scoped_lock lock(mutex_);
  add_up(*summary_, shard.counts);
  ++summary_->shards_written;
}

}  // namespace webkind
