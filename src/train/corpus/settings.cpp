#include "train/corpus/settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "base/option_names.h"
#include "combine/weigher.h"
#include "nn/linear_part.h"
#include "predict/captioner.h"
#include "webkind/error.h"

namespace webkind {
namespace {

constexpr std::size_t character_rows = 16384;

template <class Number>
void require_range(std::string_view name, std::optional<Number> value, Number least, Number most) {
  if (value && !(*value >= least && *value <= most)) {
    throw UsageError(fmt::format("{} must be from {} to {}", with_options(name), least, most));
  }
}

bool has_linear_part(const TrainingOptions& options) {
  return options.architecture == "hybrid" || options.architecture == "linear" ||
         options.architecture == labels_architecture;
}

/// Beside the names of labels, a linear part is worth its noise only from this many rows on.
bool has_rows_for_linear_part(const TrainingOptions& options, std::size_t rows,
                              std::size_t classes) {
  return options.architecture != labels_architecture ||
         rows >= std::max<std::size_t>(200, 8 * classes);
}

void check_labels(TrainingOptions& options) {
  if (options.labels.empty()) {
    if (options.architecture == labels_architecture)
      throw UsageError(with_options("a model that was made from names needs them as `labels`"));
    return;
  }
  if (options.architecture.empty()) options.architecture = labels_architecture;
  if (options.architecture != labels_architecture || options.multi_label ||
      !options.vectors.empty() || options.characters.value_or(false) ||
      options.tune_vectors.value_or(false) || !options.pretraining_texts.empty())
    throw UsageError(with_options(
        "`labels` has a network of its own, and goes with none of `architecture`, "
        "`multi_label`, `vectors`, `characters`, `tune_vectors` and `pretraining_texts`"));
}

NetworkType network_of(const TrainingOptions& options, const KindTraits& kind, std::size_t rows) {
  if (options.architecture == labels_architecture) return NetworkType::average;
  if (options.architecture != "hybrid") return network_named(options.architecture);
  if (!kind.takes_network) return NetworkType::none;
  const bool needs_layers =
      options.characters.value_or(false) || options.tune_vectors.value_or(false);
  return needs_layers || (kind.is_address && rows >= few_rows) ? NetworkType::pooled
                                                               : NetworkType::average;
}

/// Enough rows that few features collide, within 16 MiB of weights.
std::size_t default_hash_bits(std::size_t rows, std::size_t classes) {
  const std::size_t affordable = (std::size_t{1} << 24U) / (LinearPart::columns_for(classes) + 1);
  const std::size_t wanted = std::clamp<std::size_t>(256 * rows, 1U << 16U, 1U << 22U);
  return static_cast<std::size_t>(std::bit_width(std::min(wanted, affordable))) - 1;
}

/// The hyperparameters of the URL paper. It leaves the width of the GRU open.
Settings paper_defaults(const KindTraits& kind) {
  return {.preprocessing = {.steps = {.split_words = kind.is_address,
                                      .drop_stop_words = true,
                                      .stem = true,
                                      .correct_spelling = true},
                            .max_words = kind.max_words.value_or(200)},
          .network = {.optimizer = Optimizer::rmsprop,
                      .width = 100,
                      .batch_size = 128,
                      .learning_rate = 0.001,
                      .dropout = 0.2,
                      .tune_vectors = true},
          .vocabulary_size = 20000,
          .max_epochs = 50};
}

/// The forms paper gives its preprocessing and extension, and no hyperparameters.
Settings lstm_defaults(const KindTraits& kind, std::size_t rows) {
  return {.preprocessing = {.steps = {.split_words = kind.is_address,
                                      .drop_stop_words = true,
                                      .lemmatise = true},
                            .max_words = kind.max_words.value_or(100),
                            .extension_rounds = kind.is_form ? 3U : 0U},
          .network = {.optimizer = Optimizer::adamw,
                      .width = rows < few_rows ? 32U : 64U,
                      .batch_size = rows < few_rows ? 32U : 128U,
                      .learning_rate = rows < few_rows ? 0.015 : 0.005,
                      .dropout = 0.3},
          .vocabulary_size = 20000,
          .max_epochs = 30};
}

Settings own_defaults(NetworkType type, const KindTraits& kind, std::size_t rows) {
  // Batches of 256 are few, so the one layer of an average network needs long steps.
  const double rate_of_average = rows < few_rows ? 0.005 : 0.03;
  return {.preprocessing = {.steps = {.split_words = kind.is_address,
                                      .drop_stop_words = !kind.is_address,
                                      .lemmatise = kind.is_form},
                            .max_words = kind.max_words.value_or(2000),
                            .sampled = kind.is_prose},
          .network = {.optimizer = Optimizer::adamw,
                      .width = 64,
                      .batch_size = rows < few_rows ? 32U : 256U,
                      .learning_rate = type == NetworkType::average ? rate_of_average : 0.002,
                      .dropout = 0.2},
          .vocabulary_size = 80000,
          .max_epochs = rows < few_rows ? 60U : 20U};
}

Settings defaults_for(NetworkType type, const KindTraits& kind, std::size_t rows) {
  if (has_lstm(type)) return lstm_defaults(kind, rows);
  return type >= NetworkType::cnn ? paper_defaults(kind) : own_defaults(type, kind, rows);
}

Settings image_settings(const TrainingOptions& options) {
  if (!has_linear_part(options) || options.share_vectors || !options.pretraining_texts.empty())
    throw UsageError(with_options(
        "labelled images take `architecture` linear, and none of the flags for words"));
  return {.network = {.type = NetworkType::features,
                      .batch_size = options.batch_size.value_or(32),
                      .learning_rate = options.learning_rate.value_or(0.005),
                      .dropout = options.dropout.value_or(0.6)},
          .max_epochs = options.epochs.value_or(60),
          .patience = 6};
}

/// Refuses the options that only the data's kind and size can rule out.
void require_fit(const Settings& settings, const TrainingOptions& options, const KindTraits& kind) {
  const Preprocessing& preprocessing = settings.preprocessing;
  const auto refuse_if = [](bool is_wrong, const char* message) {
    if (is_wrong) throw UsageError(with_options(message));
  };
  const bool has_shareable_part = settings.network.type == NetworkType::average
                                      ? options.vectors.empty() && !options.vocabulary_size
                                      : preprocessing.multilingual;
  refuse_if(options.share_vectors && !has_shareable_part,
            "`share_vectors` needs `architecture` average on all of the shipped vectors, or "
            "`multilingual`");
  refuse_if(!kind.is_form &&
                (preprocessing.markup || preprocessing.page_title || !options.form_type.empty()),
            "`markup`, `page_title` and `form_type` are for forms");
  refuse_if((preprocessing.style || (preprocessing.address && !kind.is_form)) &&
                !preprocessing.markup && (!has_linear_part(options) || !kind.is_prose),
            "`address` and `style` are for texts, pages and forms, and need `architecture` hybrid "
            "or linear; on forms, `style` needs `markup`");
  refuse_if(options.verbatim.value_or(false) &&
                (!has_linear_part(options) || (!kind.is_prose && !kind.is_address)),
            "`verbatim` is for URLs, texts and pages, and needs `architecture` hybrid or linear");
  refuse_if(!kind.takes_network && settings.network.type != NetworkType::none,
            "fields take `architecture` linear");
  refuse_if(preprocessing.markup && !has_linear_part(options),
            "`markup` needs `architecture` hybrid or linear");
  refuse_if(
      kind.is_address && (preprocessing.extension_rounds > 0 || !options.pretraining_texts.empty()),
      "`extension_rounds` and `pretraining_texts` are not for URLs");
  refuse_if(!options.extension_texts.empty() && preprocessing.extension_rounds == 0,
            "`extension_texts` needs `extension_rounds` above 0");
  refuse_if(!options.pretraining_texts.empty() && settings.network.type == NetworkType::none,
            "`pretraining_texts` needs an architecture with a network");
}

}  // namespace

TrainingOptions checked(TrainingOptions options) {
  check_labels(options);
  if (options.multi_label && !options.prevalence.empty())
    throw UsageError(
        with_options("`prevalence` is for labels that exclude each other, not for `multi_label`"));
  if (options.architecture.empty()) options.architecture = "hybrid";
  const NetworkType type = network_named(options.architecture);
  const bool is_classifier = options.architecture != Captioner::architecture &&
                             options.architecture != Weigher::architecture;
  if (options.architecture != Weigher::architecture &&
      (options.labels_from_keywords || !options.component_models.empty()))
    throw UsageError(with_options(
        "`component_models` and `labels_from_keywords` are for `architecture` weights"));
  if (options.share_vectors && !is_classifier)
    throw UsageError(with_options("`share_vectors` is for classifiers"));
  if (is_classifier && !reads_words(type) && !has_linear_part(options)) {
    throw UsageError(
        fmt::format("unknown architecture '{}'; there are hybrid, linear, average, "
                    "pooled, cnn-bigru, cnn, gru, bigru, bilstm-attention, bilstm-mean, "
                    "bilstm-max, merge and weights",
                    options.architecture));
  }
  const bool has_layers = type != NetworkType::average && options.architecture != "linear";
  if (!has_layers && (options.characters.value_or(false) || options.tune_vectors.value_or(false))) {
    throw UsageError("'" + options.architecture +
                     with_options("' takes neither `characters` nor `tune_vectors`"));
  }
  require_range<std::size_t>("`epochs`", options.epochs, 1, 10000);
  require_range<std::size_t>("`batch_size`", options.batch_size, 1, 65536);
  require_range<std::size_t>("`max_words`", options.max_words, 1, max_words_limit);
  require_range<std::size_t>("`vocabulary_size`", options.vocabulary_size, 1, 4000000);
  require_range<std::size_t>("`width`", options.width, 1, 2048);
  require_range<std::size_t>("`hash_bits`", options.hash_bits, 8, max_hash_bits);
  require_range<std::size_t>("`shortest_ngram`", options.shortest_ngram, 1,
                             options.longest_ngram.value_or(max_ngram_length));
  require_range<std::size_t>("`longest_ngram`", options.longest_ngram, 1, max_ngram_length);
  require_range<std::size_t>("`extension_rounds`", options.extension_rounds, 0,
                             max_extension_rounds);
  require_range<double>("`extension_threshold`", options.extension_threshold, 1e-4, 1);
  require_range<double>("`learning_rate`", options.learning_rate, 1e-7, 1);
  require_range<double>("`dropout`", options.dropout, 0, 0.9);
  require_range<double>("`validation_share`", options.validation_share, 0.01, 0.5);
  require_range<double>("`sure_accuracy`", options.sure_accuracy, 0.5, 0.9999);
  return options;
}

Settings choose_settings(const TrainingOptions& options, const KindTraits& kind, std::size_t rows,
                         std::size_t classes) {
  if (kind.has_pixels) return image_settings(options);
  const NetworkType type = network_of(options, kind, rows);
  Settings settings = defaults_for(type, kind, rows);
  const auto take = [](auto& setting, const auto& option) { setting = option.value_or(setting); };

  Preprocessing& preprocessing = settings.preprocessing;
  // Names say what forms are about, and the topic vectors know words in all their inflections.
  const bool reads_subject = kind.is_form && options.architecture == labels_architecture;
  preprocessing.address = reads_subject;
  if (reads_subject) preprocessing.steps.lemmatise = false;
  take(preprocessing.steps.split_words, options.split_words);
  take(preprocessing.steps.drop_stop_words, options.drop_stop_words);
  take(preprocessing.steps.lemmatise, options.lemmatise);
  take(preprocessing.extension_rounds, options.extension_rounds);
  preprocessing.markup =
      options.markup.value_or(kind.is_form && has_linear_part(options) && !reads_subject);
  preprocessing.multilingual =
      options.multilingual.value_or(type < NetworkType::cnn && options.vectors.empty());
  take(preprocessing.page_title, options.page_title);
  take(preprocessing.address, options.address);
  take(preprocessing.style, options.style);
  take(preprocessing.steps.stem, options.stem);
  take(preprocessing.steps.correct_spelling, options.correct_spelling);
  take(preprocessing.max_words, options.max_words);
  if (options.characters.value_or(false)) preprocessing.character_rows = character_rows;
  if (has_linear_part(options) && has_rows_for_linear_part(options, rows, classes)) {
    preprocessing.hash_bits = options.hash_bits.value_or(default_hash_bits(rows, classes));
    preprocessing.shortest_ngram = options.shortest_ngram.value_or(
        std::min<std::size_t>(3, options.longest_ngram.value_or(3)));
    preprocessing.longest_ngram =
        options.longest_ngram.value_or(std::max<std::size_t>(5, preprocessing.shortest_ngram));
    take(preprocessing.verbatim, options.verbatim);
    settings.tries_verbatim =
        kind.is_prose && !options.verbatim && !options.drop_stop_words.value_or(false);
  }

  NetworkSettings& network = settings.network;
  network.type = type;
  network.character_rows = preprocessing.character_rows;
  take(network.width, options.width);
  take(network.batch_size, options.batch_size);
  take(network.learning_rate, options.learning_rate);
  take(network.dropout, options.dropout);
  take(network.tune_vectors, options.tune_vectors);
  take(settings.vocabulary_size, options.vocabulary_size);
  take(settings.max_epochs, options.epochs);
  settings.patience = rows < few_rows ? 6 : 2;
  require_fit(settings, options, kind);
  return settings;
}

}  // namespace webkind
