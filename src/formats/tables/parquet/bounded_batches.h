#pragma once

#include <arrow/api.h>
#include <arrow/util/byte_size.h>
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <exception>
#include <memory>
#include <mutex>

#include "base/limits.h"
#include "base/ordered_run.h"
#include "formats/tables/parquet/source_file.h"

namespace webkind::parquet_module {

struct SizedBatch {
  /// Null at the end.
  std::shared_ptr<arrow::RecordBatch> rows;
  std::int64_t bytes = 0;
};

/// The rows of one row group, in batches of bounded bytes. The footer tells only their mean size,
/// and not even that where a dictionary repeats a long string. So a row group whose batch turns out
/// too large is read again, one row at a time.
class GroupBatches {
 public:
  /// No more than this is decoded before it is asked for.
  static constexpr std::int64_t most_bytes_ahead = 12 * limits::mebibyte;

  GroupBatches(std::shared_ptr<SourceFile> file, int group)
      : file_(std::move(file)), group_(group), facts_(file_->metadata->RowGroup(group)) {}

  [[nodiscard]] bool is_small() const { return facts_->total_byte_size() <= most_bytes_ahead; }

  /// Any thread may call this. It stops once the first batch is asked for.
  void decode_ahead() {
    const std::scoped_lock lock(mutex_);
    try {
      for (std::int64_t bytes = 0; bytes < most_bytes_ahead && !is_asked_for_ && !has_ended_;)
        bytes += ahead_.emplace_back(decode()).bytes;
    } catch (const std::exception&) {
      failure_ = std::current_exception();
    }
  }

  SizedBatch next() {
    is_asked_for_ = true;
    const std::scoped_lock lock(mutex_);
    if (ahead_.empty() && failure_) std::rethrow_exception(failure_);
    if (ahead_.empty()) return decode();
    SizedBatch batch = std::move(ahead_.front());
    ahead_.pop_front();
    return batch;
  }

 private:
  static constexpr std::int64_t usual_batch_bytes = 512 * limits::kibibyte;
  static constexpr std::int64_t most_batch_bytes = 32 * limits::mebibyte;
  static constexpr std::int64_t most_row_bytes = limits::parquet_row_bytes;

  SizedBatch decode() {
    while (!has_ended_) {
      if (!decoder_) start();
      RationedPool::Ration ration{batch_rows_ > 1 ? most_batch_bytes : most_row_bytes,
                                  &decoder_->pages};
      auto batch = read_within(ration);
      if (ration.is_exceeded) {
        start_again_by_row();
      } else if (!take(batch)) {
        end();
      } else {
        rows_read_ += (*batch)->num_rows();
        if (rows_read_ <= rows_given_) continue;
        rows_given_ = rows_read_;
        return {*batch, arrow::util::TotalBufferSize(**batch)};
      }
    }
    return {};
  }

  void start() {
    decoder_ = file_->lend();
    const std::int64_t row_bytes =
        facts_->total_byte_size() / std::max<std::int64_t>(facts_->num_rows(), 1);
    start_with(
        std::clamp<std::int64_t>(usual_batch_bytes / std::max<std::int64_t>(row_bytes, 1), 1, 128));
  }

  void start_again_by_row() {
    if (batch_rows_ == 1)
      throw Error(fmt::format("a row takes more than {} MiB", most_row_bytes / limits::mebibyte));
    start_with(1);
  }

  void start_with(std::int64_t batch_rows) {
    batches_.reset();
    rows_read_ = 0;
    decoder_->reader->set_batch_size(batch_rows_ = batch_rows);
    batches_ = take(decoder_->reader->GetRecordBatchReader({group_}, file_->leaves));
  }

  void end() {
    if (rows_read_ != facts_->num_rows())
      throw Error("a row group does not have the rows that the footer counts");
    batches_.reset();
    file_->give_back(std::move(decoder_));
    has_ended_ = true;
  }

  arrow::Result<std::shared_ptr<arrow::RecordBatch>> read_within(RationedPool::Ration& ration) {
    const auto lift = [](auto* /*unused*/) { RationedPool::ration = nullptr; };
    const std::unique_ptr<RationedPool::Ration, decltype(lift)> in_force(
        RationedPool::ration = &ration, lift);
    return batches_->Next();
  }

  std::shared_ptr<SourceFile> file_;
  int group_;
  std::unique_ptr<parquet::RowGroupMetaData> facts_;
  std::atomic<bool> is_asked_for_ = false;

  /// It guards all that follows.
  std::mutex mutex_;
  std::unique_ptr<Decoder> decoder_;
  std::unique_ptr<arrow::RecordBatchReader> batches_;
  std::int64_t batch_rows_ = 1;
  std::int64_t rows_read_ = 0;
  std::int64_t rows_given_ = 0;
  bool has_ended_ = false;
  std::deque<SizedBatch> ahead_;
  std::exception_ptr failure_;
};

/// The batches of all row groups. Other threads decode the next few groups meanwhile, if those are
/// small.
class BoundedBatches {
 public:
  explicit BoundedBatches(std::shared_ptr<SourceFile> file) : file_(std::move(file)) {}

  /// `chores` may be null.
  SizedBatch next(Chores* chores) {
    for (; open_groups(chores); open_.pop_front()) {
      if (SizedBatch batch = open_.front()->next(); batch.rows) return batch;
    }
    return {};
  }

 private:
  /// Decoding a group takes up to a sixth of the time that its rows do.
  static std::size_t groups_ahead(const Chores* chores) {
    constexpr std::size_t most = 12;
    const std::size_t threads = chores == nullptr ? 1 : chores->threads();
    return std::min((threads + 4) / 6, most);
  }

  /// Returns false where no group is left.
  bool open_groups(Chores* chores) {
    while (open_.size() <= groups_ahead(chores) && opened_ < file_->metadata->num_row_groups()) {
      const auto group = std::make_shared<GroupBatches>(file_, opened_++);
      if (!open_.empty() && chores != nullptr && group->is_small())
        chores->post([group] { group->decode_ahead(); });
      open_.push_back(group);
    }
    return !open_.empty();
  }

  std::shared_ptr<SourceFile> file_;
  std::deque<std::shared_ptr<GroupBatches>> open_;
  int opened_ = 0;
};

}  // namespace webkind::parquet_module
