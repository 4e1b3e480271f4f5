#pragma once

#include <memory>

#include "model/description.h"
#include "model/multilingual.h"
#include "nn/tensor.h"
#include "text/dictionary.h"
#include "text/extension.h"
#include "text/lexicon.h"

namespace webkind {

/// A model's preprocessing looks words up in these tables. They travel in its file, and those that
/// it does not need are null.
struct WordTables {
  std::shared_ptr<const Dictionary> dictionary;
  std::shared_ptr<const Lexicon> lexicon;
  std::shared_ptr<const ExtensionLibrary> extension;
  std::shared_ptr<const Multilingual> multilingual;

  /// Reading throws Error if the tensors do not make the tables.
  static WordTables read(const Tensors& tensors, const Preprocessing& preprocessing);
  void write(Tensors& tensors) const;
  /// Equal tables of models that are loaded together are one table, so comparing their addresses is
  /// enough.
  bool operator==(const WordTables&) const = default;
};

std::shared_ptr<const Dictionary> read_dictionary(const Tensors& tensors);
std::shared_ptr<const Lexicon> read_lexicon(const Tensors& tensors);

/// The words of a network's table, in the order of its rows.
WordIndex read_vocabulary(const Tensors& tensors);
void write_vocabulary(const WordIndex& words, Tensors& tensors);

}  // namespace webkind
