#pragma once

#include <arrow/api.h>
#include <arrow/io/file.h>
#include <parquet/arrow/reader.h>

#include <filesystem>
#include <memory>
#include <mutex>
#include <vector>

#include "base/limits.h"
#include "formats/tables/parquet/footer.h"
#include "formats/tables/parquet/int96.h"
#include "formats/tables/parquet/rationed_pool.h"
#include "formats/tables/table.h"

namespace webkind::parquet_module {

/// Decodes one row group at a time.
struct Decoder {
  arrow::ProxyMemoryPool pages{arrow::system_memory_pool()};
  std::unique_ptr<parquet::arrow::FileReader> reader;
};

/// An open Parquet file, which lends a decoder to each row group that is being read.
class SourceFile {
 public:
  /// Only the columns that `is_read` finds in `read_columns` are decoded.
  SourceFile(const std::filesystem::path& path, const std::vector<std::string>& read_columns)
      : bytes_(take(arrow::io::ReadableFile::Open(path, RationedPool::shared()))) {
    check_footer(*bytes_);
    std::unique_ptr<Decoder> first = make_decoder();
    check(first->reader->GetSchema(&schema));
    give_back(std::move(first));
    choose_leaves(read_columns);
  }

  std::unique_ptr<Decoder> lend() {
    std::unique_lock lock(mutex_);
    if (spare_.empty()) {
      lock.unlock();
      return make_decoder();
    }
    std::unique_ptr<Decoder> decoder = std::move(spare_.back());
    spare_.pop_back();
    return decoder;
  }

  void give_back(std::unique_ptr<Decoder> decoder) {
    const std::scoped_lock lock(mutex_);
    spare_.push_back(std::move(decoder));
  }

  std::shared_ptr<arrow::Schema> schema;
  std::shared_ptr<parquet::FileMetaData> metadata;
  /// The indices of the schema's columns that are decoded, and those of their leaves.
  std::vector<std::size_t> columns;
  std::vector<int> leaves;

 private:
  std::unique_ptr<Decoder> make_decoder() {
    auto decoder = std::make_unique<Decoder>();
    // A row group can be far larger than our memory, so it is streamed.
    parquet::ReaderProperties streaming(&decoder->pages);
    streaming.enable_buffered_stream();
    streaming.set_buffer_size(256 * limits::kibibyte);
    streaming.set_page_checksum_verification(true);
    parquet::arrow::FileReaderBuilder builder;
    check(builder.Open(bytes_, streaming, metadata));
    if (!metadata) {
      metadata = builder.raw_reader()->metadata();
      properties_.set_pre_buffer(false);
      // Without this, a UUID is any 16 bytes.
      properties_.set_arrow_extensions_enabled(true);
      properties_.set_coerce_int96_timestamp_unit(int96_unit_of(*builder.raw_reader()));
    }
    decoder->reader =
        take(builder.memory_pool(RationedPool::shared())->properties(properties_)->Build());
    return decoder;
  }

  void choose_leaves(const std::vector<std::string>& read_columns) {
    const parquet::SchemaDescriptor& all = *metadata->schema();
    for (int column = 0, leaf = 0; column < schema->num_fields(); ++column) {
      const bool is_wanted = is_read(schema->field(column)->name(), read_columns);
      const parquet::schema::Node* root = all.group_node()->field(column).get();
      const std::size_t leaves_before = leaves.size();
      for (; leaf < all.num_columns() && all.GetColumnRoot(leaf) == root; ++leaf) {
        if (is_wanted) leaves.push_back(leaf);
      }
      if (leaves.size() > leaves_before) columns.push_back(static_cast<std::size_t>(column));
    }
  }

  std::shared_ptr<arrow::io::RandomAccessFile> bytes_;
  parquet::ArrowReaderProperties properties_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Decoder>> spare_;
};

}  // namespace webkind::parquet_module
