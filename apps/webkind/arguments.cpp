#include "arguments.h"

#include <unistd.h>

#include <CLI/CLI.hpp>
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>

#include "help.h"
#include "webkind/webkind.h"

namespace webkind::command {
namespace {

using Strings = std::vector<std::string>;

template <class Value, class Target>
void add_choice(CLI::App& verb, const std::string& flag, Target& target,
                const std::map<std::string, Value>& choices, const std::string& help) {
  Strings names;
  for (const auto& [name, value] : choices) names.push_back(name);
  verb.add_option_function<std::string>(
          flag, [&target, choices](const std::string& name) { target = choices.at(name); }, help)
      ->transform(CLI::IsMember(names, CLI::ignore_case))
      ->type_name("WORD");
}

/// A list with commas, or "none".
template <class Value>
void add_choices(CLI::App& verb, const std::string& flag, std::vector<Value>& target,
                 const std::map<std::string, Value>& choices, const std::string& help) {
  Strings names{"none"};
  for (const auto& [name, value] : choices) names.push_back(name);
  const auto choose = [&target, choices](const Strings& chosen) {
    target.clear();
    for (const std::string& name : chosen) {
      if (name != "none") target.push_back(choices.at(name));
    }
  };
  verb.add_option_function<Strings>(flag, choose, help)
      ->allow_extra_args(false)
      ->delimiter(',')
      ->transform(CLI::IsMember(names, CLI::ignore_case))
      ->type_name("WORD,...");
}

/// A flag that may be repeated, and takes one value each time, so that items may follow it.
template <class Target>
CLI::Option* add_repeated(CLI::App& verb, const std::string& flag, Target& target,
                          const std::string& help) {
  return verb.add_option(flag, target, help)->allow_extra_args(false);
}

void add_pairs(CLI::App& verb, const std::string& flag, const std::string& type,
               const std::string& help, const std::function<void(const std::string&)>& take) {
  verb.add_option_function<Strings>(
          flag, [take](const Strings& pairs) { std::ranges::for_each(pairs, take); }, help)
      ->allow_extra_args(false)
      ->type_name(type);
}

template <class Target>
void add_count(CLI::App& verb, const std::string& flag, Target& target, const std::string& help) {
  const auto check = [](const std::string& text) {
    const bool is_count =
        !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
    return is_count ? std::string() : "'" + text + "' is not a whole number";
  };
  verb.add_option(flag, target, help)->check(check)->type_name("N");
}

void add_switch(CLI::App& verb, const std::string& name, std::optional<bool>& target,
                const std::string& help) {
  verb.add_flag("--" + name + ",!--no-" + name, target, help)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

void add_format(CLI::App& verb, Arguments& arguments) {
  using enum OutputFormat;
  std::map<std::string, OutputFormat> formats{
      {"table", table}, {"jsonl", jsonl}, {"csv", csv}, {"tsv", tsv}};
  if (verb.get_name() == "url")
    formats.insert({{"pihole", pihole},
                    {"e2guardian", e2guardian},
                    {"dnsmasq", dnsmasq},
                    {"hosts", hosts},
                    {"rpz", rpz}});
  add_choice(verb, "--format", arguments.output.format, formats,
             "A table on a terminal, JSON Lines otherwise");
}

void add_models(CLI::App& verb, Arguments& arguments, const std::string& help) {
  add_repeated(verb, "--model", arguments.models.names, help)->type_name("NAME|FILE");
}

void add_labels(CLI::App& verb, Arguments& arguments) {
  add_repeated(verb, "--labels", arguments.models.labels,
               "Your own categories, from their names: a list, or a table with label, description "
               "and parent")
      ->type_name("FILE|iab");
  verb.add_flag("!--no-other", arguments.data.reading.use_other,
                "Forces one of the categories, where the answer would be Other");
}

void add_known(CLI::App& verb, ClassifierOptions& options) {
  add_repeated(verb, "--known", options.known,
               "Your own sites: a table with url and label, or a folder of lists")
      ->type_name("FILE|FOLDER");
  verb.add_flag("!--no-known", options.use_known, "Guesses every site, without the shipped table");
}

void add_columns(CLI::App& verb, std::map<std::string, std::string>& columns) {
  add_pairs(verb, "--column", "ROLE=NAME",
            "Gives a role, such as url, text, html or label, to a column or to a field within one",
            [&columns](const std::string& pair) {
              const std::size_t sign = pair.find('=');
              if (sign == std::string::npos)
                throw UsageError("--column takes ROLE=NAME, such as url=Website");
              columns[pair.substr(0, sign)] = pair.substr(sign + 1);
            });
}

void add_prevalence(CLI::App& verb, std::map<std::string, double>& shares,
                    const std::string& help) {
  add_pairs(verb, "--prevalence", "[LABEL=]SHARE", help, [&shares](const std::string& pair) {
    const std::size_t sign = pair.rfind('=');
    const std::string label = sign == std::string::npos ? "" : pair.substr(0, sign);
    if (!CLI::detail::lexical_cast(pair.substr(sign + 1), shares[label]))
      throw UsageError("--prevalence takes SHARE or LABEL=SHARE, such as Kids=0.01");
  });
}

void add_reading(CLI::App& verb, Arguments& arguments) {
  using enum InputFormat;
  add_choice<InputFormat>(verb, "--input-format", arguments.input.format,
                          {{"list", list},
                           {"csv", csv},
                           {"tsv", tsv},
                           {"jsonl", jsonl},
                           {"fasttext", fasttext},
                           {"warc", warc},
                           {"squid", squid},
                           {"xlsx", xlsx},
                           {"parquet", parquet}},
                          "By default the file's extension tells");
  add_columns(verb, arguments.input.columns);
  verb.add_option("--sheet", arguments.input.sheet, "Of a workbook; by default the first")
      ->type_name("NAME|N");
  ClassifierOptions& reading = arguments.data.reading;
  add_count(verb, "--threads", reading.threads, "By default all cores");
  const std::string& name = verb.get_name();
  if (name == "url" || name == "page" || name == "crawl" || name == "eval")
    add_known(verb, reading);
  if (name != "url" && name != "text" && name != "forms") {
    verb.add_option(
            "--encoder", reading.encoder,
            "A folder with DINOv2-small, or YOLO's ONNX file; by default the Hugging Face cache")
        ->type_name("FOLDER|FILE");
    add_count(verb, "--beams", reading.beams, "Of the search for a caption; by default 5");
  }
  verb.add_option(
      "--encoding", reading.encoding,
      "The charset of tables, lists and text files, and of pages whatever they declare");
  if (name == "url" || name == "image" || name == "text" || name == "forms") return;
  add_choice<ImageUse>(
      verb, "--images", reading.images,
      {{"auto", ImageUse::automatic}, {"always", ImageUse::always}, {"never", ImageUse::never}},
      "When a page's pixels are read; by default where it has next to no text");
  add_choices<PageText>(verb, "--without", reading.withheld,
                        {{"title", PageText::title},
                         {"description", PageText::description},
                         {"keywords", PageText::keywords},
                         {"paragraphs", PageText::paragraphs},
                         {"alt", PageText::alt}},
                        "Withholds these texts of a page");
  verb.add_flag_callback(
      "--no-url", [&reading] { reading.use_url = false; },
      "Withholds a page's address and section metadata");
}

void add_combiner(CLI::App& verb, ClassifierOptions& options) {
  add_choice<Strategy>(verb, "--strategy", options.strategy,
                       {{"whole", Strategy::whole},
                        {"local", Strategy::local},
                        {"global", Strategy::global},
                        {"softmax", Strategy::softmax}},
                       "How a page's parts make one answer; by default whole");
  add_choices<Weighting>(verb, "--weighting", options.weightings,
                         {{"appearance", Weighting::appearance},
                          {"size", Weighting::size},
                          {"colour", Weighting::colour},
                          {"place", Weighting::place},
                          {"tf-idf", Weighting::tf_idf},
                          {"bm25", Weighting::bm25}},
                         "Multiplied into each component's weight; by default appearance");
  verb.add_option_function<std::pair<float, float>>(
          "--global-weights",
          [&options](const std::pair<float, float>& pair) {
            options.global_weights = {pair.first, pair.second};
          },
          "By default each kind's share of the components")
      ->delimiter(',')
      ->type_name("IMAGE,TEXT");
  verb.add_option("--drop-outliers", options.outlier_z,
                  "Leaves out the components beyond this z-score")
      ->type_name("Z");
  verb.add_option("--weights", options.learned_weights,
                  "Local and global weights from train --arch weights")
      ->type_name("FILE");
}

void add_fetching(CLI::App& verb, FetchOptions& options) {
  verb.add_option("--delay", options.delay, "Seconds between requests to one host; by default 1");
  verb.add_option("--timeout", options.timeout, "Seconds for one request; by default 30");
  add_count(verb, "--retries", options.retries, "After a passing failure; by default 2");
  add_count(verb, "--max-bytes", options.max_bytes,
            "Of a page, also when decompressed; by default 10000000");
  add_count(verb, "--connections", options.connections,
            "Hosts that are asked at once; by default 32");
  verb.add_option("--proxy", options.proxy, "By default that of http_proxy and https_proxy")
      ->type_name("URL");
  verb.add_option("--user-agent", options.user_agent, "Say who you are, and how to reach you");
  verb.add_flag("--allow-private", options.allow_private,
                "Follows links, redirects and images to private addresses");
}

void add_page_sources(CLI::App& verb, InputOptions& input) {
  verb.add_flag("--fetch", input.fetch_rows, "Downloads the rows that have only an address");
  verb.add_option("--store", input.store,
                  "Gives the pages that it has, and keeps those that are fetched")
      ->type_name("FILE");
  add_fetching(verb, input.fetching);
}

/// The flags for what is said of each item, and for which items are kept.
void add_details(CLI::App& verb, Arguments& arguments) {
  add_models(verb, arguments, "Replaces the default models; repeatable");
  if (verb.get_name() != "forms" && verb.get_name() != "image") add_labels(verb, arguments);
  ClassifierOptions& options = arguments.data.reading;
  verb.add_flag("--explain", options.explain, "Shows the words that decided each label");
  add_count(verb, "--top", options.top, "Lists this many of the best labels");
  if (verb.get_name() == "page" || verb.get_name() == "annotate")
    verb.add_flag("--text", options.main_text, "Adds a page's title and main text to its record");
  if (verb.get_name() == "page" || verb.get_name() == "crawl") {
    add_count(verb, "--new-classes", options.new_classes,
              "Lists this many of the best labels that the meta keywords lack");
    verb.add_flag("--components", options.components,
                  "Shows each paragraph and image with its weight and scores");
    add_combiner(verb, options);
  }
  add_repeated(verb, "--tag", options.tags,
               "Joins labels by and, or and +, such as 'x=Arts or 0.5*Games'")
      ->type_name("NAME=RULE");
  add_repeated(verb, "--only", arguments.output.only, "Keeps the records with one of these labels")
      ->delimiter(',')
      ->type_name("[MODEL:]LABEL,...");
  verb.add_option("--min-score", arguments.output.min_score,
                  "Keeps the records with at least this score")
      ->check(CLI::Range(0.0, 1.0));
}

void add_answers(CLI::App& verb, Arguments& arguments) {
  add_details(verb, arguments);
  add_reading(verb, arguments);
  add_format(verb, arguments);
}

void add_annotate_verb(CLI::App& app, Arguments& arguments) {
  CLI::App& verb = *app.add_subcommand(
      "annotate", "Writes the shards of a corpus again, with labels on each row");
  AnnotateOptions& options = arguments.annotate;
  ClassifierOptions& reading = arguments.data.reading;
  verb.add_option("inputs", arguments.input.files,
                  "Files or folders of JSON Lines, Parquet, WARC or WET")
      ->required();
  verb.add_option("--output", options.output, "The folder for the shards; the same command resumes")
      ->required()
      ->type_name("FOLDER");
  add_choice<ShardFormat>(verb, "--format", options.format,
                          {{"jsonl", ShardFormat::jsonl}, {"parquet", ShardFormat::parquet}},
                          "By default each shard keeps its own");
  const auto read_shard = [&options](const std::string& text) {
    const std::size_t slash = text.find('/');
    if (slash == std::string::npos ||
        !CLI::detail::lexical_cast(text.substr(0, slash), options.shard) ||
        !CLI::detail::lexical_cast(text.substr(slash + 1), options.shard_count))
      throw UsageError("--shard takes I/N, such as 0/10");
  };
  verb.add_option_function<std::string>(
          "--shard", read_shard, "Takes every Nth input, from the one at I, which counts from 0")
      ->type_name("I/N");
  verb.add_flag("--list", arguments.lists_shards,
                "Only prints the inputs, in the order in which --shard counts them");
  add_columns(verb, options.columns);
  add_details(verb, arguments);
  add_known(verb, reading);
  verb.add_flag("!--no-url", reading.use_url, "Withholds the rows' addresses");
  verb.add_option("--encoding", reading.encoding, "The charset of pages, whatever they declare");
  add_count(verb, "--threads", reading.threads, "By default all cores");
  verb.add_flag("--quiet", arguments.is_quiet, "Shows no progress");
}

void add_filter(CLI::App& verb, FilterOptions& options) {
  add_repeated(verb, "--match", options.match,
               "The labels that the filter is after; for squid, by default Adult,Gambling")
      ->delimiter(',')
      ->type_name("[MODEL:]LABEL,...");
  verb.add_option("--threshold", options.threshold,
                  "What their scores must add up to; by default 0.5");
  add_repeated(verb, "--allow", options.allow, "A list of hosts and URLs that never match")
      ->type_name("FILE");
  add_repeated(verb, "--deny", options.deny, "A list of hosts and URLs that always match")
      ->type_name("FILE");
}

void add_squid_verb(CLI::App& app, Arguments& arguments) {
  CLI::App& verb = *app.add_subcommand("squid", "Answers Squid as an external ACL helper");
  add_models(verb, arguments, "Replaces the default models; repeatable");
  add_filter(verb, arguments.data.reading.filter);
  add_known(verb, arguments.data.reading);
}

void add_serve_verb(CLI::App& app, Arguments& arguments) {
  CLI::App& verb = *app.add_subcommand("serve", "Answers over HTTP, with a page to try it on");
  ServeOptions& options = arguments.serve;
  verb.add_option("--host", options.host, "The address to listen on; by default 127.0.0.1");
  verb.add_option("--port", options.port, "By default 8080; 0 for any free one")
      ->check(CLI::Range(0, 65535));
  CLI::Option* token =
      verb.add_option("--token", options.token, "The bearer token that requests must have")
          ->envname("WEBKIND_TOKEN")
          ->check([](const std::string& text) { return text.empty() ? "it is empty" : ""; });
  const auto read_token = [&options](const std::string& path) {
    if (!(std::ifstream(path) >> options.token)) throw UsageError(path + " holds no token");
  };
  verb.add_option_function<std::string>("--token-file", read_token, "The same, from a file")
      ->excludes(token)
      ->type_name("FILE");
  add_count(verb, "--max-body", options.max_body_bytes, "In bytes; by default 16 MiB");
  add_count(verb, "--max-batch", options.max_batch, "Items in one request; by default 1000");
  add_count(verb, "--max-in-flight", options.max_bytes_in_flight,
            "Bytes of all bodies at once; by default 64 MiB");
  add_count(verb, "--max-connections", options.max_connections, "By default 1024");
  verb.add_option("--grace", options.grace_seconds,
                  "Seconds for requests to finish after SIGTERM; by default 5")
      ->check(CLI::Range(0.0, 3600.0));
  add_repeated(verb, "--allow-origin", options.allowed_origins,
               "Lets this origin's web pages call a server without a token")
      ->type_name("ORIGIN");
  add_models(verb, arguments, "Replaces the default models of its kind; repeatable");
  add_labels(verb, arguments);
  add_known(verb, arguments.data.reading);
  verb.add_flag("--allow-fetch", options.allow_fetch, "Downloads the pages that come without HTML");
  add_fetching(verb, options.fetching);
}

void add_classifying_verb(CLI::App& app, Arguments& arguments, const std::string& name,
                          const std::string& help, const std::string& items) {
  CLI::App& verb = *app.add_subcommand(name, help);
  verb.add_option("items", arguments.input.arguments,
                  items + "; by default the lines of standard input");
  add_repeated(verb, "--input", arguments.input.files, "A list or a table, plain, gzip or zstd")
      ->type_name("FILE");
  add_answers(verb, arguments);
  add_repeated(verb, "--keep", arguments.input.keep,
               "Carries these columns, or all, into the records")
      ->delimiter(',')
      ->type_name("NAME,...");
  verb.add_option(
          "--output", arguments.output_file,
          "Writes to this file, in the format of its extension: .csv, .tsv, .jsonl or .xlsx")
      ->type_name("FILE");
  verb.add_flag("--quiet", arguments.is_quiet, "Shows no progress");
  if (name != "forms")
    add_count(verb, "--to-label", arguments.output.to_label,
              "Gives only this many items, those most worth labelling, with an empty label column");
  if (name == "url") {
    add_filter(verb, arguments.data.reading.filter);
    verb.add_flag("--from-table", arguments.input.from_table,
                  "Makes a block list from all known sites, and reads no input");
  }
  if (name == "page" || name == "forms") add_page_sources(verb, arguments.input);
  if (name == "forms")
    verb.add_flag("--unique", arguments.output.unique_forms, "Lists a site's repeated form once");
}

void add_crawl_verb(CLI::App& app, Arguments& arguments) {
  CLI::App& verb =
      *app.add_subcommand("crawl", "Crawls sites into a store, and classifies their pages");
  CrawlOptions& options = arguments.crawl;
  verb.add_option("seeds", arguments.input.arguments, "URLs or hosts to start from")->required();
  verb.add_option("--store", options.store, "The SQLite file; the same command resumes")
      ->required()
      ->type_name("FILE");
  add_choice<CrawlOrder>(verb, "--order", options.order,
                         {{"breadth", CrawlOrder::breadth_first},
                          {"depth", CrawlOrder::depth_first},
                          {"best", CrawlOrder::best_first}},
                         "By default breadth-first, or best-first towards a focus");
  verb.add_option("--focus", options.focus, "Takes first the links that promise this label")
      ->type_name("[MODEL:]LABEL");
  verb.add_flag("--find-forms", options.find_forms, "Hunts for search forms, and prints those");
  add_repeated(verb, "--scope", options.scope,
               "Where links are followed; by default the seeds' sites")
      ->delimiter(',')
      ->type_name("site|host|any|DOMAIN,...");
  add_count(verb, "--depth", options.depth, "The most links from a seed");
  add_count(verb, "--max-pages", options.max_pages, "Of all runs on the store");
  add_count(verb, "--max-hosts", options.max_hosts, "Of all runs on the store");
  add_count(verb, "--max-pages-per-host", options.max_pages_per_host, "Of all runs on the store");
  verb.add_option("--max-time", options.max_seconds, "Seconds that this run may take")
      ->check(CLI::NonNegativeNumber);
  verb.add_flag("!--no-sitemaps", options.sitemaps, "Follows only links");
  verb.add_option("--warc", options.warc, "Also writes the responses to this archive")
      ->type_name("FILE");
  verb.add_flag("--quiet", arguments.is_quiet, "Shows no progress");
  add_fetching(verb, options.fetching);
  add_answers(verb, arguments);
}

void add_report_verb(CLI::App& app, Arguments& arguments) {
  CLI::App& verb = *app.add_subcommand("report", "Shows results in one HTML file");
  verb.add_option("results", arguments.input.files,
                  "A store, a folder from annotate, or JSON Lines of records or from eval")
      ->required();
  verb.add_option("--output", arguments.output_file, "The HTML file to write")
      ->required()
      ->type_name("FILE");
  verb.add_option("--timezone", arguments.report.timezone,
                  "Of a log's times, such as Europe/London; by default the machine's")
      ->type_name("ZONE");
  verb.add_flag("--anonymise,--anonymize", arguments.report.anonymise,
                "Leaves out a log's users and clients");
}

void add_data(CLI::App& verb, Arguments& arguments) {
  DataOptions& data = arguments.data;
  verb.add_option("data", data.path,
                  "A table, fastText lines, or a folder with a folder for each class")
      ->required(verb.get_name() == "eval");
  add_labels(verb, arguments);
  add_reading(verb, arguments);
  add_choice<Kind>(verb, "--kind", data.kind,
                   {{"url", Kind::url},
                    {"text", Kind::text},
                    {"page", Kind::page},
                    {"form", Kind::form},
                    {"image", Kind::image},
                    {"field", Kind::field}},
                   "By default the columns tell");
  verb.add_option("--store", data.store, "Has the pages of the rows' addresses")->type_name("FILE");
  verb.add_option("--label-separator", data.label_separator,
                  "Splits a cell into labels. Any of them is right, or with --multi-label all are");
  verb.add_option("--group-by", data.group_by,
                  "Keeps rows that agree in this column on one side of each split")
      ->type_name("COLUMN");
  verb.add_flag("--quiet", arguments.is_quiet, "Shows no progress");
}

void add_extension(CLI::App& verb, TrainingOptions& options) {
  using enum Smoothing;
  add_count(verb, "--extension-rounds", options.extension_rounds,
            "Of adding likely next words (M); 0 for none");
  verb.add_option("--extension-threshold", options.extension_threshold,
                  "The probability that such a word must pass (P); by default 0.015");
  add_choice<Smoothing>(verb, "--smoothing", options.smoothing,
                        {{"add-one", add_one},
                         {"good-turing", good_turing},
                         {"interpolation", interpolation},
                         {"kneser-ney", kneser_ney}},
                        "Of extension's bigram model; by default kneser-ney");
  verb.add_option("--extension-texts", options.extension_texts,
                  "Further texts for the bigram model")
      ->type_name("FILE");
}

void add_training(CLI::App& verb, TrainingOptions& options) {
  verb.add_option("--arch", options.architecture,
                  "hybrid (default), linear, average, pooled, cnn-bigru, cnn, gru, bigru, "
                  "bilstm-attention, bilstm-mean or bilstm-max; merge for captions; weights for a "
                  "page's components");
  verb.add_option("--name", options.name,
                  "The model's name in records; by default its file's stem");
  verb.add_option("--vectors", options.vectors,
                  "GloVe text or word2vec binary; by default the shipped ones")
      ->type_name("FILE");
  add_switch(verb, "multilingual", options.multilingual,
             "Reads 35 other languages through the glossary");
  add_switch(verb, "split-words", options.split_words, "Splits run-together words");
  add_switch(verb, "drop-stop-words", options.drop_stop_words, "Drops English stop words");
  add_switch(verb, "lemmatise", options.lemmatise, "Takes each word's lemma from WordNet");
  add_switch(verb, "stem", options.stem, "Applies Porter's stemmer");
  add_switch(verb, "correct-spelling", options.correct_spelling, "Corrects spelling with SymSpell");
  add_switch(verb, "characters", options.characters, "Embeds each word's character n-grams too");
  add_switch(verb, "tune-vectors", options.tune_vectors, "Lets training change the word vectors");
  add_switch(verb, "markup", options.markup, "Reads a form's field types, names and classes too");
  add_switch(verb, "page-title", options.page_title,
             "Lets a form of under ten words draw on its page's title");
  add_switch(
      verb, "address", options.address,
      "Reads the URL of a text or page too, or the title, description and URL of a form's page");
  add_switch(
      verb, "style", options.style,
      "Reads stop words, punctuation, lines and markup too, or a form's heading and autocomplete");
  add_extension(verb, options);
  verb.add_option("--pretrain", options.pretraining_texts,
                  "Labelled texts that the network learns from first")
      ->type_name("FILE");
  add_count(verb, "--epochs", options.epochs, "The most that a network trains");
  add_count(verb, "--batch-size", options.batch_size, "Rows for each step of a network");
  verb.add_option("--learning-rate", options.learning_rate, "Of a network's optimizer");
  verb.add_option("--dropout", options.dropout, "The share of activations that training drops");
  add_count(verb, "--max-words", options.max_words, "How many words of an item are read");
  add_count(verb, "--vocabulary-size", options.vocabulary_size, "How many words a network knows");
  add_count(verb, "--width", options.width, "Of a network's convolution, GRU, LSTM or pooling");
  add_count(verb, "--hash-bits", options.hash_bits, "The linear part has 2 to this power rows");
  add_count(verb, "--shortest-ngram", options.shortest_ngram,
            "In characters, for the linear part on URLs and markup");
  add_count(verb, "--longest-ngram", options.longest_ngram,
            "In characters, for the linear part on URLs and markup");
  verb.add_flag("--multi-label", options.multi_label,
                "Gives each label a probability of its own, so that several can apply");
  verb.add_flag("--balance", options.balance_labels, "Gives every label the same weight");
  verb.add_option("--validation-share", options.validation_share, "Of the rows; by default 0.1");
  verb.add_option("--sure-accuracy", options.sure_accuracy,
                  "What sure answers must reach; by default 0.9");
  verb.add_flag_callback(
      "--no-refit", [&options] { options.refit = false; },
      "Keeps the validated model instead of training once more on all rows");
  add_count(verb, "--seed", options.seed, "By default 1");
}

void add_train_verb(CLI::App& app, Arguments& arguments) {
  CLI::App& verb = *app.add_subcommand("train", "Trains a model on your own labels");
  add_data(verb, arguments);
  verb.add_option("--output", arguments.output_file, "The model file to write")
      ->required()
      ->type_name("FILE");
  add_training(verb, arguments.training);
  add_prevalence(verb, arguments.training.prevalence,
                 "Calibrates to a label's true share, such as Kids=0.01");
  const auto read_card = [&arguments](const std::string& path) {
    arguments.training.card = (std::ostringstream() << std::ifstream(path).rdbuf()).str();
  };
  verb.add_option_function<std::string>("--card", read_card,
                                        "Markdown for the top of the model's card")
      ->check(CLI::ExistingFile);
  verb.add_option("--form-type", arguments.training.form_type,
                  "Answers only for forms of this type, beside a model that tells types")
      ->type_name("LABEL");
  add_repeated(verb, "--model", arguments.training.component_models,
               "For --arch weights: scores the components; by default text-topics")
      ->type_name("NAME|FILE");
  verb.add_flag("--from-keywords", arguments.training.labels_from_keywords,
                "For --arch weights: takes a page's labels from its meta keywords");
  verb.add_flag("--share-vectors", arguments.training.share_vectors,
                "Names the shipped vectors instead of holding a copy");
}

void add_eval_verb(CLI::App& app, Arguments& arguments) {
  CLI::App& verb =
      *app.add_subcommand("eval", "Measures a model on labelled items, or cross-validates");
  add_data(verb, arguments);
  add_models(verb, arguments, "The model to measure or, with --folds, whose architecture to train");
  add_format(verb, arguments);
  add_combiner(verb, arguments.data.reading);
  for (const char* flag :
       {"--strategy", "--weighting", "--global-weights", "--drop-outliers", "--weights"})
    verb.get_option(flag)->needs("--model");
  add_prevalence(verb, arguments.evaluation.prevalence,
                 "Restates precision at a real base rate, such as Kids=0.01");
  add_count(verb, "--folds", arguments.folds,
            "Cross-validates by site, training as the flags below say");
  const std::size_t own_flags = verb.get_options().size();
  add_training(verb, arguments.training);
  const auto flags = verb.get_options();
  for (CLI::Option* flag : std::span(flags).subspan(own_flags)) flag->needs("--folds");
}

void settle_output_format(bool is_named, Arguments& arguments) {
  const std::filesystem::path& file = arguments.output_file;
  if (file == "-") arguments.output_file.clear();
  if (file.empty()) return;
  const auto format = output_format_of(file);
  if (!format && !is_named)
    throw UsageError(
        "--output takes its format from the extension .csv, .tsv, .jsonl or .xlsx; "
        "for another name, give --format");
  if (is_named && format == OutputFormat::xlsx)
    throw UsageError("--output names a workbook, which takes no --format");
  if (format && !is_named) arguments.output.format = *format;
}

FlagHelp help_of_flag(const CLI::Option& option) {
  FlagHelp flag{.text = option.get_description()};
  for (const std::string& name : option.get_lnames()) flag.names.push_back("--" + name);
  if (option.get_items_expected_max() == 0) return flag;
  // CLI11 adds each check to the name of the type, as in "WORD:{csv,tsv}".
  const std::string type = option.get_type_name();
  const std::size_t check =
      type.find(':', type.find(":]") == std::string::npos ? 0 : type.find(":]") + 1);
  flag.value = type.substr(0, check);
  if (flag.value == "FLOAT" || flag.value == "INT") flag.value = "N";
  if (const std::size_t open = type.find('{'); open != std::string::npos)
    flag.choices = CLI::detail::split(type.substr(open + 1, type.find('}') - open - 1), ',');
  return flag;
}

std::vector<VerbHelp> help_of_verbs(const CLI::App& app) {
  std::vector<VerbHelp> verbs;
  for (const CLI::App* verb : app.get_subcommands({})) {
    VerbHelp help{.name = verb->get_name(), .summary = verb->get_description()};
    for (const CLI::Option* option : verb->get_options()) {
      if (option->get_positional()) {
        help.operands =
            option->get_name(true) + (option->get_items_expected_max() > 1 ? "..." : "");
        for (char& c : help.operands) c = static_cast<char>(std::toupper(c));
        if (!option->get_required()) help.operands = '[' + help.operands + ']';
        help.operands_text = option->get_description();
      } else if (option != verb->get_help_ptr()) {
        help.flags.push_back(help_of_flag(*option));
      }
    }
    verbs.push_back(arranged(std::move(help)));
  }
  return verbs;
}

/// A mistyped word often shows as another fault, such as a flag that is missing, so it is named
/// first.
void refuse_unknown_words(const CLI::App& app, std::span<char*> words) {
  if (words.size() < 2 || words[1][0] == '-') return;
  const std::vector<VerbHelp> verbs = help_of_verbs(app);
  const auto refuse = [](const std::string& what, const std::string& word, const Strings& names) {
    const std::string suggestion = suggestion_for(word, names);
    throw UsageError(what + " '" + word + "'" + (suggestion.empty() ? "; see --help" : suggestion));
  };
  Strings names;
  const auto verb = std::ranges::find(verbs, std::string(words[1]), &VerbHelp::name);
  if (verb == verbs.end()) {
    std::ranges::transform(verbs, std::back_inserter(names), &VerbHelp::name);
    refuse("there is no verb", words[1], names);
  }
  for (const FlagHelp& flag : verb->flags)
    names.insert(names.end(), flag.names.begin(), flag.names.end());
  for (const std::string_view word : words.subspan(2)) {
    if (word == "--") return;
    const std::string flag(word.substr(0, word.find('=')));
    if (flag.starts_with("--") &&
        app.get_subcommand(verb->name)->get_option_no_throw(flag) == nullptr)
      refuse(verb->name + " has no flag", flag, names);
  }
}

void print_help(const CLI::App& app) {
  const std::vector<VerbHelp> verbs = help_of_verbs(app);
  const auto named = app.get_subcommands();
  std::cout << (named.empty() ? overview_of(verbs)
                              : help_of(*std::ranges::find(verbs, named.front()->get_name(),
                                                           &VerbHelp::name)));
}

/// CLI11 takes a word such as "[::1]" or "[a, b]" for a list of its own, unless a byte follows it.
void parse_verbatim(CLI::App& app, std::span<char*> words) {
  const auto unguard = [](std::string word) {
    std::erase(word, '\0');
    return word;
  };
  for (CLI::App* verb : app.get_subcommands({})) {
    for (CLI::Option* option : verb->get_options()) option->transform(unguard);
  }
  Strings last_first(words.rbegin(), words.rend() - 1);
  for (std::string& word : last_first) {
    if (word.ends_with(']')) word += '\0';
  }
  app.parse(last_first);
}

}  // namespace

std::optional<Arguments> parse_arguments(std::span<char*> words) {
  Arguments arguments;
  arguments.output.format = isatty(STDOUT_FILENO) != 0 ? OutputFormat::table : OutputFormat::jsonl;
  CLI::App app("Says what kind of thing is on the web.", "webkind");
  app.set_version_flag("--version", "webkind " + std::string(version()));
  app.require_subcommand(0, 1);
  add_classifying_verb(app, arguments, "url", "Classifies URLs and hosts, without the network",
                       "URLs or hosts");
  add_classifying_verb(app, arguments, "text", "Classifies texts", "Texts");
  add_classifying_verb(app, arguments, "page", "Classifies pages",
                       "HTML files, folders, archives, stores or http(s) URLs");
  add_classifying_verb(app, arguments, "forms", "Finds and classifies the forms of pages",
                       "HTML files, folders, archives, stores or http(s) URLs");
  add_classifying_verb(app, arguments, "image", "Captions and classifies images",
                       "Image files, or folders of them");
  add_annotate_verb(app, arguments);
  add_crawl_verb(app, arguments);
  add_report_verb(app, arguments);
  add_squid_verb(app, arguments);
  add_serve_verb(app, arguments);
  add_train_verb(app, arguments);
  add_eval_verb(app, arguments);
  CLI::App& models =
      *app.add_subcommand("models", "Lists the shipped models, or prints one's card");
  models.add_option("model,--model", arguments.models.names, "A name or a file");
  add_format(models, arguments);
  std::string shell;
  app.add_subcommand("completion", "Prints the script with which a shell completes verbs and flags")
      ->add_option("shell", shell, "bash, zsh or fish")
      ->required()
      ->check(CLI::IsMember({"bash", "zsh", "fish"}));
  app.add_subcommand("manual", "Prints the manual page");

  try {
    parse_verbatim(app, words);
  } catch (const CLI::CallForHelp&) {
    print_help(app);
    return std::nullopt;
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    refuse_unknown_words(app, words);
    throw UsageError(std::string(error.what()) + "; see --help");
  }
  if (app.get_subcommands().empty())
    throw UsageError("name a verb, such as url or page; see --help");
  const CLI::App& verb = *app.get_subcommands().front();
  arguments.verb = verb.get_name();
  if (arguments.verb == "completion" || arguments.verb == "manual") {
    std::cout << (shell.empty() ? manual_page_of(help_of_verbs(app))
                                : completion_for(shell, help_of_verbs(app)));
    return std::nullopt;
  }
  arguments.data.format = arguments.input.format;
  arguments.data.sheet = arguments.input.sheet;
  arguments.data.columns = arguments.input.columns;
  if (verb.get_option_no_throw("--to-label") != nullptr || arguments.verb == "forms")
    settle_output_format(verb.count("--format") > 0, arguments);
  // A card is for reading, in a pager as on a terminal.
  if (&verb == &models && !arguments.models.names.empty() && verb.count("--format") == 0) {
    arguments.output.format = OutputFormat::table;
  }
  return arguments;
}

}  // namespace webkind::command
