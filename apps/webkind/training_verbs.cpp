#include <fstream>
#include <sstream>

#include "flag_types.h"
#include "verbs.h"
#include "webkind/error.h"

namespace webkind::command {
namespace {

void add_prevalence(CLI::App& verb, std::map<std::string, double>& shares,
                    const std::string& help) {
  add_pairs(verb, "--prevalence", "[LABEL=]SHARE", help, [&shares](const std::string& pair) {
    const std::size_t sign = pair.rfind('=');
    const std::string label = sign == std::string::npos ? "" : pair.substr(0, sign);
    if (!CLI::detail::lexical_cast(pair.substr(sign + 1), shares[label]))
      throw UsageError("--prevalence takes SHARE or LABEL=SHARE, such as Kids=0.01");
  });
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

}  // namespace

void add_training_verbs(CLI::App& app, Arguments& arguments) {
  add_train_verb(app, arguments);
  add_eval_verb(app, arguments);
}

}  // namespace webkind::command
