// The module that reads and writes Parquet. Nothing else links Arrow.

#include <arrow/c/bridge.h>
#include <arrow/io/file.h>
#include <arrow/util/byte_size.h>
#include <parquet/arrow/writer.h>

#include "base/files.h"
#include "base/limits.h"
#include "formats/tables/parquet/arrow_json.h"
#include "formats/tables/parquet/bounded_batches.h"
#include "formats/tables/parquet/json_type.h"
#include "formats/tables/parquet_module.h"

namespace webkind::parquet_module {
namespace {

constexpr std::int64_t row_group_bytes = 48 * limits::mebibyte;

template <class Work>
auto naming(const std::filesystem::path& path, Work work) try {
  return work();
} catch (const std::exception& error) {
  fail_in(path, error.what());
}

class Rows final : public ParquetRows {
 public:
  explicit Rows(std::shared_ptr<arrow::RecordBatch> rows)
      : batch(std::move(rows)), columns_(batch->columns()) {}

  [[nodiscard]] std::size_t size() const override {
    return static_cast<std::size_t>(batch->num_rows());
  }

  [[nodiscard]] std::size_t bytes() const override {
    return static_cast<std::size_t>(arrow::util::TotalBufferSize(*batch));
  }

  [[nodiscard]] Cell cell(std::size_t row, std::size_t column) const override {
    const arrow::Array& array = *columns_[column];
    const auto index = static_cast<std::int64_t>(row);
    if (const auto bytes = array.IsNull(index) ? std::nullopt : bytes_at(array, index))
      return {std::string(*bytes)};
    Cell cell{.is_json = true};
    append_json_value(cell.text, array, index);
    return cell.text.starts_with('"') ? Cell{cell.text.substr(1, cell.text.size() - 2)} : cell;
  }

  [[nodiscard]] std::string json(std::size_t row) const override {
    std::string out;
    append_json_value(out, *take(batch->ToStructArray()), static_cast<std::int64_t>(row));
    return out;
  }

  std::shared_ptr<arrow::RecordBatch> batch;

 private:
  arrow::ArrayVector columns_;
};

class Reader final : public ParquetReader {
 public:
  explicit Reader(std::filesystem::path path) : batches(path), path_(std::move(path)) {}

  [[nodiscard]] std::vector<std::string> columns() const override {
    return batches.schema->field_names();
  }
  [[nodiscard]] double fraction_read() const override {
    return static_cast<double>(rows_read_) / static_cast<double>(batches.metadata->num_rows() + 1);
  }

  std::shared_ptr<const ParquetRows> next() override {
    auto batch = naming(path_, [&] { return batches.next(); });
    if (!batch) return nullptr;
    rows_read_ += batch->num_rows();
    return std::make_shared<const Rows>(std::move(batch));
  }

  BoundedBatches batches;

 private:
  std::filesystem::path path_;
  std::int64_t rows_read_ = 0;
};

class Writer final : public ParquetWriter {
 public:
  Writer(std::filesystem::path path, const BoundedBatches* other, JsonType type,
         std::shared_ptr<arrow::DataType> record_type)
      : path_(std::move(path)), type_(std::move(type)), record_type_(std::move(record_type)) {
    arrow::FieldVector fields;
    parquet::ArrowWriterProperties::Builder types;
    for (int i = 0; other != nullptr && i < other->schema->num_fields(); ++i) {
      const auto& field = other->schema->field(i);
      if (field->name() == record_field) continue;
      fields.push_back(field);
      kept_.push_back(i);
    }
    // Spark writes times so, and cannot read the nanoseconds that they would otherwise become.
    for (int i = 0; other != nullptr && i < other->metadata->num_columns(); ++i) {
      if (other->metadata->schema()->Column(i)->physical_type() == parquet::Type::INT96)
        types.enable_deprecated_int96_timestamps();
    }
    fields.insert(fields.end(), type_.fields().begin(), type_.fields().end());
    fields.push_back(arrow::field(record_field, record_type_));
    const auto notes =
        other != nullptr && other->schema->metadata() ? other->schema->metadata()->Copy() : nullptr;
    // Spark would go by this list of columns, which lacks the new ones.
    if (notes) std::ignore = notes->Delete("org.apache.spark.sql.parquet.row.metadata");
    schema_ = arrow::schema(std::move(fields), notes);
    out_ = take(arrow::io::FileOutputStream::Open(path_));
    const auto properties = parquet::WriterProperties::Builder()
                                .memory_pool(RationedPool::shared())
                                ->compression(arrow::Compression::ZSTD)
                                ->build();
    file_ = take(parquet::arrow::FileWriter::Open(*schema_, RationedPool::shared(), out_,
                                                  properties, types.store_schema()->build()));
  }

  Delivery prepare(const ParquetRows* rows, const std::vector<std::string>& objects,
                   ArrowArray& records) override {
    const auto answers =
        naming(path_, [&] { return take(arrow::ImportArray(&records, record_type_)); });
    arrow::ArrayVector columns;
    for (const int column : kept_)
      columns.push_back(dynamic_cast<const Rows&>(*rows).batch->column(column));
    naming(path_, [&] {
      if (!type_.fields().empty())
        std::ranges::copy(type_.array_of(objects)->fields(), std::back_inserter(columns));
    });
    columns.push_back(answers);
    const auto batch = arrow::RecordBatch::Make(schema_, answers->length(), std::move(columns));
    arrow::RecordBatchVector runs;
    for (std::int64_t start = 0, end = 0; start < answers->length(); start = ++end) {
      while (end < answers->length() && answers->IsValid(end)) ++end;
      if (end > start) runs.push_back(batch->Slice(start, end - start));
    }
    return [this, runs = std::move(runs)] { naming(path_, [&] { write(runs); }); };
  }

  void finish() override {
    naming(path_, [&] {
      check(file_->Close());
      check(out_->Close());
    });
  }

 private:
  void write(const arrow::RecordBatchVector& runs) {
    for (const auto& run : runs) {
      if (group_bytes_ > row_group_bytes) {
        check(file_->NewBufferedRowGroup());
        group_bytes_ = 0;
      }
      group_bytes_ += take(arrow::util::ReferencedBufferSize(*run));
      check(file_->WriteRecordBatch(*run));
    }
  }

  std::filesystem::path path_;
  JsonType type_;
  std::shared_ptr<arrow::DataType> record_type_;
  std::vector<int> kept_;
  std::shared_ptr<arrow::Schema> schema_;
  std::shared_ptr<arrow::io::FileOutputStream> out_;
  std::unique_ptr<parquet::arrow::FileWriter> file_;
  std::int64_t group_bytes_ = 0;
};

std::unique_ptr<ParquetReader> open(const std::filesystem::path& path) {
  return naming(path, [&] { return std::make_unique<Reader>(path); });
}

std::unique_ptr<ParquetWriter> create(const std::filesystem::path& path, const ParquetReader* other,
                                      const std::function<bool(std::string&)>& next_sample,
                                      ArrowSchema& record_type) {
  const auto records = take(arrow::ImportType(&record_type));
  JsonType type(record_field);
  for (std::string sample; next_sample(sample);) type.widen(sample);
  type.settle();
  const auto* source = other == nullptr ? nullptr : &dynamic_cast<const Reader&>(*other).batches;
  return naming(path,
                [&] { return std::make_unique<Writer>(path, source, std::move(type), records); });
}

}  // namespace
}  // namespace webkind::parquet_module

extern "C" WEBKIND_API const webkind::ParquetModule webkind_module{
    .open = webkind::parquet_module::open, .create = webkind::parquet_module::create};
