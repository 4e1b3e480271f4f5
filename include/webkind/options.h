#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "webkind/list_watcher.h"
#include "webkind/record.h"

namespace webkind {

/// A page is either read as one weighted text, or its parts are classified on their own. Their
/// scores are then added up by local weights, by global weights too, or with a softmax before
/// those.
enum class Strategy : std::uint8_t { whole, local, global, softmax };

/// A cue from which a component's local weight is computed.
enum class Weighting : std::uint8_t { appearance, size, colour, place, tf_idf, bm25 };

/// When the pixels of a page's images are read. `automatic` reads them for an image model that was
/// named, and for a page with next to no text.
enum class ImageUse : std::uint8_t { automatic, always, never };

/// A kind of text on a page.
enum class PageText : std::uint8_t { title, description, keywords, paragraphs, alt };

struct GlobalWeights {
  float image = 1;
  float text = 1;
};

/// The labels that the Squid helper matches by default.
inline constexpr std::array usual_match{"Adult", "Gambling"};

/// Selects the URLs that a web filter matches.
struct FilterOptions {
  /// A URL matches where the scores of these labels add up to `threshold`.
  std::vector<std::string> match;
  /// In a policy, a guess with a lower score is no label.
  float threshold = 0.5F;
  /// Lists of hosts and URLs, which take precedence over the models. A URL that `deny` covers
  /// matches.
  std::vector<std::filesystem::path> allow;
  std::vector<std::filesystem::path> deny;
  /// Each is "NAME=RULE", such as "pupils=Adult or (Games and not Education)". Where a call names
  /// none, `match` decides, or without it the first of these.
  std::vector<std::string> policies;

  [[nodiscard]] bool is_empty() const {
    return match.empty() && allow.empty() && deny.empty() && policies.empty();
  }
};

struct ClassifierOptions {
  /// Number of worker threads; 0 uses all cores.
  std::size_t threads = 0;
  /// Says whether a page's address and section metadata count as evidence.
  bool use_url = true;
  /// Charset. For pages and text files it overrides the declared one. For lists and tables it
  /// applies to the lines that are not UTF-8.
  std::string encoding;
  /// Says whether predictions name the words that decided them. Explaining is much slower.
  bool explain = false;
  /// Number of best labels to list in Prediction::top; 0 for no list.
  std::size_t top = 0;

  /// For pages, like the options that follow: the number of best labels, among those that the
  /// page's meta keywords lack, to list in Prediction::new_classes.
  std::size_t new_classes = 0;
  /// Says whether records hold the components.
  bool components = false;
  Strategy strategy = Strategy::whole;
  /// The factors whose product is a component's local weight.
  std::vector<Weighting> weightings{Weighting::appearance};
  /// By default, images and texts each weigh as much as their share of the components.
  std::optional<GlobalWeights> global_weights;
  /// A component that lies further from the others than this z-score is left out.
  std::optional<float> outlier_z;
  /// A file from `train --arch weights`, whose network gives the local and global weights.
  std::filesystem::path learned_weights;
  std::vector<PageText> withheld;
  ImageUse images = ImageUse::automatic;

  /// The image encoder: a folder with DINOv2-small, or YOLO's ONNX file. By default DINOv2-small
  /// comes from the Hugging Face cache.
  std::filesystem::path encoder;
  /// Beam width of the search for a caption.
  std::size_t beams = 5;

  /// Tag definitions. Each is "NAME=RULE", such as "match=Sports and image-news:sport" or
  /// "x=0.7*Arts + 0.3*Games".
  std::vector<std::string> tags;
  /// Called once for each thing that a run has to continue without.
  std::function<void(const std::string&)> on_warning;
  /// The filter applies to URLs only.
  FilterOptions filter;
  /// Says whether the shipped URL models look a site up in the shipped table before they guess.
  bool use_known = true;
  /// The user's own tables of known sites. They take precedence over the shipped table, and the
  /// first that knows a site decides. Each is a table with `url` and `label`, a folder of lists in
  /// UT1's layout, or "LABEL=FILE" for a list whose entries all have that label.
  std::vector<std::filesystem::path> known;
  /// Says whether a page's record has its title and its main text.
  bool main_text = false;
  /// Says whether the main text is Markdown. It implies `main_text`.
  bool markdown = false;
  /// Says whether a model that was made from labels may answer that none of them fits.
  bool use_other = true;
  /// Follows the files of `filter` and `known` on a thread of its own.
  std::optional<ListWatcher> watcher;
  /// Says whether records are written with the score of every label.
  bool scores = true;
};

enum class InputFormat : std::uint8_t {
  list,
  csv,
  tsv,
  jsonl,
  fasttext,
  warc,
  squid,
  xlsx,
  parquet
};

/// When a browser draws a page. `automatic` does so only where the plain page is a script shell.
enum class Rendering : std::uint8_t { never, automatic, always };

/// Says how the user's Chromium draws pages. All its requests go through webkind's own fetcher.
struct RenderOptions {
  Rendering when = Rendering::never;
  /// Path of Chromium or Chrome. Searched for on PATH by default.
  std::filesystem::path browser;
  /// Says whether the browser keeps its sandbox, which it cannot under root.
  bool sandbox = true;
  /// Time limit of drawing one page, in seconds.
  double timeout = 30;
};

/// Says how pages are downloaded. robots.txt is always obeyed.
struct FetchOptions {
  /// Seconds between two requests to one host, unless its robots.txt asks for more.
  double delay = 1;
  /// Time limit of one request, in seconds.
  double timeout = 30;
  std::size_t retries = 2;
  /// Size limit of a page, both before and after decompression.
  std::size_t max_bytes = 10000000;
  /// Number of hosts that are fetched from concurrently.
  std::size_t connections = 32;
  /// Read from the environment variables http_proxy and https_proxy by default.
  std::string proxy;
  /// Defaults to webkind's name and version. Its first word selects the rules of robots.txt.
  std::string user_agent;
  /// Says whether links, redirects and images may lead to private and loopback addresses.
  bool allow_private = false;
  /// Says whether the host of a given URL may be private. Turn it off for URLs from untrusted
  /// users.
  bool trust_given_hosts = true;
  /// A site in a store is read again after this many days.
  double max_age_days = 30;
  RenderOptions rendering;
};

/// Where items come from: `arguments`, then `files`; with neither, standard input.
struct InputOptions {
  std::vector<std::string> arguments;
  /// Lists or tables, plain, gzip or zstd; "-" is standard input.
  std::vector<std::filesystem::path> files;
  /// Inferred from each file's extension by default.
  std::optional<InputFormat> format;
  /// Gives a role ("url", "text", "html", "file", "form_index", "label", "caption") to a column of
  /// another name, or to a field within one, such as "metadata.url".
  std::map<std::string, std::string> columns;
  /// The columns to carry into the records, or just "all".
  std::vector<std::string> keep;

  /// For pages and forms: whether rows that have only an address are fetched, as arguments are.
  bool fetch_rows = false;
  FetchOptions fetching;
  /// A store that serves as a page cache: stored pages are read from it, and fetched ones are
  /// added.
  std::filesystem::path store;
  /// For a block list: takes all known sites as the items.
  bool from_table = false;
  /// The name of a workbook's sheet, or its number from 1. Defaults to the first sheet.
  std::string sheet;
  /// For sites: whether those that earlier runs have read into the store follow those of the input.
  /// By default they do after a log, unless columns are kept.
  std::optional<bool> earlier_sites;
};

/// The formats from `pihole` to `rpz` are block lists of hosts, for URLs. A workbook needs a file.
enum class OutputFormat : std::uint8_t {
  table,
  jsonl,
  csv,
  tsv,
  pihole,
  e2guardian,
  dnsmasq,
  hosts,
  rpz,
  xlsx
};

struct RunProgress {
  std::size_t items = 0;
  /// Fraction of the input that has been processed, if its size is known.
  std::optional<double> fraction;
  double seconds = 0;
};

struct OutputOptions {
  OutputFormat format = OutputFormat::jsonl;
  /// Keeps only the records with one of these labels, each "LABEL" or "MODEL:LABEL".
  std::vector<std::string> only;
  /// With `only`, the least score of such a label, whether or not it is the best one.
  /// Alone, the least score of some model's best label.
  std::optional<float> min_score;
  /// For forms: leaves out a form that has been written for the same site.
  bool unique_forms = false;
  /// Above 0, only this many records are written: those whose labels would teach the first model
  /// most. Each has an empty label to fill in, and `train` reads them as they are.
  std::size_t to_label = 0;
  std::function<void(const RunProgress&)> on_progress;
  /// Keeps only the records for which this rule holds, such as "language = en and not Sports".
  std::string where;
};

struct ReportOptions {
  /// An IANA name, such as "Europe/London". Defaults to the machine's time zone.
  std::string timezone;
  /// Leaves out the users and clients of a proxy's log.
  bool anonymise = false;
};

enum class CrawlOrder : std::uint8_t { breadth_first, depth_first, best_first };

struct CrawlProgress {
  /// Pages requested by all runs on the store.
  std::size_t pages = 0;
  std::size_t waiting = 0;
  /// The fields from here on cover this run only. `found` counts the pages or forms that have the
  /// label in focus.
  std::size_t failed = 0;
  std::size_t found = 0;
  /// Counts the addresses that were linked and not followed, by a cause such as "out_of_scope".
  std::map<std::string, std::size_t> left_out;
  double seconds = 0;
  bool was_interrupted = false;
};

struct CrawlOptions {
  std::filesystem::path store;
  /// By default best-first where there is a focus or a hunt for forms, and else breadth-first.
  std::optional<CrawlOrder> order;
  /// "LABEL" or "MODEL:LABEL", of a page model or a form model.
  std::string focus;
  /// Hunts for search forms, and writes their records instead of those of pages.
  bool find_forms = false;
  /// "site", which is the default, "host" or "any", and further domains.
  std::vector<std::string> scope;
  /// Maximum number of links between a seed and a page.
  std::optional<std::size_t> depth;
  /// The limits on pages and hosts count all runs on the store; `max_seconds` counts only this run.
  std::optional<std::size_t> max_pages;
  std::optional<std::size_t> max_hosts;
  std::optional<std::size_t> max_pages_per_host;
  std::optional<double> max_seconds;
  bool sitemaps = true;
  /// A WARC file to which each response is also written.
  std::filesystem::path warc;
  FetchOptions fetching;

  std::function<void(const CrawlProgress&)> on_progress;
  /// Polled several times a second; returning true stops the crawl.
  std::function<bool()> should_stop;
};

/// Labelled items: a table, fastText lines, or a folder with a folder for each class.
struct DataOptions {
  std::filesystem::path path;
  std::optional<InputFormat> format;
  std::map<std::string, std::string> columns;
  /// Inferred from the columns by default.
  std::optional<Kind> kind;
  /// Splits a label cell into several labels, any of which is right.
  std::string label_separator;
  /// Rows that agree in this column stay on one side of every split. By default a site's rows do.
  std::string group_by;
  /// How pages and text files are read, and how many threads do all the work.
  ClassifierOptions reading;
  /// Called for rows that are left out, and for labels that look like mistakes.
  std::function<void(const std::string&)> on_warning;
  /// A store that supplies the pages of rows that have only an address.
  std::filesystem::path store;
  /// The name of a workbook's sheet, or its number from 1. Defaults to the first sheet.
  std::string sheet;
  /// More data of the same kind. Where several files have an item, the last one's label holds.
  std::vector<std::filesystem::path> later_paths;
};

struct EvaluationOptions {
  /// Restates precision at a real base rate: from "LABEL" or "MODEL:LABEL" to its share of all
  /// items. The empty label stands for every label in turn.
  std::map<std::string, double> prevalence;
  /// A CSV, TSV or JSON Lines file for the rows that were answered wrongly, which `train` reads.
  std::filesystem::path mistakes;
};

struct TrainingProgress {
  /// Name of the stage, such as "network, validating 2 of 5".
  std::string stage;
  /// Epochs count from 1. Early stopping can end a stage before `max_epochs`.
  std::size_t epoch = 0;
  std::size_t max_epochs = 0;
  /// The share of this epoch that is done.
  double fraction = 0;
  /// Estimated time left in this stage, unless it stops early.
  double seconds_left = 0;
  /// Set when an epoch has ended and there is a validation part.
  std::optional<double> validation_accuracy;
  /// Fraction of all stages that is done, if their number is known.
  std::optional<double> overall;
};

/// Says how a bigram model shares out probability to the pairs of words that it has not seen.
enum class Smoothing : std::uint8_t { add_one, good_turing, interpolation, kneser_ney };

/// What is left unset takes the architecture's default; docs/training.md lists them.
struct TrainingOptions {
  /// A classifier is "hybrid", "linear", "pooled", "average", "cnn-bigru", "cnn", "gru", "bigru",
  /// "bilstm-attention", "bilstm-mean" or "bilstm-max". "merge" learns captions, and "weights" the
  /// weights of a page's components. The default is the best for the kind of data.
  std::string architecture;
  /// The default is the stem of the model's file.
  std::string name;
  /// Markdown to put at the top of the model's card.
  std::string card;
  /// GloVe text or word2vec binary; by default the shipped vectors.
  std::filesystem::path vectors;
  /// Names the shipped vectors and glossary instead of holding a copy. Such a model opens only
  /// beside them.
  bool share_vectors = false;

  std::optional<bool> split_words;
  std::optional<bool> drop_stop_words;
  std::optional<bool> stem;
  std::optional<bool> correct_spelling;
  /// Says whether the network embeds each word's character n-grams beside the word.
  std::optional<bool> characters;
  /// Says whether training changes the word vectors.
  std::optional<bool> tune_vectors;

  std::optional<std::size_t> epochs;
  std::optional<std::size_t> batch_size;
  std::optional<double> learning_rate;
  std::optional<double> dropout;
  std::optional<std::size_t> max_words;
  std::optional<std::size_t> vocabulary_size;
  std::optional<std::size_t> width;
  /// The linear part has 2^hash_bits rows of weights.
  std::optional<std::size_t> hash_bits;
  /// The lengths of the character n-grams that the linear part reads in a URL.
  std::optional<std::size_t> shortest_ngram;
  std::optional<std::size_t> longest_ngram;

  /// Gives every label the same weight, however few rows it has.
  bool balance_labels = false;
  double validation_share = 0.1;
  /// The accuracy that sure answers must reach on the validation part.
  double sure_accuracy = 0.9;
  /// Says whether to train once more on all rows, after the validation part has settled the epochs.
  bool refit = true;
  std::uint64_t seed = 1;

  std::function<void(const TrainingProgress&)> on_progress;

  std::optional<bool> lemmatise;
  /// Feature extension adds the words that follow with a probability above the threshold, and
  /// then theirs, for this many rounds; 0 for none.
  std::optional<std::size_t> extension_rounds;
  double extension_threshold = 0.015;
  Smoothing smoothing = Smoothing::kneser_ney;
  /// A list or table of further texts for extension's bigram model.
  std::filesystem::path extension_texts;
  /// A table of labelled texts that the network learns from first.
  std::filesystem::path pretraining_texts;

  /// For forms: whether field types, names and classes count, beside the words.
  std::optional<bool> markup;
  /// Says whether a form of under ten words draws on its page's title.
  std::optional<bool> page_title;
  /// For forms: beside a model that has this label, answers only for the forms that get it.
  std::string form_type;

  /// For "weights": the models that score the components, by default text-topics.
  std::vector<std::string> component_models;
  /// For "weights": a page's right labels are those among its meta keywords.
  bool labels_from_keywords = false;

  /// Says whether other languages are read through the shipped glossary. By default they are, but
  /// for the papers' networks and with `vectors` of one's own.
  std::optional<bool> multilingual;
  /// For texts and pages: whether the linear part reads the URL too, where there is one.
  std::optional<bool> address;
  /// For texts and pages: whether it reads how the text is written, and a page's markup.
  std::optional<bool> style;
  /// Gives labels their true shares of all items, where those of the training rows differ.
  std::map<std::string, double> prevalence;

  /// A file of categories, or "iab". The model starts from their names, and needs no rows.
  std::string labels;
  /// With `labels`: whether the model has the label Other, for what fits no category.
  bool use_other = true;
  /// Says whether all labels of a row apply at once, so that each gets a probability of its own.
  bool multi_label = false;
  /// Says whether the linear part reads a text as it is written, with its stop words, word order,
  /// punctuation and emoji, or a URL's user, port and IP address. By default validation decides
  /// for texts and pages, and URLs are read so if any row has one of the three.
  std::optional<bool> verbatim;
  /// Says whether the model keeps a hash of each row, to give that item its row's label.
  bool remember_rows = true;
};

/// One of the user's own categories.
struct Category {
  /// A name, or a path of names such as "Sports > Tennis".
  std::string label;
  std::string description;
  /// The label or the id of the category that this one lies within.
  std::string parent;
  std::string id;
};

/// Says how to make a model from the names of categories.
struct LabelOptions {
  /// What the model classifies. A text model also classifies pages.
  Kind kind = Kind::text;
  /// Says whether the model has the label Other, for what fits no category.
  bool use_other = true;
  /// Charset of a file of categories that is not UTF-8.
  std::string encoding;
  /// Called for categories that have no word that the model knows.
  std::function<void(const std::string&)> on_warning;
};

}  // namespace webkind
