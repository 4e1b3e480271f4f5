#include "annotate/shard_reader.h"

#include <utility>

#include "annotate/shard_files.h"
#include "base/limits.h"
#include "run/wacz_items.h"

namespace webkind {
namespace {

using Path = std::filesystem::path;

class JsonShard final : public ShardReader {
 public:
  JsonShard(const Path& path, const std::string& encoding) : lines_(path, encoding) {}

  bool next(Batch& batch, ShardRows& rows) override {
    rows.json = lines_.next();
    batch.bytes = rows.json.bytes;
    return !rows.json.lines.empty();
  }

  [[nodiscard]] double fraction_read() const override { return lines_.fraction_read(); }

 private:
  ShardLines lines_;
};

class ParquetShard final : public ShardReader {
 public:
  explicit ParquetShard(const Path& path) : reader_(load_module<ParquetModule>()->open(path, {})) {}

  bool next(Batch& batch, ShardRows& rows) override {
    rows.parquet = reader_->next(Chores::of_run());
    if (rows.parquet) batch.bytes = rows.parquet->bytes();
    return rows.parquet != nullptr;
  }

  [[nodiscard]] double fraction_read() const override { return reader_->fraction_read(); }
  [[nodiscard]] const ParquetReader* parquet() const override { return reader_.get(); }

 private:
  std::unique_ptr<ParquetReader> reader_;
};

class ArchiveShard final : public ShardReader {
 public:
  ArchiveShard(const Path& path, std::size_t threads) : size_(FileStamp::of(path).size) {
    if (content_extension(path) == ".wacz") {
      items_ = std::make_unique<WaczItems>(path, false);
    } else {
      items_ = std::make_unique<WarcItems>(path, false, threads);
    }
  }

  bool next(Batch& batch, ShardRows& rows) override {
    constexpr std::size_t batch_pages = 8;
    for (Item item; batch.items.size() < batch_pages && batch.bytes < limits::batch_bytes &&
                    items_->next(item);) {
      // Damage may have cost any number of pages, so the shard would not be whole.
      if (item.fault && item.fault->reason == reason::unreadable) throw Error(item.fault->message);
      if (!item.source) item.source.emplace();
      offset_ = item.source->offset.value_or(0);
      batch.bytes += item.bytes();
      batch.items.push_back(std::exchange(item, {}));
    }
    if (batch.items.empty()) rows.skipped_responses = items_->skipped_responses();
    return !batch.items.empty();
  }

  [[nodiscard]] double fraction_read() const override {
    return static_cast<double>(offset_) / static_cast<double>(size_ + 1);
  }

 private:
  std::unique_ptr<ItemSource> items_;
  std::uint64_t size_;
  std::uint64_t offset_ = 0;
};

}  // namespace

std::unique_ptr<ShardReader> ShardReader::open(const Path& path, const TaskOptions& options) {
  const ShardType type = require_shard(path);
  if (type == ShardType::archive) {
    // Shards that are read side by side share the threads that inflate.
    const Chores* chores = Chores::of_run();
    return std::make_unique<ArchiveShard>(path, chores == nullptr ? 1 : chores->threads());
  }
  if (type == ShardType::parquet) return std::make_unique<ParquetShard>(path);
  return std::make_unique<JsonShard>(path, options.reading.encoding);
}

}  // namespace webkind
