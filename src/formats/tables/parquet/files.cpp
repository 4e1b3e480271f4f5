// The module that reads and writes Parquet. Nothing else links Arrow.

#include <arrow/c/bridge.h>
#include <arrow/compute/cast.h>
#include <arrow/compute/exec.h>
#include <arrow/util/byte_size.h>
#include <parquet/arrow/writer.h>

#include "base/files.h"
#include "formats/tables/parquet/arrow_json.h"
#include "formats/tables/parquet/bounded_batches.h"
#include "formats/tables/parquet/file_schema.h"
#include "formats/tables/parquet/group_writer.h"
#include "formats/tables/parquet/joined_records.h"
#include "formats/tables/parquet/json_type.h"
#include "formats/tables/parquet_module.h"

namespace webkind::parquet_module {
namespace {

template <class Work>
auto naming(const std::filesystem::path& path, Work work) try {
  return work();
} catch (const std::exception& error) {
  fail_in(path, error.what());
}

/// What all rows of one file share.
struct Origin {
  std::filesystem::path path;
  /// Says for each of the file's columns which of a batch it is, or -1 where it is not read.
  std::vector<int> batch_columns;
};

class Rows final : public ParquetRows {
 public:
  Rows(SizedBatch batch, std::shared_ptr<const Origin> origin)
      : batch_(std::move(batch)), origin_(std::move(origin)) {}

  [[nodiscard]] std::size_t size() const override {
    return static_cast<std::size_t>(batch_.rows->num_rows());
  }
  [[nodiscard]] std::size_t bytes() const override {
    return static_cast<std::size_t>(batch_.bytes);
  }

  [[nodiscard]] Cell cell(std::size_t row, std::size_t column) const override {
    const int own = origin_->batch_columns[column];
    return own < 0 ? Cell() : cell_in(*batch_.rows->column(own), row, own);
  }

  [[nodiscard]] Cell field(std::size_t row, std::size_t column,
                           const std::string& name) const override {
    const int own = origin_->batch_columns[column];
    const auto objects =
        own < 0 ? nullptr : std::dynamic_pointer_cast<arrow::StructArray>(batch_.rows->column(own));
    const auto values = objects && objects->IsValid(static_cast<std::int64_t>(row))
                            ? objects->GetFieldByName(name)
                            : nullptr;
    return values ? cell_in(*values, row, own) : Cell();
  }

  [[nodiscard]] std::string json(std::size_t row) const override {
    std::string out = "{";
    for (int column = 0; column < batch_.rows->num_columns(); ++column) {
      append_json_string(out.append(column == 0 ? "" : ","), batch_.rows->column_name(column));
      append_value(out += ':', *batch_.rows->column(column), row, column);
    }
    return out + '}';
  }

  [[nodiscard]] arrow::ArrayVector columns() const { return batch_.rows->columns(); }

 private:
  /// `array` lies within this column of the batch.
  [[nodiscard]] Cell cell_in(const arrow::Array& array, std::size_t row, int column) const {
    const auto index = static_cast<std::int64_t>(row);
    if (const auto bytes = array.IsNull(index) ? std::nullopt : bytes_at(array, index))
      return {std::string(*bytes)};
    Cell cell{.is_json = true};
    append_value(cell.text, array, row, column);
    return cell.text.starts_with('"') ? Cell{cell.text.substr(1, cell.text.size() - 2)} : cell;
  }

  void append_value(std::string& out, const arrow::Array& array, std::size_t row, int column) const
      try {
    append_json_value(out, array, static_cast<std::int64_t>(row));
  } catch (const Error& error) {
    fail_in(origin_->path,
            fmt::format("the column '{}': {}", batch_.rows->column_name(column), error.what()));
  }

  SizedBatch batch_;
  std::shared_ptr<const Origin> origin_;
};

class Reader final : public ParquetReader {
 public:
  Reader(const std::filesystem::path& path, const std::vector<std::string>& read_columns)
      : file(std::make_shared<SourceFile>(path, read_columns)),
        batches_(file),
        origin_(std::make_shared<Origin>(path)) {
    origin_->batch_columns.assign(file->schema->fields().size(), -1);
    for (int own = 0; const std::size_t column : file->columns)
      origin_->batch_columns[column] = own++;
  }

  [[nodiscard]] std::vector<std::string> columns() const override {
    return file->schema->field_names();
  }
  [[nodiscard]] double fraction_read() const override {
    return static_cast<double>(rows_read_) / static_cast<double>(file->metadata->num_rows() + 1);
  }

  std::shared_ptr<const ParquetRows> next(Chores* chores) override {
    SizedBatch batch = naming(origin_->path, [&] { return batches_.next(chores); });
    if (!batch.rows) return nullptr;
    rows_read_ += batch.rows->num_rows();
    return std::make_shared<const Rows>(std::move(batch), origin_);
  }

  std::shared_ptr<SourceFile> file;

 private:
  BoundedBatches batches_;
  std::shared_ptr<Origin> origin_;
  std::int64_t rows_read_ = 0;
};

class Writer final : public ParquetWriter {
 public:
  Writer(std::filesystem::path path, const SourceFile* other, JsonType type,
         std::shared_ptr<arrow::DataType> record_type)
      : path_(std::move(path)), type_(std::move(type)), record_type_(std::move(record_type)) {
    arrow::FieldVector fields = other != nullptr ? other->schema->fields() : type_.fields();
    const auto earlier = std::ranges::find(fields, record_field, &arrow::Field::name);
    std::shared_ptr<arrow::Array> records = take(arrow::MakeEmptyArray(record_type_));
    if (earlier != fields.end()) {
      earlier_ = static_cast<std::size_t>(earlier - fields.begin());
      records = joined_records(*take(arrow::MakeArrayOfNull((*earlier)->type(), 0)), records);
      fields.erase(earlier);
    }
    fields.push_back(arrow::field(record_field, records->type()));
    const auto notes =
        other != nullptr && other->schema->metadata() ? other->schema->metadata()->Copy() : nullptr;
    // Spark would go by this list of columns, which lacks the new ones.
    if (notes) std::ignore = notes->Delete("org.apache.spark.sql.parquet.row.metadata");
    const auto stored = arrow::schema(std::move(fields), notes);
    schema_ = without_views(*stored);
    file_ = std::make_unique<GroupWriter>(
        path_, std::make_shared<FilePlan>(*stored, kept_leaves_of(other), RationedPool::shared()));
  }

  Delivery prepare(const ParquetRows* rows, const std::vector<std::string>& objects,
                   ArrowArray& records, Chores* chores) override {
    auto kept = naming(path_, [&] {
      auto answers = take(arrow::ImportArray(&records, record_type_));
      return kept_rows_of(rows != nullptr ? dynamic_cast<const Rows&>(*rows).columns()
                                          : type_.array_of(objects)->fields(),
                          std::move(answers));
    });
    if (!kept) return {};
    return [this, chores, batch = SizedBatch{kept, arrow::util::TotalBufferSize(*kept)}] {
      naming(path_, [&] { file_->write(batch, chores); });
    };
  }

  void finish() override {
    naming(path_, [&] { file_->finish(); });
  }

 private:
  [[nodiscard]] std::vector<const parquet::ColumnDescriptor*> kept_leaves_of(
      const SourceFile* other) const {
    std::vector<const parquet::ColumnDescriptor*> leaves;
    if (other == nullptr) return leaves;
    const parquet::SchemaDescriptor& source = *other->metadata->schema();
    const parquet::schema::Node* earlier =
        earlier_ ? source.group_node()->field(static_cast<int>(*earlier_)).get() : nullptr;
    for (int i = 0; i < source.num_columns(); ++i) {
      if (source.GetColumnRoot(i) != earlier) leaves.push_back(source.Column(i));
    }
    return leaves;
  }

  /// Gives the rows whose answers are not null, or null where there are none.
  [[nodiscard]] std::shared_ptr<arrow::RecordBatch> kept_rows_of(
      arrow::ArrayVector columns, std::shared_ptr<arrow::Array> answers) const {
    if (earlier_) {
      answers = joined_records(*columns[*earlier_], answers);
      columns.erase(columns.begin() + static_cast<std::ptrdiff_t>(*earlier_));
    }
    columns.push_back(answers);
    arrow::compute::ExecContext context(RationedPool::shared());
    for (int i = 0; auto& column : columns) {
      const auto& type = schema_->field(i++)->type();
      if (!column->type()->Equals(*type))
        column = take(
            arrow::compute::Cast(*column, type, arrow::compute::CastOptions::Safe(), &context));
    }
    auto batch = arrow::RecordBatch::Make(schema_, answers->length(), std::move(columns));
    if (answers->null_count() == 0) return batch;
    arrow::RecordBatchVector runs;
    for (std::int64_t start = 0, end = 0; start < answers->length(); start = ++end) {
      while (end < answers->length() && answers->IsValid(end)) ++end;
      if (end > start) runs.push_back(batch->Slice(start, end - start));
    }
    if (runs.empty()) return nullptr;
    return take(arrow::ConcatenateRecordBatches(runs, RationedPool::shared()));
  }

  std::filesystem::path path_;
  JsonType type_;
  std::shared_ptr<arrow::DataType> record_type_;
  /// Index of the input's column that has the records of an earlier pass.
  std::optional<std::size_t> earlier_;
  std::shared_ptr<arrow::Schema> schema_;
  std::unique_ptr<GroupWriter> file_;
};

std::unique_ptr<ParquetReader> open(const std::filesystem::path& path,
                                    const std::vector<std::string>& read_columns) {
  return naming(path, [&] { return std::make_unique<Reader>(path, read_columns); });
}

std::unique_ptr<ParquetWriter> create(const std::filesystem::path& path, const ParquetReader* other,
                                      const std::function<bool(std::string&)>& next_sample,
                                      ArrowSchema& record_type) {
  const auto records = take(arrow::ImportType(&record_type));
  JsonType type(record_field);
  for (std::string sample; next_sample(sample);) type.widen(sample);
  type.settle();
  const auto* source = other == nullptr ? nullptr : dynamic_cast<const Reader&>(*other).file.get();
  return naming(path,
                [&] { return std::make_unique<Writer>(path, source, std::move(type), records); });
}

}  // namespace
}  // namespace webkind::parquet_module

extern "C" WEBKIND_API const webkind::ParquetModule webkind_module{
    .open = webkind::parquet_module::open, .create = webkind::parquet_module::create};
