#pragma once

#include <arrow/api.h>
#include <arrow/io/interfaces.h>
#include <arrow/ipc/writer.h>
#include <parquet/arrow/schema.h>
#include <parquet/arrow/writer.h>
#include <parquet/file_writer.h>

#include <memory>
#include <utility>
#include <vector>

#include "formats/tables/parquet/arrow_json.h"
#include "formats/tables/parquet/arrow_status.h"

// Parquet has types that Arrow lacks, such as INT96, INTERVAL and ENUM. So the schema that Arrow
// would write gets them back from the file that was read.

// NOLINTBEGIN(misc-no-recursion): `check_footer` limits the depth

namespace webkind::parquet_module {

/// Arrow cannot write views that lie within a struct. Parquet stores them as any other strings, so
/// they are written as those, and the schema that is stored still calls them views.
inline std::shared_ptr<arrow::DataType> without_views(
    const std::shared_ptr<arrow::DataType>& type) {
  if (type->id() == arrow::Type::STRING_VIEW) return arrow::utf8();
  if (type->id() == arrow::Type::BINARY_VIEW) return arrow::binary();
  arrow::FieldVector fields = type->fields();
  for (auto& field : fields) field = field->WithType(without_views(field->type()));
  if (type->id() == arrow::Type::STRUCT) return arrow::struct_(fields);
  if (type->id() == arrow::Type::LIST) return arrow::list(fields[0]);
  if (type->id() == arrow::Type::LARGE_LIST) return arrow::large_list(fields[0]);
  const auto* fixed = dynamic_cast<const arrow::FixedSizeListType*>(type.get());
  return fixed == nullptr ? type : arrow::fixed_size_list(fields[0], fixed->list_size());
}

inline std::shared_ptr<arrow::Schema> without_views(const arrow::Schema& schema) {
  return arrow::schema(without_views(arrow::struct_(schema.fields()))->fields());
}

/// `sources` has the original of each leaf that has one, and `leaf` counts the leaves so far.
inline parquet::schema::NodePtr with_source_types(
    const parquet::schema::Node& node, const std::vector<const parquet::ColumnDescriptor*>& sources,
    std::size_t& leaf) {
  using parquet::schema::GroupNode;
  using parquet::schema::PrimitiveNode;
  if (const auto* group = dynamic_cast<const GroupNode*>(&node)) {
    parquet::schema::NodeVector fields;
    fields.reserve(static_cast<std::size_t>(group->field_count()));
    for (int i = 0; i < group->field_count(); ++i)
      fields.push_back(with_source_types(*group->field(i), sources, leaf));
    const auto annotation = node.logical_type()->is_none() ? nullptr : node.logical_type();
    return GroupNode::Make(node.name(), node.repetition(), fields, annotation, node.field_id());
  }
  const auto* type = &dynamic_cast<const PrimitiveNode&>(node);
  if (const std::size_t index = leaf++; index < sources.size()) {
    const auto& source = dynamic_cast<const PrimitiveNode&>(*sources[index]->schema_node());
    const bool has_same_bytes = source.physical_type() == type->physical_type() &&
                                (source.physical_type() != parquet::Type::FIXED_LEN_BYTE_ARRAY ||
                                 source.type_length() == type->type_length());
    if (source.physical_type() == parquet::Type::INT96 ||
        (has_same_bytes && source.logical_type()->is_valid()))
      type = &source;
  }
  return PrimitiveNode::Make(node.name(), node.repetition(), type->logical_type(),
                             type->physical_type(), type->type_length(), node.field_id());
}

/// Opens writers as Arrow's own `Open` would, but for the types of the first leaves. They take
/// batches without views. Threads may share it.
class FilePlan {
 public:
  FilePlan(const arrow::Schema& schema,
           const std::vector<const parquet::ColumnDescriptor*>& sources, arrow::MemoryPool* pool)
      : properties_(parquet::WriterProperties::Builder()
                        .memory_pool(pool)
                        ->compression(arrow::Compression::ZSTD)
                        ->disable_write_page_index()
                        ->build()),
        batch_schema_(without_views(schema)),
        notes_(schema.metadata() ? schema.metadata()->Copy()
                                 : std::make_shared<arrow::KeyValueMetadata>()) {
    std::shared_ptr<parquet::SchemaDescriptor> usual;
    check(parquet::arrow::ToParquetSchema(&schema, *properties_,
                                          *parquet::default_arrow_writer_properties(), &usual));
    std::size_t leaf = 0;
    root_ = std::static_pointer_cast<parquet::schema::GroupNode>(
        with_source_types(*usual->group_node(), sources, leaf));
    const auto serialised = take(arrow::ipc::SerializeSchema(schema, pool));
    check(notes_->Set("ARROW:schema", encode_base64(std::string_view(*serialised))));
  }

  [[nodiscard]] std::unique_ptr<parquet::arrow::FileWriter> open(
      std::shared_ptr<arrow::io::OutputStream> out) const {
    std::unique_ptr<parquet::arrow::FileWriter> file;
    check(parquet::arrow::FileWriter::Make(
        properties_->memory_pool(),
        parquet::ParquetFileWriter::Open(std::move(out), root_, properties_, notes_), batch_schema_,
        parquet::default_arrow_writer_properties(), &file));
    return file;
  }

 private:
  std::shared_ptr<parquet::WriterProperties> properties_;
  std::shared_ptr<arrow::Schema> batch_schema_;
  std::shared_ptr<arrow::KeyValueMetadata> notes_;
  std::shared_ptr<parquet::schema::GroupNode> root_;
};

}  // namespace webkind::parquet_module

// NOLINTEND(misc-no-recursion)
