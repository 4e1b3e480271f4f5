#pragma once

#include <arrow/api.h>
#include <arrow/io/file.h>
#include <arrow/io/memory.h>

#include <atomic>
#include <deque>
#include <exception>
#include <filesystem>
#include <memory>
#include <mutex>

#include "base/limits.h"
#include "base/ordered_run.h"
#include "formats/tables/parquet/bounded_batches.h"
#include "formats/tables/parquet/file_schema.h"
#include "formats/tables/parquet/joined_file.h"

namespace webkind::parquet_module {

/// Encodes one row group as a file in memory. One thread adds its batches, and any encodes them.
class GroupEncoder : public std::enable_shared_from_this<GroupEncoder> {
 public:
  explicit GroupEncoder(std::shared_ptr<const FilePlan> plan) : plan_(std::move(plan)) {}

  /// A null batch ends the group. Without `chores`, or where they lag far, it is encoded at once.
  void add(std::shared_ptr<arrow::RecordBatch> rows, Chores* chores) {
    // Each batch takes a kilobyte for each column, however few rows it has.
    constexpr std::size_t most_waiting = 128;
    std::unique_lock lock(waiting_mutex_);
    waiting_.push_back(std::move(rows));
    const bool is_urgent = chores == nullptr || waiting_.size() > most_waiting;
    const bool was_posted = std::exchange(is_posted_, true);
    lock.unlock();
    if (is_urgent) {
      encode_waiting();
    } else if (!was_posted) {
      chores->post([self = shared_from_this()] { self->encode_waiting(); });
    }
  }

  /// Says whether `file` would return or throw at once.
  [[nodiscard]] bool is_done() const { return is_done_; }

  /// The group must have been ended.
  std::shared_ptr<arrow::Buffer> file() {
    encode_waiting();
    if (failure_) std::rethrow_exception(failure_);
    return take(bytes_->Finish());
  }

 private:
  bool take_waiting(std::shared_ptr<arrow::RecordBatch>& rows) {
    const std::scoped_lock lock(waiting_mutex_);
    is_posted_ = !waiting_.empty();
    if (waiting_.empty()) return false;
    rows = std::move(waiting_.front());
    waiting_.pop_front();
    return true;
  }

  void encode_waiting() {
    const std::scoped_lock lock(encoding_mutex_);
    for (std::shared_ptr<arrow::RecordBatch> rows; take_waiting(rows);) {
      try {
        if (!failure_) encode(rows.get());
      } catch (const std::exception&) {
        failure_ = std::current_exception();
      }
      if (!rows) is_done_ = true;
    }
  }

  void encode(const arrow::RecordBatch* rows) {
    if (!writer_) {
      bytes_ = take(arrow::io::BufferOutputStream::Create(4096, RationedPool::shared()));
      writer_ = plan_->open(bytes_);
    }
    check(rows != nullptr ? writer_->WriteRecordBatch(*rows) : std::exchange(writer_, {})->Close());
  }

  std::shared_ptr<const FilePlan> plan_;
  std::atomic<bool> is_done_ = false;

  std::mutex waiting_mutex_;
  std::deque<std::shared_ptr<arrow::RecordBatch>> waiting_;
  bool is_posted_ = false;

  std::mutex encoding_mutex_;
  std::shared_ptr<arrow::io::BufferOutputStream> bytes_;
  std::unique_ptr<parquet::arrow::FileWriter> writer_;
  std::exception_ptr failure_;
};

/// Writes a Parquet file whose row groups are encoded side by side. Its bytes do not depend on the
/// number of threads.
class GroupWriter {
 public:
  GroupWriter(const std::filesystem::path& path, std::shared_ptr<const FilePlan> plan)
      : plan_(std::move(plan)),
        empty_file_(encoded_without_rows()),
        file_(take(arrow::io::FileOutputStream::Open(path))) {}

  /// `chores` may be null.
  void write(const SizedBatch& batch, Chores* chores) {
    if (!open_) open_ = std::make_shared<GroupEncoder>(plan_);
    open_->add(batch.rows, chores);
    open_bytes_ += batch.bytes;
    if (open_bytes_ >= group_bytes) end_group(chores);
    while (!ended_.empty() && ended_.front()->is_done()) append_first();
  }

  void finish() {
    if (open_) end_group(nullptr);
    while (!ended_.empty()) append_first();
    file_.finish(std::string_view(*empty_file_));
  }

 private:
  /// Larger groups compress a little better, but each thread that encodes may have one waiting.
  static constexpr std::int64_t group_bytes = 8 * limits::mebibyte;

  [[nodiscard]] std::shared_ptr<arrow::Buffer> encoded_without_rows() const {
    const auto encoder = std::make_shared<GroupEncoder>(plan_);
    encoder->add(nullptr, nullptr);
    return encoder->file();
  }

  void end_group(Chores* chores) {
    open_->add(nullptr, chores);
    ended_.push_back(std::exchange(open_, {}));
    open_bytes_ = 0;
  }

  void append_first() {
    file_.append(std::string_view(*ended_.front()->file()));
    ended_.pop_front();
  }

  std::shared_ptr<const FilePlan> plan_;
  std::shared_ptr<arrow::Buffer> empty_file_;
  JoinedFile file_;
  std::deque<std::shared_ptr<GroupEncoder>> ended_;
  std::shared_ptr<GroupEncoder> open_;
  std::int64_t open_bytes_ = 0;
};

}  // namespace webkind::parquet_module
