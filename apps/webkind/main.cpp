#include <fmt/format.h>

#include <unistd.h>
#include <algorithm>
#include <atomic>
#include <csignal>
#include <iostream>
#include <sstream>

#include "arguments.h"
#include "console.h"
#include "flag_names.h"
#include "inputs.h"
#include "load_models.h"
#include "serve/server.h"
#include "squid.h"
#include "webkind/webkind.h"

namespace webkind::command {
namespace {

constexpr int finished = 0;
constexpr int failed = 1;
constexpr int wrong_call = 2;

void print(const std::string& text) {
  if (!(std::cout << text << std::flush)) throw Error("the results could not be written");
}

/// Without any input, a block list is made of the known sites.
bool awaits_typing(const Arguments& arguments) {
  using enum OutputFormat;
  const InputOptions& input = arguments.input;
  const OutputFormat format = arguments.output.format;
  const bool writes_records =
      format == table || format == jsonl || format == csv || format == tsv || format == xlsx;
  const bool reads_standard_input =
      (input.arguments.empty() && input.files.empty() && writes_records) ||
      std::ranges::count(input.files, "-") > 0;
  return reads_standard_input && isatty(STDIN_FILENO) != 0;
}

template <class ClassifierOfKind>
int run_classifier(Arguments& arguments, Console& console) {
  sort_inputs(arguments, arguments.data.on_warning);
  const Kind kind = arguments.verb == "url" ? Kind::url : Kind::text;
  const ClassifierOfKind classifier(arguments.models.load(kind, arguments.data.reading),
                                    arguments.data.reading);
  const bool is_typed = awaits_typing(arguments);
  if (is_typed) console.say("waiting for one item on each line; Ctrl-D ends the input");
  // Records that scroll past show progress by themselves.
  const bool shows_records = arguments.output_file.empty() && isatty(STDOUT_FILENO) != 0;
  if (!arguments.is_quiet && !is_typed && !shows_records && isatty(STDERR_FILENO) != 0)
    arguments.output.on_progress = [&](const RunProgress& progress) { console.show(progress); };
  const RunSummary summary =
      arguments.output_file.empty()
          ? classifier.run(arguments.input, arguments.output, std::cout)
          : classifier.run(arguments.input, arguments.output, arguments.output_file);
  console.clear_progress();
  if (summary.errors > 0) {
    console.say(fmt::format("{} of {} items failed; the first: {}", summary.errors, summary.items,
                            summary.first_error));
  }
  return summary.unreadable > 0 ? failed : finished;
}

std::atomic<bool> is_interrupted = false;

int run_crawl(const Arguments& arguments, Console& console) {
  for (const int number : {SIGINT, SIGTERM})
    std::signal(number, [](int) { is_interrupted = true; });
  CrawlOptions options = arguments.crawl;
  options.should_stop = [] { return is_interrupted.load(); };
  if (!arguments.is_quiet)
    options.on_progress = [&](const CrawlProgress& progress) { console.show(progress); };
  const CrawlProgress end = crawl(arguments.input.arguments, options, std::cout,
                                  arguments.models.load(Kind::text, arguments.data.reading),
                                  arguments.data.reading, arguments.output);
  if (end.was_interrupted || !arguments.is_quiet)
    console.say(describe(end) +
                (end.was_interrupted ? "; interrupted, and the same command resumes" : ""));
  return end.was_interrupted ? failed : finished;
}

int run_annotate(const Arguments& arguments, Console& console) {
  AnnotateOptions options = arguments.annotate;
  if (arguments.lists_shards) {
    for (const auto& shard : find_shards(arguments.input.files, options.output))
      print(shard.string() + '\n');
    return finished;
  }
  options.where = arguments.output.where;
  options.only = arguments.output.only;
  options.min_score = arguments.output.min_score;
  if (!arguments.is_quiet)
    options.on_progress = [&](const AnnotationProgress& progress) { console.show(progress); };
  const AnnotationSummary summary =
      annotate(arguments.input.files, options,
               arguments.models.load(Kind::text, arguments.data.reading), arguments.data.reading);
  console.clear_progress();
  print(describe(summary));
  for (const std::string& failure : summary.failures) console.say(failure);
  if (!arguments.is_quiet || summary.errors > 0) {
    console.say(fmt::format(
        "shards: {} written, {} done before, {} failed; documents: {}, of which {} are bad",
        summary.shards_written, summary.shards_found_done, summary.failures.size(),
        summary.all.documents, summary.errors));
  }
  return summary.failures.empty() ? finished : failed;
}

int run_squid(const Arguments& arguments, Console& console) {
  if (isatty(STDIN_FILENO) != 0)
    console.say("waiting for one URL on each line; Ctrl-D ends the input");
  answer_squid(arguments.models.names, arguments.data.reading);
  return finished;
}

int run_server(const Arguments& arguments) {
  serve(arguments.serve, arguments.models, arguments.data.reading);
  return finished;
}

TrainingOptions training_of(const Arguments& arguments) {
  const std::vector<std::string>& labels = arguments.models.labels;
  if (labels.size() > 1) throw UsageError("training takes at most one --labels");
  TrainingOptions options = arguments.training;
  if (!labels.empty()) options.labels = labels.front();
  options.use_other = arguments.data.reading.use_other;
  return options;
}

int run_train(const Arguments& arguments, Console& console) {
  if (arguments.data.path.empty() && arguments.models.labels.empty())
    throw UsageError("name the labelled data, or categories with --labels; see --help");
  const TrainingSummary summary =
      train(arguments.data, arguments.output_file, training_of(arguments));
  const std::size_t labels = summary.model.labels.size();
  std::string message =
      fmt::format("wrote {}: {} from {} rows", arguments.output_file.string(),
                  labels > 0 ? fmt::format("{} labels", labels) : "learnt", summary.rows);
  if (!arguments.models.labels.empty()) message += " and their names";
  if (summary.validation_rows > 0) {
    message += fmt::format("; validation accuracy {:.4f} on {} rows", summary.validation_accuracy,
                           summary.validation_rows);
    const float threshold = summary.model.sure_threshold;
    if (labels > 0)
      message += threshold > 1 ? "; no answer is sure"
                               : fmt::format("; sure from a score of {:.2f}", threshold);
  }
  console.say(message);
  return summary.unreadable > 0 ? failed : finished;
}

std::vector<Evaluation> evaluations_for(const Arguments& arguments) {
  if (!arguments.folds) {
    const Kind kind = arguments.data.kind == Kind::url ? Kind::url : Kind::text;
    return evaluate(arguments.data, arguments.models.load(kind, arguments.data.reading),
                    arguments.evaluation);
  }
  const std::vector<Model> models = load_models(arguments.models.names);
  if (models.size() > 1) throw UsageError("--folds takes at most one --model");
  const TrainingOptions training =
      models.empty() ? training_of(arguments) : training_like(models[0], training_of(arguments));
  return {cross_validate(arguments.data, *arguments.folds, training, arguments.evaluation)};
}

int run_eval(const Arguments& arguments, Console& console) {
  const std::vector<Evaluation> evaluations = evaluations_for(arguments);
  console.clear_progress();
  print(format_evaluations(evaluations, arguments.output.format));
  return evaluations.front().unreadable > 0 ? failed : finished;
}

int run_models(const Arguments& arguments) {
  const std::vector<std::string>& names = arguments.models.names;
  std::vector<ModelInfo> models;
  for (const Model& model : load_models(names.empty() ? Model::shipped() : names)) {
    models.push_back(model.info());
  }
  if (names.empty() || arguments.output.format != OutputFormat::table) {
    print(format_models(models, arguments.output.format));
    return finished;
  }
  for (const ModelInfo& model : models) {
    std::istringstream card(model.card);
    for (std::string line; std::getline(card, line);) print(printable(line) + '\n');
  }
  return finished;
}

int run(Arguments arguments, Console& console) {
  arguments.data.on_warning = [&](const std::string& message) { console.say(message); };
  arguments.data.reading.on_warning = arguments.data.on_warning;
  if (!arguments.is_quiet) {
    arguments.training.on_progress = [&](const TrainingProgress& progress) {
      console.show(progress);
    };
  }
  if (arguments.verb == "url") return run_classifier<UrlClassifier>(arguments, console);
  if (arguments.verb == "text") return run_classifier<TextClassifier>(arguments, console);
  if (arguments.verb == "page") return run_classifier<PageClassifier>(arguments, console);
  if (arguments.verb == "forms") return run_classifier<FormClassifier>(arguments, console);
  if (arguments.verb == "image") return run_classifier<ImageClassifier>(arguments, console);
  if (arguments.verb == "annotate") return run_annotate(arguments, console);
  if (arguments.verb == "crawl") return run_crawl(arguments, console);
  if (arguments.verb == "report") {
    write_report(arguments.input.files, arguments.output_file, arguments.report);
    return finished;
  }
  if (arguments.verb == "squid") return run_squid(arguments, console);
  if (arguments.verb == "serve") return run_server(arguments);
  if (arguments.verb == "train") return run_train(arguments, console);
  return arguments.verb == "eval" ? run_eval(arguments, console) : run_models(arguments);
}

}  // namespace
}  // namespace webkind::command

int main(int argc, char** argv) {
  using namespace webkind::command;
  if (argc > 1 && (std::string_view(argv[1]) == "squid" || std::string_view(argv[1]) == "serve"))
    hold_back_sighup();
  webkind::spell_options_with(flag_of);
  Console console;
  try {
    auto arguments = parse_arguments({argv, static_cast<std::size_t>(argc)});
    return arguments ? run(std::move(*arguments), console) : finished;
  } catch (const webkind::UsageError& error) {
    console.say(error.what());
    return wrong_call;
  } catch (const std::exception& error) {
    console.say(error.what());
    return failed;
  }
}
