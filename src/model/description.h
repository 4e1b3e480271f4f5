#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "model/safetensors.h"
#include "nn/network.h"
#include "text/preprocessor.h"
#include "webkind/options.h"
#include "webkind/record.h"

namespace webkind {

/// Says how a model turns an item into numbers. Training fixes it, and the file carries it.
struct Preprocessing {
  WordSteps steps;
  std::size_t max_words = 0;
  /// The linear part has 2 to this power rows; 0 where there is none.
  std::size_t hash_bits = 0;
  std::size_t shortest_ngram = 0;
  std::size_t longest_ngram = 0;
  /// The network's rows for character n-grams; 0 where it has none.
  std::size_t character_rows = 0;
  /// The forms paper's M; 0 where words are not extended.
  std::size_t extension_rounds = 0;
  /// For forms: whether the linear part reads the markup, and a short form its page's title.
  bool markup = false;
  bool page_title = false;
  /// For texts and pages: whether the linear part reads the URL, and how the text is written. A
  /// form reads the words of its page's address, title and description under `address`.
  bool address = false;
  bool style = false;
  /// Says whether the linear part reads a text's wording, or a URL's user, port and IP address.
  bool verbatim = false;
  /// Says whether a long text's words and language are taken from all of it, or from its start.
  bool sampled = false;
  /// Says whether it reads other languages through a glossary.
  bool multilingual = false;
  /// Languages of the training rows, which it covers with or without glosses.
  std::vector<std::string> own_languages;
  /// For images: the name of the encoder whose features it reads.
  std::string encoder;

  [[nodiscard]] bool needs_lexicon() const { return steps.lemmatise || extension_rounds > 0; }
};

/// Read and write what every model's file says of itself: its name, kind, architecture and
/// card.
ModelInfo read_info(const Archive& archive);
void write_info(const ModelInfo& info, Archive& archive);

/// Read and write a classifier's info, which also has its labels and its thresholds.
ModelInfo read_classifier_info(const Archive& archive);
void write_classifier_info(const ModelInfo& info, Archive& archive);

/// The metadata of the file of a classifier from `train`.
struct Description {
  ModelInfo info;
  Preprocessing preprocessing;
  NetworkType network = NetworkType::none;
  /// Says whether its labels form a tree that LabelSpace sharpens.
  bool is_sharpened = false;

  /// Throws Error, with the cause alone, for anything missing or out of range.
  static Description read(const Archive& archive);
  void write(Archive& archive) const;
};

/// A model of this architecture starts from the names of its labels, on the topic vectors.
inline constexpr std::string_view labels_architecture = "labels";

inline constexpr std::size_t max_hash_bits = 26;
inline constexpr std::size_t max_ngram_length = 12;
inline constexpr std::size_t max_extension_rounds = 20;
inline constexpr std::size_t max_words_limit = 100000;

std::string_view name_of(Kind kind);
std::string_view name_of(NetworkType type);
std::string_view name_of(Smoothing smoothing);
/// NetworkType::none for a name that is no network's.
NetworkType network_named(std::string_view name);

}  // namespace webkind
