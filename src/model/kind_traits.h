#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "webkind/record.h"

namespace webkind {

/// How the models of one kind differ from those of another, in their files and in training.
/// ItemKind in tasks/ says how the items come.
struct KindTraits {
  Kind kind;
  /// The name in model files and messages.
  std::string_view name;
  /// The earliest version of the model format that can hold it.
  int first_format_version = 1;

  /// Running text, which has a language and a style, and may have copies and an address.
  bool is_prose = false;
  /// A few words that run together. Stop words are kept, and feature extension is not applied.
  bool is_address = false;
  /// An encoder makes its features, and it has no words.
  bool has_pixels = false;
  /// A whole form, with markup and a page's title beside its few words.
  bool is_form = false;

  /// Says whether a network can read it, as well as the linear part.
  bool takes_network = true;
  /// Says whether its model can start from the names of its labels.
  bool takes_label_names = false;
  /// Says whether `eval` reads the data as this kind where all models are of it. The others are
  /// told from the data, since their models read several kinds.
  bool decides_evaluation = false;
  /// The default limit of words, where it is not the architecture's.
  std::optional<std::size_t> max_words;
};

std::span<const KindTraits> all_kind_traits();
const KindTraits& traits_of(Kind kind);

}  // namespace webkind
