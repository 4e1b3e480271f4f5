
#include "flag_types.h"
#include "serve/token.h"
#include "verbs.h"
#include "webkind/error.h"

namespace webkind::command {
namespace {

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
  verb.add_option("--where", arguments.output.where,
                  "Keeps the records that fit a rule, such as 'sure and not Games'")
      ->check([](const std::string& text) { return text.empty() ? "it is empty" : ""; })
      ->type_name("RULE");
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
  verb.add_option("--encoding", arguments.data.reading.encoding, "The charset of lists and tables");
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
    options.token = read_token_file(path);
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
               "Lets this origin's web pages call the server")
      ->type_name("ORIGIN");
  add_models(verb, arguments, "Replaces the default models of its kind; repeatable");
  add_labels(verb, arguments);
  add_known(verb, arguments.data.reading);
  verb.add_option("--encoding", arguments.data.reading.encoding,
                  "The charset of --known and --labels files");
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

}  // namespace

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

void add_running_verbs(CLI::App& app, Arguments& arguments) {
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
}

}  // namespace webkind::command
