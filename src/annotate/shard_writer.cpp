#include "annotate/shard_writer.h"
#include <utility>

#include <fmt/format.h>

#include "base/strings.h"
#include "formats/decompressors.h"
#include "formats/json.h"
#include "formats/line_reader.h"
#include "formats/python_json.h"
#include "formats/zstd_stream.h"
#include "output/record_shape.h"
#include "record/record_json.h"
#include "webkind/error.h"

namespace webkind {
namespace {

constexpr std::string_view key = "webkind";

/// A page of an archive has no row yet, and its record gives one.
std::string archived_object(Record& record) {
  return fmt::format(R"({{"id":{},"url":{},"title":{},"text":{}}})",
                     json_string(record.source.value_or(Source()).record_id),
                     json_string(record.input),
                     json_string(std::exchange(record.title, {}).value_or("")),
                     json_string(std::exchange(record.text, {}).value_or("")));
}

/// The row itself stands for a record's input and, from an archive, for its title and text.
Slot layout_in_shard(const Task& task, const std::filesystem::path& input) {
  RecordShape shape = shape_of(task);
  shape.input = false;
  shape.main_text = shape.main_text && shard_type_of(input) != ShardType::archive;
  return layout_of(shape);
}

std::string annotated(std::string object, const Record& record, const Slot& layout) {
  std::string json;
  append_json(json, record, layout);
  return with_member(std::move(object), key, json);
}

/// Has every field that a record of this task can have, so that all shards get one schema.
Record fullest_record(const Task& task) {
  constexpr float fraction = 0.5F;
  Record record{.reason = "-", .error = "-", .language = "-", .warnings = {"-"}};
  for (const auto& model : task.reported_models()) {
    Prediction& said = record.predictions.emplace_back(model, "-", fraction, false,
                                                       std::vector(model->labels.size(), fraction));
    said.labels = {"-"};
    if (task.options().explain) said.words = {{"-", fraction}};
    if (task.options().top > 0) said.top = {"-"};
    if (model->kind == Kind::url) said.known = {"-", {"-"}};
  }
  for (const std::string& tag : task.tag_names()) record.tags.push_back({tag, fraction});
  if (task.options().main_text) record.title = record.text = "-";
  return record;
}

class JsonWriter final : public ShardWriter {
 public:
  JsonWriter(DraftFile& draft, const std::string& name, Slot layout)
      : draft_(&draft), layout_(std::move(layout)), is_gzip_(to_lower(name).ends_with(".gz")) {
    if (to_lower(name).ends_with(".zst") || to_lower(name).ends_with(".zstd")) zstd_.emplace();
  }

  Delivery prepare(ShardRows rows, std::span<Record* const> records) override {
    std::string lines;
    for (std::size_t i = 0; i < records.size(); ++i) {
      if (records[i] == nullptr) continue;
      if (rows.parquet) {
        lines += annotated(rows.parquet->json(i), *records[i], layout_);
      } else {
        lines += annotated(
            rows.objects.empty() ? archived_object(*records[i]) : std::move(rows.objects[i]),
            *records[i], layout_);
      }
      lines += '\n';
    }
    if (is_gzip_) lines = compress(Compression::gzip, lines);
    return [this, lines = std::move(lines)] {
      draft_->append(zstd_ ? zstd_->add(lines, false) : lines);
    };
  }

  void finish() override {
    if (zstd_) draft_->append(zstd_->add("", true));
    // A file without any member is no gzip.
    if (is_gzip_ && FileStamp::of(draft_->path()).size == 0)
      draft_->append(compress(Compression::gzip, ""));
  }

 private:
  DraftFile* draft_;
  Slot layout_;
  bool is_gzip_;
  std::optional<ZstdStream> zstd_;
};

class ColumnWriter final : public ShardWriter {
 public:
  ColumnWriter(const DraftFile& draft, const std::filesystem::path& input,
               const ShardReader& reader, const Task& task)
      : layout_(layout_in_shard(task, input)) {
    Record fullest = fullest_record(task);
    std::string own = shard_type_of(input) == ShardType::archive ? archived_object(fullest) : "{}";
    std::string last_sample = annotated(std::move(own), fullest, layout_);
    // JSON Lines are read once more, since any row may bring another field.
    const auto again = shard_type_of(input) == ShardType::json_lines
                           ? std::make_unique<LineReader>(input)
                           : nullptr;
    const auto next_sample = [&](std::string& sample) {
      for (Line line; again && again->next(line);) {
        if (trim(line.text).empty()) continue;
        sample = standard_json(object_of_line(std::move(line.text)));
        return true;
      }
      sample = std::exchange(last_sample, {});
      return !sample.empty();
    };
    file_ = load_module<ParquetModule>()->create(draft.path(), reader.parquet(), next_sample);
  }

  Delivery prepare(ShardRows rows, std::span<Record* const> records) override {
    std::vector<std::string> objects(records.size());
    for (std::size_t i = 0; i < records.size(); ++i) {
      if (records[i] == nullptr) continue;
      if (rows.parquet) {
        objects[i] = annotated("{}", *records[i], layout_);
      } else {
        objects[i] = annotated(
            rows.objects.empty() ? archived_object(*records[i]) : standard_json(rows.objects[i]),
            *records[i], layout_);
      }
    }
    return file_->prepare(rows.parquet.get(), objects);
  }

  void finish() override { file_->finish(); }

 private:
  Slot layout_;
  std::unique_ptr<ParquetWriter> file_;
};

}  // namespace

std::unique_ptr<ShardWriter> ShardWriter::open(DraftFile& draft, const std::string& name,
                                               const std::filesystem::path& input,
                                               const ShardReader& reader, const Task& task) {
  if (shard_type_of(name) == ShardType::parquet)
    return std::make_unique<ColumnWriter>(draft, input, reader, task);
  return std::make_unique<JsonWriter>(draft, name, layout_in_shard(task, input));
}

}  // namespace webkind
