// The table of options. Each row names the verbs that have it, its field, and its help. The flag is
// the field's name with dashes, unless the row gives another. The help gets the default by itself.

#include "options/option.h"
#include "webkind/error.h"

namespace webkind {
namespace {

/// The rarer parts of a row. Option explains them.
struct RowExtras {
  std::string_view flag;
  std::string_view alias;
  std::string_view hint;
  std::string_view operand;
  std::optional<std::string_view> needs;
  bool is_required = false;
  bool splits_at_commas = false;
  bool may_be_path = false;
  bool is_operational = false;
};

/// Collects the rows of one verb. Lists of verbs are parted by spaces.
class OptionTable {
 public:
  explicit OptionTable(std::string_view verb) : verb_(verb) {}

  [[nodiscard]] bool is(std::string_view verbs) const {
    return verb_ != every_verb &&
           (' ' + std::string(verbs) + ' ').find(' ' + std::string(verb_) + ' ') !=
               std::string::npos;
  }

  /// Starts a group of the help. Its rows have `needs`, unless that is empty.
  void group(std::string_view title, std::string_view needs = {}) {
    group_ = title;
    needs_ = needs;
  }

  void add(std::string_view verbs, std::string_view name, Binding binding, std::string_view help,
           const RowExtras& extras = {}) {
    if (verb_ != every_verb && !is(verbs)) return;
    std::string flag(extras.flag.empty() && extras.operand.empty() ? name : extras.flag);
    std::ranges::replace(flag, '_', '-');
    if (!extras.hint.empty()) binding.hint = extras.hint;
    rows.push_back({name, flag, group_, help, std::move(binding), extras.alias,
                    extras.needs.value_or(needs_), extras.operand, extras.is_required,
                    extras.splits_at_commas, extras.may_be_path, extras.is_operational});
  }

  template <class Variable>
  void add(std::string_view verbs, std::string_view name, Variable& variable, std::string_view help,
           const RowExtras& extras = {}) {
    add(verbs, name, binding_to(variable), help, extras);
  }

  std::vector<Option> rows;

 private:
  std::string_view verb_;
  std::string_view group_;
  std::string_view needs_;
};

constexpr std::string_view of_items = "url text page site forms image";
constexpr std::string_view with_records = "url text page site forms image crawl annotate";
constexpr std::string_view with_tables = "url text page site forms image train eval";
constexpr std::string_view with_pages = "page crawl train eval";
constexpr std::string_view with_labels = "url text page site forms crawl annotate serve train eval";
constexpr std::string_view with_sites = "url page site crawl annotate report squid serve eval";
constexpr std::string_view that_fetch = "page site forms crawl serve";
constexpr std::string_view that_train = "train eval";

Binding paths_binding(DataOptions& data) {
  Binding binding = binding_to(data.later_paths);
  binding.parse = [&data, parse_all = binding.parse](const Binding::Words& words) {
    parse_all(words);
    if (words.empty()) return;
    data.path = words.front();
    data.later_paths.erase(data.later_paths.begin());
  };
  return binding;
}

Binding shard_binding(AnnotateOptions& options) {
  return {.hint = "I/N",
          .parse =
              [&options](const Binding::Words& words) {
                const std::string& word = words.back();
                const std::size_t slash = word.find('/');
                if (slash == std::string::npos) throw UsageError("it takes I/N, such as 0/10");
                parse_word(word.substr(0, slash), options.shard);
                parse_word(word.substr(slash + 1), options.shard_count);
              },
          .print = [] { return Binding::Words(); }};
}

Binding global_weights_binding(std::optional<GlobalWeights>& weights) {
  const auto parse = [](const std::string& word) {
    const std::size_t comma = word.find(',');
    if (comma == std::string::npos) throw UsageError("it takes IMAGE,TEXT, such as 1,3");
    GlobalWeights pair;
    parse_word(word.substr(0, comma), pair.image);
    parse_word(word.substr(comma + 1), pair.text);
    return pair;
  };
  const auto print = [](const GlobalWeights& pair) {
    return word_of(pair.image) + ',' + word_of(pair.text);
  };
  return binding_to(weights, Syntax<GlobalWeights>{parse, print});
}

void add_operands(OptionTable& table, UserSettings& to) {
  std::vector<std::string>& items = to.input.arguments;
  table.add("url", "arguments", items, "URLs or hosts; by default the lines of standard input",
            {.operand = "items"});
  table.add("text", "arguments", items, "Texts; by default the lines of standard input",
            {.operand = "items"});
  table.add("page forms", "arguments", items,
            "HTML files, folders, archives, stores or http(s) URLs; by default the lines of "
            "standard input",
            {.operand = "items"});
  table.add("site", "arguments", items,
            "Hosts, or any URLs on the sites; by default the lines of standard input",
            {.operand = "items"});
  table.add("image", "arguments", items,
            "Image files, or folders of them; by default the lines of standard input",
            {.operand = "items"});
  table.add("crawl", "seeds", items, "URLs or hosts to start from",
            {.operand = "seeds", .is_required = true});
  table.add(
      "annotate", "inputs", to.input.files,
      "Files or folders of JSON Lines, Parquet, WARC or WET, or - for JSON Lines on standard input",
      {.operand = "inputs", .is_required = true});
  table.add("report", "results", to.input.files,
            "Logs or their folder, a store, a folder from annotate, or JSON Lines of records or "
            "from eval",
            {.operand = "results", .is_required = true});
  table.add(that_train, "path", paths_binding(to.data),
            "Tables, fastText lines, or folders with a folder for each class; a later one's label "
            "for an item wins",
            {.operand = "data", .is_required = table.is("eval")});
  table.add("completion", "shell",
            choice<std::string>(to.shell, {{"bash", "bash"}, {"zsh", "zsh"}, {"fish", "fish"}}),
            "bash, zsh or fish", {.operand = "shell", .is_required = true});
}

void add_input(OptionTable& table, UserSettings& to) {
  using enum InputFormat;
  const bool is_data = table.is(that_train);
  table.group("Input");
  table.add(of_items, "files", to.input.files, "A list or a table, plain, gzip or zstd",
            {.flag = "input"});
  table.add(with_tables, "input.format",
            choice<InputFormat>(is_data ? to.data.format : to.input.format, {{"list", list},
                                                                             {"csv", csv},
                                                                             {"tsv", tsv},
                                                                             {"jsonl", jsonl},
                                                                             {"fasttext", fasttext},
                                                                             {"warc", warc},
                                                                             {"squid", squid},
                                                                             {"xlsx", xlsx},
                                                                             {"parquet", parquet}}),
            "Inferred from the file's extension by default", {.flag = "input-format"});
  auto& columns = is_data ? to.data.columns : to.input.columns;
  table.add("url text page site forms image annotate train eval", "columns",
            table.is("annotate") ? to.annotate.columns : columns,
            "Gives a role, such as url, text or html, to a column or to a field within one",
            {.flag = "column"});
  table.add(with_tables, "sheet", is_data ? to.data.sheet : to.input.sheet,
            "Of a workbook; by default the first", {.hint = "NAME|N"});
  table.add("url text page forms image crawl annotate report squid serve train eval", "encoding",
            to.classifier.encoding,
            "The charset of tables, lists and text files, and of pages whatever they declare");
  table.add("site", "encoding", to.classifier.encoding, "The charset of tables and lists");
  table.add(that_train, "kind",
            choice<Kind>(to.data.kind, {{"url", Kind::url},
                                        {"text", Kind::text},
                                        {"page", Kind::page},
                                        {"form", Kind::form},
                                        {"image", Kind::image},
                                        {"field", Kind::field}}),
            "Inferred from the columns by default");
  table.add(that_train, "label_separator", to.data.label_separator,
            "Splits a cell into labels. Any of them is right, or with --multi-label all are");
  table.add(that_train, "group_by", to.data.group_by,
            "Keeps rows that agree in this column on one side of each split", {.hint = "COLUMN"});
  table.add("annotate", "shard", shard_binding(to.annotate),
            "Takes every Nth input, from the one at I, which counts from 0");
  table.add("annotate", "list", to.lists_shards,
            "Only prints the inputs, in the order in which --shard counts them");
  table.add("page crawl annotate train eval", "use_url", to.classifier.use_url,
            "Withholds addresses, and a page's section metadata", {.flag = "no-url"});
  table.add(
      with_pages, "withheld",
      or_none(choice<PageText>(to.classifier.withheld, {{"title", PageText::title},
                                                        {"description", PageText::description},
                                                        {"keywords", PageText::keywords},
                                                        {"paragraphs", PageText::paragraphs},
                                                        {"alt", PageText::alt}})),
      "Withholds these texts of a page",
      {.flag = "without", .hint = "WORD,...", .splits_at_commas = true});
}

void add_models(OptionTable& table, UserSettings& to) {
  const RowExtras model{.flag = "model", .hint = "NAME|FILE", .may_be_path = true};
  table.group("Models");
  table.add("url text page site forms image crawl annotate report squid", "models", to.models,
            "Replaces the default models; repeatable", model);
  table.add("serve", "models", to.models, "Replaces the default models of its kind; repeatable",
            model);
  table.add("eval", "models", to.models,
            "The model to measure or, with --folds, whose architecture to train", model);
  table.add("models", "models", to.models, "A name or a file",
            {.flag = "model", .operand = "name", .may_be_path = true});
  table.add("train", "component_models", to.training.component_models,
            "For --arch weights: scores the components; by default text-topics", model);
  table.add(with_labels, "labels", to.labels,
            "Your own categories, from their names: a list, or a table with label, description and "
            "parent",
            {.hint = "FILE|iab", .may_be_path = true});
  table.add(with_labels, "use_other", to.classifier.use_other,
            "Forces one of the categories, where the answer would be Other", {.flag = "no-other"});
  table.add(
      with_sites, "known", to.classifier.known,
      "Your own sites: a table with url and label, a folder of lists, or a list with one label",
      {.hint = "[LABEL=]FILE"});
  table.add(with_sites, "use_known", to.classifier.use_known,
            "Guesses every site, without the shipped table", {.flag = "no-known"});
  table.add("eval", "folds", to.folds, "Cross-validates by site, training as the flags below say");
}

std::vector<std::pair<std::string, OutputFormat>> output_formats(bool with_block_lists) {
  using enum OutputFormat;
  std::vector<std::pair<std::string, OutputFormat>> formats{
      {"table", table}, {"jsonl", jsonl}, {"csv", csv}, {"tsv", tsv}};
  if (with_block_lists)
    formats.insert(formats.end(), {{"pihole", pihole},
                                   {"e2guardian", e2guardian},
                                   {"dnsmasq", dnsmasq},
                                   {"hosts", hosts},
                                   {"rpz", rpz}});
  return formats;
}

void add_destination(OptionTable& table, UserSettings& to) {
  table.group("Output");
  table.add(of_items, "output", to.output_file,
            "Writes to this file, in the format of its extension: .csv, .tsv, .jsonl or .xlsx");
  table.add("annotate", "output", to.annotate.output,
            "The folder for the shards, in which the same command resumes, or - for JSON Lines on "
            "standard output",
            {.hint = "FOLDER", .is_operational = true});
  table.add("annotate", "mirror", to.annotate.mirror, "Repeats the inputs' folders in the output");
  table.add("report", "output", to.output_file, "The HTML file to write", {.is_required = true});
  table.add("train", "output", to.output_file, "The model file to write", {.is_required = true});
  table.add("url text page site forms image crawl eval models", "format",
            choice(to.format, output_formats(table.is("url"))),
            "By default a table on a terminal, and JSON Lines elsewhere");
  table.add("annotate", "format",
            choice<ShardFormat>(to.annotate.format,
                                {{"jsonl", ShardFormat::jsonl}, {"parquet", ShardFormat::parquet}}),
            "By default each shard keeps its own");
  table.add("eval", "mistakes", to.evaluation.mistakes,
            "Writes the rows that were answered wrongly, as CSV, TSV or JSON Lines");
  table.add("train", "name", to.training.name,
            "The model's name in records; by default its file's stem");
  table.add("train", "card", to.card_file, "Markdown for the top of the model's card");
}

void add_output(OptionTable& table, UserSettings& to) {
  ClassifierOptions& options = to.classifier;
  const bool is_shard = table.is("annotate");
  table.add(of_items, "keep", to.input.keep, "Carries these columns, or all, into the records",
            {.hint = "NAME,...", .splits_at_commas = true});
  table.add(with_records, "where",
            not_empty(binding_to(is_shard ? to.annotate.where : to.output.where)),
            "Keeps the records that fit a rule, such as 'sure and not Games'", {.hint = "RULE"});
  table.add(with_records, "only", is_shard ? to.annotate.only : to.output.only,
            "Keeps the records with one of these labels",
            {.hint = "[MODEL:]LABEL,...", .splits_at_commas = true});
  table.add(with_records, "min_score",
            within(binding_to(is_shard ? to.annotate.min_score : to.output.min_score), 0, 1),
            "Keeps the records with at least this score");
  table.add(with_records, "explain", options.explain, "Shows the words that decided each label");
  table.add(with_records, "scores", options.scores, "Leaves out the scores of the other labels",
            {.flag = "no-scores"});
  table.add(with_records, "top", options.top, "Lists this many of the best labels");
  table.add("page site annotate", "main_text", options.main_text,
            "Adds a page's title and main text to its record", {.flag = "text"});
  table.add("page site annotate", "markdown", options.markdown,
            "Gives the main text as Markdown, with its headings, lists, code and tables");
  table.add("page crawl", "components", options.components,
            "Shows each paragraph and image with its weight and scores");
  table.add("page crawl", "new_classes", options.new_classes,
            "Lists this many of the best labels that the meta keywords lack");
  table.add(with_records, "tags", options.tags,
            "Joins labels by and, or and +, such as 'x=Arts or 0.5*Games'",
            {.flag = "tag", .hint = "NAME=RULE"});
  table.add("forms", "unique_forms", to.output.unique_forms, "Lists a site's repeated form once",
            {.flag = "unique"});
  table.add("url text page site image", "to_label", to.output.to_label,
            "Gives only this many items to label: the most doubtful, and a random third");
  table.add("crawl", "warc", to.crawl.warc, "Also writes the responses to this archive");
  table.add("report", "timezone", to.report.timezone,
            "In which times are shown, such as Europe/London; by default the machine's",
            {.hint = "ZONE"});
  table.add("report", "anonymise", to.report.anonymise,
            "Writes only hosts, labels and counts, and nothing that could name a person",
            {.alias = "anonymize"});
}

void add_filtering(OptionTable& table, UserSettings& to) {
  FilterOptions& filter = to.classifier.filter;
  table.group("Filtering");
  constexpr std::string_view that_filter = "url report squid serve";
  table.add(that_filter, "match", filter.match,
            "The labels that the filter is after; for squid, by default Adult,Gambling",
            {.hint = "[MODEL:]LABEL,...", .splits_at_commas = true});
  table.add(
      that_filter, "policies", filter.policies,
      "What to match, such as 'pupils=Adult or (Games and not Education)', or the name of one "
      "in --config; repeatable, and the first is the default",
      {.flag = "policy", .hint = "NAME=RULE"});
  table.add(that_filter, "threshold", filter.threshold,
            "What the scores of --match must add up to, and a guess must reach in a policy");
  table.add(that_filter, "allow", filter.allow, "A list of hosts and URLs that never match");
  table.add(that_filter, "deny", filter.deny, "A list of hosts and URLs that always match");
  table.add("url", "from_table", to.input.from_table,
            "Makes a block list from all known sites, and reads no input");
}

void add_crawling(OptionTable& table, CrawlOptions& crawl) {
  using enum CrawlOrder;
  table.group("Where to crawl");
  table.add(
      "crawl", "order",
      choice<CrawlOrder>(
          crawl.order, {{"breadth", breadth_first}, {"depth", depth_first}, {"best", best_first}}),
      "By default breadth-first, or best-first towards a focus");
  table.add("crawl", "focus", crawl.focus, "Takes first the links that promise this label",
            {.hint = "[MODEL:]LABEL"});
  table.add("crawl", "find_forms", crawl.find_forms, "Hunts for search forms, and prints those");
  table.add("crawl", "scope", crawl.scope, "Where links are followed; by default the seeds' sites",
            {.hint = "site|host|any|DOMAIN,...", .splits_at_commas = true});
  table.add("crawl", "depth", crawl.depth, "The most links from a seed");
  table.add("crawl", "max_pages", crawl.max_pages, "Of all runs on the store");
  table.add("crawl", "max_hosts", crawl.max_hosts, "Of all runs on the store");
  table.add("crawl", "max_pages_per_host", crawl.max_pages_per_host, "Of all runs on the store");
  table.add("crawl", "max_seconds", within(binding_to(crawl.max_seconds), 0, 1e9),
            "Seconds that this run may take", {.flag = "max-time"});
  table.add("crawl", "sitemaps", crawl.sitemaps, "Follows only links", {.flag = "no-sitemaps"});
}

void add_serving(OptionTable& table, ServeOptions& serve) {
  table.group("Serving");
  table.add("serve", "host", serve.host, "The address to listen on");
  table.add("serve", "port", within(binding_to(serve.port), 0, 65535), "0 stands for any free one");
  table.add("serve", "token", serve.token,
            "The bearer token that requests must have; by default WEBKIND_TOKEN");
  table.add("serve", "token_file", not_empty(binding_to(serve.token_file)),
            "The same, from a file");
  table.add("serve", "allowed_origins", serve.allowed_origins,
            "Lets this origin's web pages call the server",
            {.flag = "allow-origin", .hint = "ORIGIN"});
  table.add("serve", "max_body_bytes", serve.max_body_bytes, "In bytes", {.flag = "max-body"});
  table.add("serve", "max_batch", serve.max_batch, "Items in one request");
  table.add("serve", "max_bytes_in_flight", serve.max_bytes_in_flight,
            "Bytes of all bodies at once", {.flag = "max-in-flight"});
  table.add("serve", "max_connections", serve.max_connections, "That are served at once");
  table.add("serve", "grace_seconds", within(binding_to(serve.grace_seconds), 0, 3600),
            "Seconds for requests to finish after SIGTERM", {.flag = "grace"});
}

void add_fetching(OptionTable& table, UserSettings& to) {
  FetchOptions& of_run = table.is("crawl") ? to.crawl.fetching : to.input.fetching;
  FetchOptions& fetching = table.is("serve") ? to.serve.fetching : of_run;
  table.group("Fetching");
  table.add("page forms", "fetch_rows", to.input.fetch_rows,
            "Downloads the rows that have only an address", {.flag = "fetch"});
  table.add("serve", "allow_fetch", to.serve.allow_fetch,
            "Downloads the pages that come without HTML");
  table.add("page forms", "store", to.input.store,
            "Gives the pages that it has, and keeps those that are fetched");
  table.add("site", "store", to.input.store,
            "Keeps the sites that are read, so that the same command resumes");
  table.add("site", "max_age_days", within(binding_to(fetching.max_age_days), 0, 36500),
            "After which a stored site is read again", {.flag = "max-age", .hint = "DAYS"});
  table.add("site", "earlier_sites", to.input.earlier_sites,
            "Adds the store's other sites to those of the input; by default after a log",
            {.flag = "earlier"});
  table.add("crawl", "store", to.crawl.store, "The SQLite file; the same command resumes",
            {.is_required = true});
  table.add(that_train, "store", to.data.store, "Has the pages of the rows' addresses");
  table.add(that_fetch, "delay", fetching.delay, "Seconds between requests to one host");
  table.add(that_fetch, "timeout", fetching.timeout, "Seconds for one request");
  table.add(that_fetch, "retries", fetching.retries, "After a passing failure");
  table.add(that_fetch, "max_bytes", fetching.max_bytes, "Of a page, also when decompressed");
  table.add(that_fetch, "connections", fetching.connections, "Hosts that are asked at once");
  table.add(that_fetch, "proxy", fetching.proxy, "By default that of http_proxy and https_proxy",
            {.hint = "URL"});
  table.add(that_fetch, "user_agent", fetching.user_agent, "Say who you are, and how to reach you");
  table.add(that_fetch, "allow_private", fetching.allow_private,
            "Follows links, redirects and images to private addresses");

  // The server has none of these, since it would run the scripts of whoever sends it a page.
  constexpr std::string_view that_render = "page site forms crawl";
  RenderOptions& rendering = fetching.rendering;
  table.add(that_render, "render",
            choice<Rendering>(rendering.when, {{"never", Rendering::never},
                                               {"auto", Rendering::automatic},
                                               {"always", Rendering::always}}),
            "When Chromium draws a page; auto is for those that are empty until scripts have run");
  table.add(that_render, "browser", rendering.browser,
            "Chromium or Chrome; by default the one on PATH", {.hint = "PATH", .needs = "render"});
  table.add(that_render, "sandbox", rendering.sandbox,
            "Runs the browser without its sandbox, which root cannot have",
            {.flag = "no-sandbox", .needs = "render"});
  table.add(that_render, "render_timeout", rendering.timeout,
            "Seconds for drawing one page, apart from its downloads", {.needs = "render"});
}

void add_training(OptionTable& table, UserSettings& to) {
  TrainingOptions& options = to.training;
  const std::string_view needs = table.is("eval") ? "folds" : "";
  table.group("Training", needs);
  table.add(that_train, "architecture", options.architecture,
            "hybrid (default), linear, average, pooled, cnn-bigru, cnn, gru, bigru, "
            "bilstm-attention, bilstm-mean or bilstm-max; merge for captions; weights for a page's "
            "components",
            {.flag = "arch"});
  table.add(that_train, "multi_label", options.multi_label,
            "Gives each label a probability of its own, so that several can apply");
  table.add(that_train, "balance_labels", options.balance_labels,
            "Gives every label the same weight", {.flag = "balance"});
  table.add("train", "prevalence", options.prevalence,
            "Calibrates to a label's true share, such as Kids=0.01");
  table.add("eval", "prevalence", to.evaluation.prevalence,
            "Restates precision at a real base rate, such as Kids=0.01", {.needs = ""});
  table.add(that_train, "sure_accuracy", options.sure_accuracy, "What sure answers must reach");
  table.add(that_train, "validation_share", options.validation_share, "Of the rows");
  table.add(that_train, "refit", options.refit,
            "Keeps the validated model instead of training once more on all rows",
            {.flag = "no-refit"});
  table.add(that_train, "seed", options.seed, "Of all random choices");
  table.add("train", "share_vectors", options.share_vectors,
            "Names the shipped vectors instead of holding a copy");
  table.add(that_train, "remember_rows", options.remember_rows,
            "Guesses the training rows like any others, instead of giving their own labels",
            {.flag = "no-remember"});

  table.group("What the model reads", needs);
  table.add(that_train, "verbatim", options.verbatim,
            "Reads stop words, word order, punctuation and emoji too, or a URL's user, port and IP "
            "address; by default where that helps");
  table.add(that_train, "multilingual", options.multilingual,
            "Reads 35 other languages through the glossary");
  table.add(
      that_train, "address", options.address,
      "Reads the URL of a text or page too, or the title, description and URL of a form's page");
  table.add(
      that_train, "style", options.style,
      "Reads stop words, punctuation, lines and markup too, or a form's heading and autocomplete");
  table.add(that_train, "markup", options.markup,
            "Reads a form's field types, names and classes too");
  table.add(that_train, "page_title", options.page_title,
            "Lets a form of under ten words draw on its page's title");
  table.add("train", "form_type", options.form_type,
            "Answers only for forms of this type, beside a model that tells types",
            {.hint = "LABEL"});
  table.add(that_train, "max_words", options.max_words, "How many words of an item are read");
  table.add(that_train, "split_words", options.split_words, "Splits run-together words");
  table.add(that_train, "drop_stop_words", options.drop_stop_words, "Drops English stop words");
  table.add(that_train, "lemmatise", options.lemmatise, "Takes each word's lemma from WordNet");
  table.add(that_train, "stem", options.stem, "Applies Porter's stemmer");
  table.add(that_train, "correct_spelling", options.correct_spelling,
            "Corrects spelling with SymSpell");

  table.group("The linear part", needs);
  table.add(that_train, "hash_bits", options.hash_bits, "The linear part has 2 to this power rows");
  table.add(that_train, "shortest_ngram", options.shortest_ngram,
            "In characters, for the linear part on URLs and markup");
  table.add(that_train, "longest_ngram", options.longest_ngram,
            "In characters, for the linear part on URLs and markup");

  table.group("The network", needs);
  table.add(that_train, "vectors", options.vectors,
            "GloVe text or word2vec binary; by default the shipped ones");
  table.add(that_train, "tune_vectors", options.tune_vectors,
            "Lets training change the word vectors");
  table.add(that_train, "characters", options.characters,
            "Embeds each word's character n-grams too");
  table.add(that_train, "vocabulary_size", options.vocabulary_size,
            "How many words a network knows");
  table.add(that_train, "width", options.width, "Of a network's convolution, GRU, LSTM or pooling");
  table.add(that_train, "epochs", options.epochs, "The most that a network trains");
  table.add(that_train, "batch_size", options.batch_size, "Rows for each step of a network");
  table.add(that_train, "learning_rate", options.learning_rate, "Of a network's optimizer");
  table.add(that_train, "dropout", options.dropout, "The share of activations that training drops");
  table.add(that_train, "pretraining_texts", options.pretraining_texts,
            "Labelled texts that the network learns from first", {.flag = "pretrain"});

  using enum Smoothing;
  table.group("Feature extension", needs);
  table.add(that_train, "extension_rounds", options.extension_rounds,
            "Of adding likely next words (M); 0 for none");
  table.add(that_train, "extension_threshold", options.extension_threshold,
            "The probability that such a word must pass (P)");
  table.add(that_train, "smoothing",
            choice<Smoothing>(options.smoothing, {{"add-one", add_one},
                                                  {"good-turing", good_turing},
                                                  {"interpolation", interpolation},
                                                  {"kneser-ney", kneser_ney}}),
            "Of extension's bigram model");
  table.add(that_train, "extension_texts", options.extension_texts,
            "Further texts for the bigram model");
}

void add_page_parts(OptionTable& table, UserSettings& to) {
  ClassifierOptions& options = to.classifier;
  table.group("Images");
  table.add(with_pages, "images",
            choice<ImageUse>(options.images, {{"auto", ImageUse::automatic},
                                              {"always", ImageUse::always},
                                              {"never", ImageUse::never}}),
            "When a page's pixels are read; by default where it has next to no text");
  table.add("page image crawl train eval", "encoder", options.encoder,
            "A folder with DINOv2-small, or YOLO's ONNX file; by default the Hugging Face cache",
            {.hint = "FOLDER|FILE"});
  table.add("page image crawl train eval", "beams", options.beams, "Of the search for a caption");

  constexpr std::string_view that_combine = "page crawl eval";
  table.group("Combining a page's parts", table.is("eval") ? "model" : "");
  table.add(that_combine, "strategy",
            choice<Strategy>(options.strategy, {{"whole", Strategy::whole},
                                                {"local", Strategy::local},
                                                {"global", Strategy::global},
                                                {"softmax", Strategy::softmax}}),
            "How a page's parts make one answer");
  table.add(that_combine, "weightings",
            or_none(choice<Weighting>(options.weightings, {{"appearance", Weighting::appearance},
                                                           {"size", Weighting::size},
                                                           {"colour", Weighting::colour},
                                                           {"place", Weighting::place},
                                                           {"tf-idf", Weighting::tf_idf},
                                                           {"bm25", Weighting::bm25}})),
            "Multiplied into each component's weight",
            {.flag = "weighting", .hint = "WORD,...", .splits_at_commas = true});
  table.add(that_combine, "global_weights", global_weights_binding(options.global_weights),
            "By default each kind's share of the components", {.hint = "IMAGE,TEXT"});
  table.add(that_combine, "outlier_z", options.outlier_z,
            "Leaves out the components beyond this z-score",
            {.flag = "drop-outliers", .hint = "Z"});
  table.add(that_combine, "learned_weights", options.learned_weights,
            "Local and global weights from train --arch weights", {.flag = "weights"});
  table.add("train", "labels_from_keywords", to.training.labels_from_keywords,
            "For --arch weights: takes a page's labels from its meta keywords",
            {.flag = "from-keywords"});
}

void add_running(OptionTable& table, UserSettings& to) {
  constexpr std::string_view that_run_long =
      "url text page site forms image crawl annotate train eval";
  table.group("Running");
  table.add("url text page site forms image crawl annotate report squid serve train eval models",
            "config", to.config_file,
            "A TOML file whose keys are flags; the command line wins over it");
  table.add(that_run_long, "threads", to.classifier.threads, "By default all cores",
            {.is_operational = true});
  table.add(that_run_long, "quiet", to.is_quiet, "Shows no progress");
}

}  // namespace

std::vector<Option> options_of(std::string_view verb, UserSettings& settings) {
  OptionTable table(verb);
  add_operands(table, settings);
  add_input(table, settings);
  add_models(table, settings);
  add_destination(table, settings);
  add_output(table, settings);
  add_filtering(table, settings);
  add_crawling(table, settings.crawl);
  add_serving(table, settings.serve);
  add_fetching(table, settings);
  add_training(table, settings);
  add_page_parts(table, settings);
  add_running(table, settings);
  return std::move(table.rows);
}

}  // namespace webkind
