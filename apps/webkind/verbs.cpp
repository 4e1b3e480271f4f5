#include "verbs.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <fstream>
#include <iostream>
#include <sstream>

#include "filter_models.h"
#include "help.h"
#include "inputs.h"
#include "load_models.h"
#include "serve/server.h"
#include "squid.h"
#include "webkind/webkind.h"

namespace webkind::command {
namespace {

void print(const std::string& text) {
  if (!(std::cout << text << std::flush)) throw Error("the results could not be written");
}

ModelSources sources_of(const UserSettings& settings) { return {settings.models, settings.labels}; }

/// Keeps the output from replacing a file that only the command reads. The library guards the files
/// that it reads itself.
void spare_own_files(const UserSettings& settings) {
  for (const auto& path : {settings.config_file, settings.card_file}) {
    if (std::error_code ignored; equivalent(path, settings.output_file, ignored) ||
                                 equivalent(path, settings.evaluation.mistakes, ignored))
      throw UsageError(path.string() +
                       ": this run reads that file, so it cannot be the --output too");
  }
}

void settle_output_file(UserSettings& settings) {
  if (settings.output_file == "-") settings.output_file.clear();
  if (settings.output_file.empty()) return;
  const auto format = output_format_of(settings.output_file);
  if (!format && !settings.format)
    throw UsageError(
        "--output takes its format from the extension .csv, .tsv, .jsonl or .xlsx; "
        "for another name, give --format");
  if (settings.format && format == OutputFormat::xlsx)
    throw UsageError("--output names a workbook, which takes no --format");
  if (format && !settings.format) settings.output.format = *format;
}

bool awaits_typing(const InputOptions& input) {
  const bool reads_standard_input =
      (input.arguments.empty() && input.files.empty() && !input.from_table) ||
      std::ranges::count(input.files, "-") > 0;
  return reads_standard_input && isatty(STDIN_FILENO) != 0;
}

/// Says whether a run writes a block list that only its filter decides, which needs no more models
/// than the helper does.
bool exports_filter(const UserSettings& settings) {
  const OutputOptions& output = settings.output;
  return output.format >= OutputFormat::pihole && output.format <= OutputFormat::rpz &&
         output.where.empty() && output.only.empty() && !output.min_score &&
         settings.classifier.tags.empty() && settings.models.empty() && settings.labels.empty();
}

template <class ClassifierOfKind>
int run_classifier(const UserSettings& given, Console& console) {
  constexpr bool is_of_urls = std::is_same_v<ClassifierOfKind, UrlClassifier>;
  UserSettings settings = given;
  settle_output_file(settings);
  constexpr bool takes_files = !is_of_urls && !std::is_same_v<ClassifierOfKind, TextClassifier> &&
                               !std::is_same_v<ClassifierOfKind, SiteClassifier>;
  sort_inputs(settings.input, takes_files, settings.classifier.on_warning);
  Kind kind = is_of_urls ? Kind::url : Kind::text;
  if (std::is_same_v<ClassifierOfKind, FormClassifier>) kind = Kind::form;
  const ClassifierOfKind classifier(exports_filter(settings)
                                        ? models_for(settings.classifier.filter)
                                        : sources_of(settings).load(kind, settings.classifier),
                                    settings.classifier);
  const bool is_typed = awaits_typing(settings.input);
  if (is_typed) console.say("waiting for one item on each line; Ctrl-D ends the input");
  // Records that scroll past show progress by themselves.
  const bool shows_records = settings.output_file.empty() && isatty(STDOUT_FILENO) != 0;
  if (!settings.is_quiet && !is_typed && !shows_records && isatty(STDERR_FILENO) != 0)
    settings.output.on_progress = [&](const RunProgress& progress) { console.show(progress); };
  const RunSummary summary =
      settings.output_file.empty()
          ? classifier.run(settings.input, settings.output, std::cout)
          : classifier.run(settings.input, settings.output, settings.output_file);
  console.clear_progress();
  if (summary.errors > 0) {
    console.say(fmt::format("{} of {} items failed; the first: {}", summary.errors, summary.items,
                            summary.first_error));
  }
  return summary.unreadable > 0 ? failed : finished;
}

/// Says whether `file` is the output of this run, and holds nothing but the records of an earlier
/// one.
bool is_own_output(const std::filesystem::path& file, const UserSettings& settings) {
  std::error_code ignored;
  if (weakly_canonical(absolute(file, ignored), ignored) !=
      weakly_canonical(absolute(settings.output_file, ignored), ignored))
    return false;
  if (!is_regular_file(file, ignored)) return !exists(file, ignored);
  std::string first_column;
  return !std::getline(std::ifstream(file), first_column, ',') || first_column == "input";
}

/// A settings file that also serves the filter names this run's output among the known sites.
int run_site(const UserSettings& given, Console& console) {
  UserSettings settings = given;
  if (!given.config_file.empty() && !given.output_file.empty())
    std::erase_if(settings.classifier.known,
                  [&](const auto& file) { return is_own_output(file, given); });
  // The closing count comes among the library's warnings, which --quiet does not hide.
  settings.classifier.on_warning = [&](const std::string& message) {
    if (!given.is_quiet || !message.starts_with("sites: ")) console.say(message);
  };
  return run_classifier<SiteClassifier>(settings, console);
}

std::atomic<bool> is_interrupted = false;

int run_crawl(const UserSettings& settings, Console& console) {
  for (const int number : {SIGINT, SIGTERM})
    std::signal(number, [](int) { is_interrupted = true; });
  CrawlOptions options = settings.crawl;
  options.should_stop = [] { return is_interrupted.load(); };
  if (!settings.is_quiet)
    options.on_progress = [&](const CrawlProgress& progress) { console.show(progress); };
  const Kind kind = options.find_forms ? Kind::form : Kind::text;
  const CrawlProgress end = crawl(settings.input.arguments, options, std::cout,
                                  sources_of(settings).load(kind, settings.classifier),
                                  settings.classifier, settings.output);
  if (end.was_interrupted || !settings.is_quiet)
    console.say(describe(end) +
                (end.was_interrupted ? "; interrupted, and the same command resumes" : ""));
  return end.was_interrupted ? failed : finished;
}

int run_annotate(const UserSettings& settings, Console& console) {
  AnnotateOptions options = settings.annotate;
  if (settings.lists_shards) {
    for (const auto& shard : find_shards(settings.input.files, options.output))
      print(shard.string() + '\n');
    return finished;
  }
  if (options.output.empty()) throw UsageError("--output is required; see --help");
  if (!settings.is_quiet)
    options.on_progress = [&](const AnnotationProgress& progress) { console.show(progress); };
  const AnnotationSummary summary =
      annotate(settings.input.files, options,
               sources_of(settings).load(Kind::text, settings.classifier), settings.classifier);
  console.clear_progress();
  if (options.output != "-") {
    print(describe(summary));
  } else if (!settings.is_quiet) {
    std::cerr << describe(summary);
  }
  for (const std::string& failure : summary.failures) console.say(failure);
  if (!settings.is_quiet || summary.errors > 0) console.say(describe_totals(summary));
  return summary.failures.empty() ? finished : failed;
}

int run_squid(const UserSettings& settings, Console& console) {
  if (isatty(STDIN_FILENO) != 0)
    console.say("waiting for one URL on each line; Ctrl-D ends the input");
  answer_squid(settings.models, settings.classifier);
  return finished;
}

int run_server(const UserSettings& settings, Console& /*console*/) {
  serve(settings.serve, sources_of(settings), settings.classifier);
  return finished;
}

TrainingOptions training_of(const UserSettings& settings) {
  const std::vector<std::string>& labels = settings.labels;
  if (labels.size() > 1) throw UsageError("training takes at most one --labels");
  TrainingOptions options = settings.training;
  if (!labels.empty()) options.labels = labels.front();
  options.use_other = settings.classifier.use_other;
  if (!settings.card_file.empty()) {
    const std::ifstream card(settings.card_file);
    if (!card) throw UsageError(settings.card_file.string() + " cannot be read");
    options.card = (std::ostringstream() << card.rdbuf()).str();
  }
  return options;
}

int run_train(const UserSettings& settings, Console& console) {
  if (settings.data.path.empty() && settings.labels.empty())
    throw UsageError("name the labelled data, or categories with --labels; see --help");
  const TrainingSummary summary = train(settings.data, settings.output_file, training_of(settings));
  const std::size_t labels = summary.model.labels.size();
  std::string message =
      fmt::format("wrote {}: {} from {} rows", settings.output_file.string(),
                  labels > 0 ? fmt::format("{} labels", labels) : "learnt", summary.rows);
  if (!settings.labels.empty()) message += " and their names";
  if (summary.validation_rows > 0) {
    message += fmt::format("; validation accuracy {:.4f} on {} rows", summary.validation_accuracy,
                           summary.validation_rows);
    const float threshold = summary.model.sure_threshold;
    if (labels > 0)
      message += threshold > 1 ? "; no answer is sure"
                               : fmt::format("; sure from a score of {:.2f}", threshold);
  }
  if (!summary.chosen_reading.empty()) message += "; it chose to read " + summary.chosen_reading;
  console.say(message);
  if (summary.sheet) console.say(describe(*summary.sheet, summary.model.name));
  return summary.unreadable > 0 ? failed : finished;
}

std::vector<Evaluation> evaluations_for(const UserSettings& settings) {
  if (!settings.folds) {
    const Kind kind = settings.data.kind.value_or(Kind::text);
    return evaluate(settings.data, sources_of(settings).load(kind, settings.classifier),
                    settings.evaluation);
  }
  const std::vector<Model> models = load_models(settings.models);
  if (models.size() > 1) throw UsageError("--folds takes at most one --model");
  const TrainingOptions training =
      models.empty() ? training_of(settings) : training_like(models[0], training_of(settings));
  return {cross_validate(settings.data, *settings.folds, training, settings.evaluation)};
}

int run_eval(const UserSettings& settings, Console& console) {
  const std::vector<Evaluation> evaluations = evaluations_for(settings);
  console.clear_progress();
  print(format_evaluations(evaluations, settings.output.format));
  for (const Evaluation& each : evaluations) {
    if (each.sheet) console.say(describe(*each.sheet, each.model));
  }
  return evaluations.front().unreadable > 0 ? failed : finished;
}

int run_models(const UserSettings& settings, Console& /*console*/) {
  const std::vector<std::string>& names = settings.models;
  std::vector<ModelInfo> models;
  for (const Model& model : load_models(names.empty() ? Model::shipped() : names)) {
    models.push_back(model.info());
  }
  // A card is for reading, in a pager as on a terminal.
  if (names.empty() || settings.format.value_or(OutputFormat::table) != OutputFormat::table) {
    print(format_models(models, settings.output.format));
    return finished;
  }
  for (const ModelInfo& model : models) {
    std::istringstream card(model.card);
    for (std::string line; std::getline(card, line);) print(printable(line) + '\n');
  }
  return finished;
}

int run_report(const UserSettings& settings, Console& /*console*/) {
  write_report(settings.input.files, settings.output_file, settings.report,
               load_models(settings.models), settings.classifier);
  return finished;
}

int run_completion(const UserSettings& settings, Console& /*console*/) {
  print(completion_for(settings.shell, help_of_verbs()));
  return finished;
}

int run_manual(const UserSettings& /*settings*/, Console& /*console*/) {
  print(manual_page_of(help_of_verbs()));
  return finished;
}

}  // namespace

const std::vector<Verb>& verbs() {
  static const std::vector<Verb> all{
      {"url",
       "Classifies URLs and hosts, without the network",
       run_classifier<UrlClassifier>,
       {"youtube.com khanacademy.org", "--input sites.csv --keep all --output sorted.xlsx",
        "--from-table --match Adult,Gambling --format rpz > blocked.rpz"}},
      {"text",
       "Classifies texts",
       run_classifier<TextClassifier>,
       {"'The striker scored twice in the cup final'", "--input posts.jsonl --labels topics.txt"}},
      {"page",
       "Classifies pages",
       run_classifier<PageClassifier>,
       {"saved.html --explain", "crawl.warc.gz --only Sports --text",
        "--input sites.csv --fetch --labels trades.csv --output sorted.xlsx"}},
      {"site",
       "Classifies whole sites, and reads the pages of those that no table knows",
       run_site,
       {"example.org", "--input access.log --store sites.db --output found.csv",
        "--input firms.xlsx --labels trades.csv --output sorted.xlsx"}},
      {"forms",
       "Finds and classifies the forms of pages",
       run_classifier<FormClassifier>,
       {"login.html", "pages/ --only search --unique --format csv",
        "pages/ --labels subjects.txt"}},
      {"image",
       "Captions and classifies images",
       run_classifier<ImageClassifier>,
       {"photo.jpg", "photos/ --model image-news"}},
      {"annotate",
       "Writes the shards of a corpus again, with labels on each row",
       run_annotate,
       {"shards/ --output labelled/",
        "shards/ --output science/ --only 'Science & Technology' --shard 0/10",
        "- --output - --model quality.bin --where 'quality:hq >= 0.5' < in.jsonl"}},
      {"crawl",
       "Crawls sites into a store, and classifies their pages",
       run_crawl,
       {"example.org --store site.db --max-pages 200",
        "example.org --store forms.db --find-forms"}},
      {"report",
       "Shows results or a filter's logs in one HTML file",
       run_report,
       {"site.db --output report.html", "/var/log/squid --config school.toml --output week.html",
        "access.log.1 --anonymise --output day.html"}},
      {"squid",
       "Answers Squid as an external ACL helper",
       run_squid,
       {"--match Adult,Gambling,Anonymizers", "--allow allowed.txt --deny denied.txt"}},
      {"serve",
       "Answers over HTTP, with a page to try it on",
       run_server,
       {"--port 8080", "--host 0.0.0.0 --token-file token.txt"}},
      {"train",
       "Trains a model on your own labels",
       run_train,
       {"labelled.csv --output mine.safetensors",
        "round1.xlsx round2.xlsx --labels trades.csv --output trades.safetensors",
        "tagged.csv --multi-label --output tags.safetensors"}},
      {"eval",
       "Measures a model on labelled items, or cross-validates",
       run_eval,
       {"test.csv --model mine.safetensors", "labelled.csv --folds 5 --mistakes wrong.csv"}},
      {"models",
       "Lists the shipped models, or prints one's card",
       run_models,
       {"", "site-categories"}},
      {"completion",
       "Prints the script with which a shell completes verbs and flags",
       run_completion,
       {"bash > ~/.local/share/bash-completion/completions/webkind",
        "fish > ~/.config/fish/completions/webkind.fish"}},
      {"manual", "Prints the manual page", run_manual, {"| man -l -"}},
  };
  return all;
}

int run(const Verb& verb, UserSettings settings, Console& console) {
  spare_own_files(settings);
  settings.output.format = settings.format.value_or(
      isatty(STDOUT_FILENO) != 0 ? OutputFormat::table : OutputFormat::jsonl);
  settings.classifier.on_warning = [&](const std::string& message) { console.say(message); };
  settings.data.on_warning = settings.classifier.on_warning;
  settings.data.reading = settings.classifier;
  if (!settings.is_quiet)
    settings.training.on_progress = [&](const TrainingProgress& progress) {
      console.show(progress);
    };
  return verb.run(settings, console);
}

}  // namespace webkind::command
