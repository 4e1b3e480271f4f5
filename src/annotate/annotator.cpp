#include "annotate/annotator.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <deque>
#include <set>

#include "annotate/shard_writer.h"
#include "base/option_names.h"
#include "base/strings.h"
#include "model/catalogue.h"
#include "rules/short_forms.h"
#include "tasks/kinds.h"
#include "tasks/models.h"
#include "webkind/error.h"

namespace webkind {
namespace {

namespace fs = std::filesystem;

std::size_t count_words(std::string_view text) {
  const auto is_blank = [](char c) { return static_cast<unsigned char>(c) <= ' '; };
  std::size_t words = !text.empty() && !is_blank(text[0]) ? 1 : 0;
  for (std::size_t i = 1; i < text.size(); ++i)
    words += static_cast<std::size_t>(is_blank(text[i - 1])) &
             static_cast<std::size_t>(!is_blank(text[i]));
  return words;
}

void add_up(Tally& total, Tally part) {
  total = {total.documents + part.documents, total.words + part.words};
}

void add_up(AnnotationSummary& total, const AnnotationSummary& part) {
  add_up(total.all, part.all);
  total.errors += part.errors;
  total.shards_found_done += part.shards_found_done;
  for (const auto& [model, labels] : part.labels) {
    for (const auto& [label, tally] : labels) add_up(total.labels[model][label], tally);
  }
}

/// Lists all that a shard's content depends on besides its input.
std::string settings_of(const LoadedModels& models, const ClassifierOptions& reading,
                        const AnnotateOptions& options) {
  std::string settings = "version 1\n";
  for (const auto& model : models)
    settings += fmt::format("model {} {}\n", model->info()->name, model->info()->checksum);
  if (!options.where.empty()) settings += fmt::format("where {}\n", options.where);
  if (!reading.use_other) settings += "use_other false\n";
  for (const auto& path : reading.known)
    settings += fmt::format("known {} {}\n", path.filename().string(), FileStamp::of(path).size);
  return settings + fmt::format(
                        "format {}\ncolumns {}\nonly {}\nmin_score {}\ntop {}\nexplain {}\ntags "
                        "{}\nuse_url {}\nuse_known {}\nencoding {}\nmain_text {}\n",
                        options.format ? static_cast<int>(*options.format) : -1, options.columns,
                        options.only, options.min_score.value_or(0), reading.top, reading.explain,
                        reading.tags, reading.use_url, reading.use_known, reading.encoding,
                        reading.main_text);
}

/// Throws Error where two inputs would give one shard, or a shard would replace an input.
void require_distinct_names(const std::vector<fs::path>& inputs, const AnnotateOptions& options) {
  std::map<std::string, const fs::path*> by_name;
  std::set<fs::path> sources;
  for (const fs::path& input : inputs) sources.insert(canonical(input));
  for (const fs::path& input : inputs) {
    const std::string name = output_name_of(input, options.format);
    if (const auto [first, is_new] = by_name.emplace(name, &input); !is_new)
      throw UsageError(fmt::format("{} and {} would both give the shard {}",
                                   first->second->string(), input.string(), name));
    if (sources.contains(weakly_canonical(options.output / name)))
      throw UsageError((options.output / name).string() +
                       with_options(" is an input; choose another `output`"));
  }
}

/// One input on its way to its shard. Jobs share it, and the last of them ends it.
struct Shard {
  fs::path input;
  std::string name;
  std::unique_ptr<ShardReader> reader;
  std::unique_ptr<DraftFile> draft;
  std::unique_ptr<ShardWriter> writer;
  AnnotationSummary counts;
};

class Annotator {
 public:
  Annotator(const AnnotateOptions& options, const LoadedModels& models,
            const ClassifierOptions& reading)
      : options_(&options),
        pages_(make_task(Kind::page, models, reading)),
        filter_(rule_to_keep(
            {.only = options.only, .min_score = options.min_score, .where = options.where},
            pages_->rule_names())),
        folder_(options.output, settings_of(models, reading, options)) {
    ClassifierOptions with_text = reading;
    with_text.main_text = true;
    archived_ = make_task(Kind::page, models, with_text);
    const auto reads_text = [](const auto& model) {
      return is_among(model->info()->kind, item_kind(Kind::text).model_kinds);
    };
    if (std::ranges::all_of(models, reads_text) && !reading.main_text)
      texts_ = make_task(Kind::text, models, reading);
  }

  AnnotationSummary run(const std::vector<fs::path>& inputs) {
    for (std::size_t i = options_->shard; i < inputs.size(); i += options_->shard_count) {
      if (const auto counts =
              folder_.finished(output_name_of(inputs[i], options_->format), inputs[i])) {
        add_up(summary_, *counts);
        continue;
      }
      waiting_.push_back(inputs[i]);
      all_bytes_ += static_cast<double>(FileStamp::of(inputs[i]).size);
    }
    run_in_order(pages_->options().threads, [this] { return next_job(); });
    return std::move(summary_);
  }

 private:
  /// An input that cannot be read costs only its own shard, while a failure to write ends the run.
  Job next_job() {
    if (!current_ && waiting_.empty()) return {};
    if (!current_) {
      current_ = std::make_shared<Shard>(waiting_.front(),
                                         output_name_of(waiting_.front(), options_->format));
      waiting_.pop_front();
      current_->draft = std::make_unique<DraftFile>(options_->output / current_->name);
    }
    const std::shared_ptr<Shard> shard = current_;
    const auto size = static_cast<double>(FileStamp::of(shard->input).size);
    Delivery end = [this, shard] { publish(*shard); };
    try {
      if (!shard->reader) {
        shard->reader =
            ShardReader::open(shard->input, options_->columns, pages_->options().threads);
        shard->writer =
            ShardWriter::open(*shard->draft, shard->name, shard->input, *shard->reader, *pages_);
      }
      if (auto make_rows = shard->reader->next()) {
        const double fraction =
            (bytes_read_ + (size * shard->reader->fraction_read())) / (all_bytes_ + 1);
        return [this, shard, fraction, make_rows = std::move(make_rows)] {
          return annotate(shard, make_rows(), fraction);
        };
      }
    } catch (const Error& error) {
      const std::string message = contains(error.what(), shard->input.string())
                                      ? error.what()
                                      : shard->input.string() + ": " + error.what();
      end = [this, message] { summary_.failures.push_back(message); };
    }
    bytes_read_ += size;
    current_.reset();
    return [end] { return end; };
  }

  Delivery annotate(const std::shared_ptr<Shard>& shard, ShardRows rows, double fraction) {
    const Task* task =
        texts_ && std::ranges::none_of(rows.items, &Item::has_bytes) ? texts_.get() : pages_.get();
    if (shard_type_of(shard->input) == ShardType::archive) task = archived_.get();
    Batch batch{.items = std::move(rows.items)};
    task->run(batch);
    AnnotationSummary counts;
    std::vector<Record*> kept;
    for (std::size_t i = 0; i < batch.records.size(); ++i) {
      Record& record = batch.records[i];
      const Tally tally{1, count_words(record.text ? *record.text : batch.items[i].text())};
      add_up(counts.all, tally);
      counts.errors += record.status == Status::error ? 1 : 0;
      for (const Prediction& said : record.predictions)
        add_up(counts.labels[said.model->name][said.label], tally);
      kept.push_back(filter_.holds(record) ? &record : nullptr);
    }
    return [this, shard, fraction, counts = std::move(counts),
            write = shard->writer->prepare(std::move(rows), kept)] {
      write();
      add_up(shard->counts, counts);
      documents_ += counts.all.documents;
      const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
      if (options_->on_progress) options_->on_progress({documents_, fraction, spent.count()});
    };
  }

  void publish(Shard& shard) {
    shard.writer->finish();
    folder_.write_note(shard.name, shard.input, shard.counts);
    if (shard.draft) shard.draft->publish();
    add_up(summary_, shard.counts);
    ++summary_.shards_written;
  }

  const AnnotateOptions* options_;
  std::unique_ptr<const Task> pages_;
  std::unique_ptr<const Task> archived_;
  /// It is null where the models or the options need the task for pages.
  std::unique_ptr<const Task> texts_;
  Rule filter_;
  OutputFolder folder_;
  std::deque<fs::path> waiting_;
  std::shared_ptr<Shard> current_;
  double all_bytes_ = 0;
  double bytes_read_ = 0;
  std::size_t documents_ = 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  AnnotationSummary summary_;
};

}  // namespace

AnnotationSummary run_annotation(const std::vector<fs::path>& inputs,
                                 const AnnotateOptions& options, LoadedModels models,
                                 ClassifierOptions reading) {
  if (options.shard >= options.shard_count)
    throw UsageError(
        with_options("`shard` counts from 0, and must be less than the number of shards"));
  for (const auto& [role, name] : options.columns) {
    if (role != "text" && role != "html" && role != "url")
      throw UsageError("unknown role '" + role + "'; the roles are text, html and url");
  }
  const std::vector<fs::path> shards = shards_among(inputs, options.output);
  require_distinct_names(shards, options);
  if (models.empty()) models = load_models(default_model_names(Kind::text, Purpose::corpus));
  reading.images = ImageUse::never;
  return Annotator(options, models, reading).run(shards);
}

}  // namespace webkind
