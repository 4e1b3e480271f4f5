#include "model/word_tables.h"

#include <algorithm>

#include "model/word_lists.h"
#include "webkind/error.h"

namespace webkind {
namespace {

WordIndex read_words_beside(const WordIndex& keys, const Tensors& tensors,
                            const std::string& name) {
  WordIndex words = read_words(tensors, name);
  if (words.size() != keys.size()) throw Error("'" + name + "' has the wrong number of lines");
  return words;
}

std::vector<std::uint8_t> read_bytes(const Tensors& tensors, const std::string& name,
                                     std::size_t count) {
  const auto bytes = require<std::uint8_t>(tensors, name, {count}).values<std::uint8_t>();
  return {bytes.begin(), bytes.end()};
}

/// A tensor cannot be empty, so an empty list is stored as one empty word.
Tensor lines_of(const WordIndex& words) {
  return Tensor::of_text(words.size() == 0 ? std::string_view("\n") : words.lines());
}

}  // namespace

WordTables WordTables::read(const Tensors& tensors, const Preprocessing& preprocessing) {
  WordTables tables;
  if (preprocessing.steps.needs_dictionary()) tables.dictionary = read_dictionary(tensors);
  if (preprocessing.needs_lexicon()) tables.lexicon = read_lexicon(tensors);
  if (preprocessing.extension_rounds > 0) {
    ExtensionLibrary library{.words = read_words(tensors, "extension.words")};
    library.followers = read_words_beside(library.words, tensors, "extension.followers");
    tables.extension = std::make_shared<const ExtensionLibrary>(std::move(library));
  }
  if (preprocessing.multilingual) tables.multilingual = Multilingual::of(tensors);
  return tables;
}

void WordTables::write(Tensors& tensors) const {
  if (multilingual) tensors.insert(multilingual->tensors.begin(), multilingual->tensors.end());
  if (dictionary) {
    tensors["dictionary.words"] = lines_of(dictionary->words);
    tensors["dictionary.costs"] = Tensor::of(dictionary->costs);
  }
  if (lexicon) {
    tensors["lexicon.lemmas"] = lines_of(lexicon->lemmas);
    tensors["lexicon.counts"] = Tensor::of(lexicon->counts);
    tensors["lexicon.irregular_forms"] = lines_of(lexicon->irregular_forms);
    tensors["lexicon.irregular_lemmas"] = lines_of(lexicon->irregular_lemmas);
  }
  if (extension) {
    tensors["extension.words"] = lines_of(extension->words);
    tensors["extension.followers"] = lines_of(extension->followers);
  }
}

std::shared_ptr<const Dictionary> read_dictionary(const Tensors& tensors) {
  // Models that are loaded together mostly have the same dictionary, and comparing is quicker than
  // indexing.
  thread_local std::weak_ptr<const Dictionary> latest;
  const auto bytes = [&](const char* name) {
    return require<std::uint8_t>(tensors, name, {any_size});
  };
  auto known = latest.lock();
  if (known && known->words.lines() == bytes("dictionary.words").bytes &&
      std::ranges::equal(known->costs, bytes("dictionary.costs").values<std::uint8_t>()))
    return known;
  Dictionary dictionary{.words = read_words(tensors, "dictionary.words")};
  dictionary.costs = read_bytes(tensors, "dictionary.costs", dictionary.words.size());
  latest = known = std::make_shared<const Dictionary>(std::move(dictionary));
  return known;
}

std::shared_ptr<const Lexicon> read_lexicon(const Tensors& tensors) {
  thread_local std::weak_ptr<const Lexicon> latest;
  const auto holds = [&](const char* name, std::string_view bytes) {
    return require<std::uint8_t>(tensors, name, {any_size}).bytes == bytes;
  };
  auto known = latest.lock();
  if (known && holds("lexicon.lemmas", known->lemmas.lines()) &&
      holds("lexicon.irregular_forms", known->irregular_forms.lines()) &&
      holds("lexicon.irregular_lemmas", known->irregular_lemmas.lines()) &&
      known->counts == read_bytes(tensors, "lexicon.counts", any_size))
    return known;
  Lexicon lexicon{.lemmas = read_words(tensors, "lexicon.lemmas"),
                  .irregular_forms = read_words(tensors, "lexicon.irregular_forms")};
  lexicon.counts = read_bytes(tensors, "lexicon.counts", lexicon.lemmas.size() * parts_of_speech);
  lexicon.irregular_lemmas =
      read_words_beside(lexicon.irregular_forms, tensors, "lexicon.irregular_lemmas");
  latest = known = std::make_shared<const Lexicon>(std::move(lexicon));
  return known;
}

WordIndex read_vocabulary(const Tensors& tensors) { return read_words(tensors, "vocabulary"); }

void write_vocabulary(const WordIndex& words, Tensors& tensors) {
  tensors["vocabulary"] = Tensor::of_text(words.lines());
}

}  // namespace webkind
