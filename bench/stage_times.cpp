// usage: stage_times STAGE FILE...   Prints the seconds that one stage of the work takes alone.
//
// "url", "text" and "page" read the files as that verb does, and make items of them.
// "tokenize" and "inflate" are the least work that any reader of HTML or gzip has to do.
//
// "serial-VERB" runs that verb on two threads, and prints three times of the processor: what one
// thread at a time spends on reading, and on writing, and that of the whole run without its start.
// "serial-annotate" takes a shard and a new folder, and the other verbs write to no file.

#include <fmt/format.h>

#include <chrono>
#include <ctime>
#include <exception>
#include <fstream>
#include <functional>
#include <span>

#include "annotate/row_task.h"
#include "annotate/shard_sink.h"
#include "annotate/shard_source.h"
#include "base/limits.h"
#include "formats/streams/byte_stream.h"
#include "model/catalogue.h"
#include "output/record_writer.h"
#include "run/batch_reader.h"
#include "run/pipeline.h"
#include "tasks/models.h"
#include "web/html/outline.h"

namespace webkind {
namespace {

using Paths = std::vector<std::filesystem::path>;

double seconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double read_items(Kind kind, const Paths& files) {
  const Pipeline pipeline(kind, {}, {.threads = 1});
  const RunInput input = pipeline.open({.files = files});
  return seconds_of([&] {
    for (Item item; input.items->next(item);) {
    }
  });
}

double tokenize(const Paths& files) {
  struct Idle {
    void start_tag(const StartTag& /*tag*/) {}
  } idle;
  double seconds = 0;
  for (const auto& file : files) {
    const std::string html = read_file(file, limits::document_bytes).value_or("");
    seconds += seconds_of([&] { Outline(html).read(idle); });
  }
  return seconds;
}

double inflate(const std::filesystem::path& file) {
  ByteStream stream(file);
  stream.inflate_on(1);
  std::string block(256 * limits::kibibyte, '\0');
  return seconds_of([&] {
    while (!stream.view(block).empty()) {
    }
  });
}

double seconds_on(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + (static_cast<double>(now.tv_nsec) / 1e9);
}

/// Stands for both ends of a run, and times the calls that are made one at a time.
class SerialTimes final : public BatchSource, public Sink {
 public:
  SerialTimes(BatchSource& source, Sink& sink) : source_(&source), sink_(&sink) {}

  std::string of_run(const Pipeline& pipeline) {
    const double start = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
    pipeline.run(*this, nullptr, *this);
    return fmt::format("{} {} {}", reading_, writing_,
                       seconds_on(CLOCK_PROCESS_CPUTIME_ID) - start);
  }

  std::optional<Batch> next() override {
    reading_ -= seconds_on(CLOCK_THREAD_CPUTIME_ID);
    std::optional<Batch> batch = source_->next();
    reading_ += seconds_on(CLOCK_THREAD_CPUTIME_ID);
    return batch;
  }

  Delivery prepare(const Batch& batch) override {
    return [this, deliver = sink_->prepare(batch)]() mutable {
      writing_ -= seconds_on(CLOCK_THREAD_CPUTIME_ID);
      std::exchange(deliver, {})();
      writing_ += seconds_on(CLOCK_THREAD_CPUTIME_ID);
    };
  }

 private:
  BatchSource* source_;
  Sink* sink_;
  double reading_ = 0;
  double writing_ = 0;
};

std::string serial_times(Kind kind, const Paths& files) {
  const Pipeline pipeline(kind, {}, {.threads = 2});
  const RunInput input = pipeline.open({.files = files});
  BatchReader batches(*input.items, pipeline.task().batch_size());
  std::ofstream nowhere("/dev/null");
  RecordWriter writer(pipeline.task(), {.format = OutputFormat::jsonl}, nowhere);
  return SerialTimes(batches, writer).of_run(pipeline);
}

std::string serial_times_of_annotate(const Paths& files) {
  const AnnotateOptions options{.output = files.at(1)};
  const Pipeline pipeline(
      make_row_task(load_models(default_model_names(Kind::text, Purpose::corpus)), {.threads = 2}));
  if (shard_type_of(files[0]) == ShardType::parquet) load_module<ParquetModule>();
  const OutputFolder folder(options.output, "");
  ShardQueue queue(plan_shards({files[0]}, options, {}));
  ShardSource source(queue, options, &folder, pipeline.task());
  AnnotationSummary summary;
  ShardSink sink(options, {}, &folder, summary);
  std::string times = SerialTimes(source, sink).of_run(pipeline);
  if (!summary.failures.empty()) throw Error(summary.failures.front());
  return times;
}

Kind kind_of(std::string_view stage) {
  if (stage.ends_with("url")) return Kind::url;
  return stage.ends_with("text") ? Kind::text : Kind::page;
}

std::string time_stage(std::string_view stage, const Paths& files) {
  if (stage == "serial-annotate") return serial_times_of_annotate(files);
  if (stage.starts_with("serial-")) return serial_times(kind_of(stage), files);
  if (stage == "tokenize") return fmt::to_string(tokenize(files));
  return fmt::to_string(stage == "inflate" ? inflate(files.at(0))
                                           : read_items(kind_of(stage), files));
}

}  // namespace
}  // namespace webkind

int main(int argc, char** argv) try {
  const std::span words(argv, static_cast<std::size_t>(argc));
  if (words.size() < 3) return 2;
  fmt::println("{}", webkind::time_stage(words[1], {words.begin() + 2, words.end()}));
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
