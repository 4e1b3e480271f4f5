#include "annotate/shard_source.h"

#include <algorithm>
#include <utility>

namespace webkind {

void ShardSource::start_shard(std::size_t index) {
  shard_ = std::make_shared<Shard>();
  shard_->index = index;
  shard_->input = (*queue_)[index].input;
  shard_->name = (*queue_)[index].name;
  shard_->columns = options_->columns;
  shard_->version = InputVersion::of(shard_->input);
  next_block_ = 0;
  fraction_ = 0;
  if (folder_ == nullptr) return;
  shard_->draft = folder_->start(shard_->name);
  // Since this run began, another may have given that name to the shard of another input.
  if (std::error_code ignored; exists(shard_->input, ignored))
    std::ignore = folder_->finished(shard_->name, shard_->input);
}

bool ShardSource::read(Batch& batch, ShardRows& rows) {
  if (!reader_) {
    reader_ = ShardReader::open(shard_->input, task_->options());
    if (const auto* parquet = reader_->parquet()) shard_->parquet_columns = parquet->columns();
    if (shard_->draft) shard_->digest = std::make_unique<FileDigest>(shard_->input);
    shard_->writer = ShardWriter::open(*shard_, reader_->parquet(), *task_);
  }
  const bool has_rows = reader_->next(batch, rows);
  const double fraction = has_rows ? std::min(reader_->fraction_read(), 1.0) : 1;
  const std::uint64_t blocks = shard_->digest ? shard_->digest->blocks() : 0;
  const auto blocks_read = static_cast<std::uint64_t>(fraction * static_cast<double>(blocks));
  rows.first_block = next_block_;
  rows.end_block = next_block_ = std::max(next_block_, blocks_read);
  rows.fraction = advance_to(fraction);
  return has_rows;
}

double ShardSource::advance_to(double fraction) {
  const double step = fraction - std::exchange(fraction_, fraction);
  return queue_->advance(step * static_cast<double>(shard_->version.stamp.size));
}

std::optional<Batch> ShardSource::next() {
  if (!shard_) {
    const auto index = queue_->take();
    if (!index) return std::nullopt;
    start_shard(*index);
  }
  const auto rows = std::make_shared<ShardRows>();
  rows->shard = shard_;
  Batch batch{.raw = rows};
  try {
    rows->is_last = shard_->has_failed || !read(batch, *rows);
  } catch (const Error& error) {
    rows->failure = error.what();
    rows->is_last = true;
    rows->json = {};
    batch.items.clear();
  }
  if (rows->is_last) {
    advance_to(1);
    shard_.reset();
    reader_.reset();
  }
  return batch;
}

}  // namespace webkind
