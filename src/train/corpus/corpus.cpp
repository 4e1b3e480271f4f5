#include "train/corpus/corpus.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "base/files.h"
#include "base/limits.h"
#include "base/strings.h"
#include "base/threads.h"
#include "features/reader.h"
#include "features/url_reader.h"
#include "model/catalogue.h"
#include "model/vector_files.h"
#include "train/corpus/extension_fitting.h"
#include "train/labels/prototypes.h"

namespace webkind {
namespace {

constexpr std::size_t grain = 256;
/// Rarer words than these are seldom met, and large files hold millions.
constexpr std::size_t least_words_read = 200000;
/// Past this size a group weighs as the root of its rows, so that one site cannot make a model.
constexpr float small_group = 200;

std::vector<std::string> labels_of(const std::vector<const Sample*>& samples,
                                   const DataOptions& data) {
  std::set<std::string> labels;
  for (const Sample* sample : samples) labels.insert(sample->labels.begin(), sample->labels.end());
  if (labels.empty()) fail_in(data.path, "no row has anything to learn from");
  if (labels.size() == 1) {
    fail_in(data.path, fmt::format("training needs two labels, and all usable rows have '{}'",
                                   *labels.begin()));
  }
  if (labels.size() > limits::labels) {
    fail_in(data.path,
            fmt::format("{} labels are more than the limit of {}; is it the right column?",
                        labels.size(), limits::labels));
  }
  return {labels.begin(), labels.end()};
}

/// Sets the corpus's dictionary and lexicon, and returns the vectors if its network needs them.
WordVectors load_words(const TrainingOptions& options, Corpus& corpus) {
  const Settings& settings = corpus.settings;
  const bool needs_vectors = reads_words(settings.network.type) && !corpus.prototypes;
  const auto shipped = []() -> auto& { return shipped_table(shipped_vectors_name); };
  WordVectors vectors;
  if (!options.vectors.empty()) {
    vectors =
        read_vector_file(options.vectors, std::max(settings.vocabulary_size, least_words_read));
  } else if (needs_vectors) {
    vectors = WordVectors::read(shipped());
  }
  if (settings.preprocessing.steps.needs_dictionary()) {
    corpus.tables.dictionary = std::make_shared<const Dictionary>(
        extend_dictionary(*read_dictionary(shipped().tensors), vectors.words));
  }
  if (settings.preprocessing.needs_lexicon()) {
    corpus.tables.lexicon = read_lexicon(shipped_table(shipped_lexicon_name).tensors);
  }
  if (settings.preprocessing.multilingual) corpus.tables.multilingual = Multilingual::shipped();
  return vectors;
}

/// Also drops the samples that have no words.
TokenLists read_samples(const Reader& reader, std::vector<const Sample*>& samples,
                        std::size_t threads) {
  TokenLists token_lists(samples.size());
  for_each_slice(samples.size(), grain, threads, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      auto tokens = samples[i]->document ? reader.read(*samples[i]->document) : nullptr;
      if (tokens && !tokens->is_empty()) {
        token_lists[i] = std::move(tokens);
      } else {
        samples[i] = nullptr;
      }
    }
  });
  std::erase(samples, nullptr);
  std::erase(token_lists, nullptr);
  return token_lists;
}

/// Gives the languages of at least a twentieth of the rows.
std::vector<std::string> languages_of(const TokenLists& token_lists) {
  std::map<std::string_view, std::size_t> counts;
  for (const auto& tokens : token_lists) ++counts[tokens->language];
  std::vector<std::string> languages;
  for (const auto [language, count] : counts) {
    if (!language.empty() && 20 * count >= token_lists.size()) languages.emplace_back(language);
  }
  return languages;
}

Embeddings embeddings_for(const Corpus& corpus, const TokenLists& token_lists,
                          const WordVectors& vectors) {
  const Settings& settings = corpus.settings;
  if (!reads_words(settings.network.type)) return {};
  if (corpus.prototypes) return {.vectors = {.words = corpus.prototypes->vocabulary}};
  if (settings.network.type == NetworkType::average) {
    return pretrained_embeddings(vectors, settings.vocabulary_size);
  }
  WordCounts counts;
  for (std::size_t i = 0; i < token_lists.size(); ++i)
    counts.add(token_lists[i]->words.strings(), corpus.samples[i]->group);
  return choose_embeddings(counts, vectors, settings.vocabulary_size,
                           settings.preprocessing.steps.stem);
}

void weigh_examples(const TrainingOptions& options, Corpus& corpus) {
  std::map<std::uint32_t, float> group_sizes;
  for (const Sample* sample : corpus.samples) ++group_sizes[sample->group];
  for (std::size_t i = 0; i < corpus.examples.size(); ++i) {
    const float size = group_sizes[corpus.samples[i]->group];
    corpus.examples[i].weight = std::sqrt(std::min(1.0F, small_group / size));
  }
  if (options.balance_labels) {
    const std::vector<float> shares = corpus.label_shares();
    for (Example& example : corpus.examples) example.weight /= shares[example.labels.front()];
  }
  double total = 0;
  for (const Example& example : corpus.examples) total += example.weight;
  const auto mean = static_cast<float>(total / static_cast<double>(corpus.examples.size()));
  for (Example& example : corpus.examples) example.weight /= mean;
}

std::vector<std::vector<WeightedRow>> encode_features(const Preprocessing& preprocessing,
                                                      const TokenLists& token_lists,
                                                      std::size_t threads) {
  std::vector<std::vector<WeightedRow>> features(token_lists.size());
  const Vocabulary no_vocabulary;
  for_each_slice(token_lists.size(), grain, threads, [&](std::size_t begin, std::size_t end) {
    Input input;
    for (std::size_t i = begin; i < end; ++i) {
      token_lists[i]->encode(preprocessing, no_vocabulary, input);
      features[i] = input.features;
    }
  });
  return features;
}

bool has_unusual_address(const Sample* sample) {
  const Url* url = sample->document ? sample->document->url() : nullptr;
  return url != nullptr && has_unusual_authority(*url);
}

std::vector<Example> encode_samples(const Reader& reader, const Corpus& corpus,
                                    const std::vector<const Sample*>& samples,
                                    TokenLists token_lists, std::size_t threads) {
  std::vector<Example> examples(token_lists.size());
  const Vocabulary vocabulary(corpus.embeddings.vectors.words.lines());
  for_each_slice(token_lists.size(), grain, threads, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      std::exchange(token_lists[i], {})
          ->encode(reader.preprocessing(), vocabulary, examples[i].input);
      for (const auto& name : std::set(samples[i]->labels.begin(), samples[i]->labels.end())) {
        const auto index = std::ranges::find(corpus.labels, name) - corpus.labels.begin();
        examples[i].labels.push_back(static_cast<std::uint32_t>(index));
      }
    }
  });
  return examples;
}

/// Each label counts alike, since how much text it has says nothing of the real items.
std::vector<Example> pretraining_examples(const Reader& reader, const Corpus& corpus,
                                          const DataOptions& data,
                                          const std::filesystem::path& path) {
  DataOptions source;
  source.path = path;
  source.kind = Kind::text;
  source.reading.threads = data.reading.threads;
  source.on_warning = data.on_warning;
  const Dataset texts = load_dataset(source);
  std::vector<const Sample*> samples = texts.all();
  std::erase_if(samples, [&](const Sample* sample) {
    return !std::ranges::all_of(sample->labels,
                                [&](const auto& label) { return is_among(label, corpus.labels); });
  });
  TokenLists token_lists = read_samples(reader, samples, data.reading.threads);
  if (samples.empty()) fail_in(path, "no text has one of the labels " + join(corpus.labels, ", "));
  auto examples =
      encode_samples(reader, corpus, samples, std::move(token_lists), data.reading.threads);
  std::map<std::uint32_t, std::size_t> counts;
  for (const Example& example : examples) ++counts[example.labels.front()];
  for (Example& example : examples) {
    example.weight = static_cast<float>(examples.size()) /
                     static_cast<float>(counts.size() * counts[example.labels.front()]);
  }
  return examples;
}

}  // namespace

void Corpus::switch_reading() {
  settings.preprocessing.verbatim = !settings.preprocessing.verbatim;
  for (std::size_t i = 0; i < examples.size(); ++i)
    examples[i].input.features.swap(other_features[i]);
}

std::vector<float> Corpus::label_shares() const {
  // A named label may have no rows, and still has a share.
  std::vector<double> weights(labels.size(), prototypes ? 1 : 0);
  for (const Example& example : examples) {
    for (const std::uint32_t label : example.labels) weights[label] += example.weight;
  }
  const double total = std::reduce(weights.begin(), weights.end());
  std::vector<float> shares;
  shares.reserve(weights.size());
  for (const double weight : weights) shares.push_back(static_cast<float>(weight / total));
  return shares;
}

Corpus build_corpus(const Dataset& dataset, std::vector<const Sample*> samples,
                    const DataOptions& data, const TrainingOptions& options) {
  std::ranges::stable_sort(samples, {}, &Sample::group);
  const Kind kind = dataset.kind;
  Corpus corpus{.kind = kind, .prototypes = dataset.prototypes};
  const auto labels = [&] {
    return corpus.prototypes ? corpus.prototypes->info.labels : labels_of(samples, data);
  };
  corpus.settings = choose_settings(options, traits_of(kind), samples.size(), labels().size());
  // The linear part knows nothing of parents, and would set them against their children.
  if (corpus.prototypes && corpus.prototypes->info.is_tree) {
    corpus.settings.preprocessing.hash_bits = 0;
    corpus.settings.preprocessing.verbatim = corpus.settings.tries_verbatim = false;
  }
  if (kind == Kind::url && !options.verbatim && corpus.settings.preprocessing.hash_bits > 0)
    corpus.settings.preprocessing.verbatim = std::ranges::any_of(samples, has_unusual_address);
  corpus.settings.preprocessing.encoder = dataset.encoder;
  const WordVectors vectors = load_words(options, corpus);
  const Preprocessing& preprocessing = corpus.settings.preprocessing;
  // The tokens of a verbatim reading serve both.
  Preprocessing fullest = preprocessing;
  fullest.verbatim = preprocessing.verbatim || corpus.settings.tries_verbatim;
  const auto unextended = Reader::make(kind, fullest, corpus.tables);
  TokenLists token_lists = read_samples(*unextended, samples, data.reading.threads);
  corpus.labels = labels();
  corpus.samples = std::move(samples);
  corpus.settings.preprocessing.own_languages = languages_of(token_lists);
  if (preprocessing.extension_rounds > 0) {
    FittedExtension fitted = fit_extension(token_lists, *unextended, options);
    corpus.tables.extension = std::make_shared<const ExtensionLibrary>(std::move(fitted.library));
    corpus.perplexities = std::move(fitted.perplexities);
  }
  const auto reader = Reader::make(kind, preprocessing, corpus.tables);
  for (const auto& tokens : token_lists) reader->extend(*tokens);
  corpus.embeddings = embeddings_for(corpus, token_lists, vectors);
  if (corpus.settings.tries_verbatim)
    corpus.other_features = encode_features(fullest, token_lists, data.reading.threads);
  corpus.examples =
      encode_samples(*reader, corpus, corpus.samples, std::move(token_lists), data.reading.threads);
  if (!options.pretraining_texts.empty()) {
    corpus.pretraining = pretraining_examples(*unextended, corpus, data, options.pretraining_texts);
  }
  weigh_examples(options, corpus);
  return corpus;
}

}  // namespace webkind
