#include "features/reader.h"

#include <tuple>
#include <typeinfo>

#include "base/strings.h"
#include "features/field_reader.h"
#include "features/form_reader.h"
#include "features/image_reader.h"
#include "features/subject_reader.h"
#include "features/url_reader.h"

namespace webkind {
namespace {

/// A word of the text itself has a weight of 1.
constexpr float added_word_weight = 0.2F;

/// Gives the settings that tokens depend on. The others only decide how they become numbers.
auto word_settings(const Preprocessing& settings) {
  return std::tuple(settings.steps, settings.max_words, settings.hash_bits == 0,
                    settings.extension_rounds, settings.markup, settings.page_title,
                    settings.verbatim, settings.sampled, settings.markup && settings.address,
                    settings.markup && settings.style);
}

}  // namespace

std::unique_ptr<const Reader> Reader::make(Kind kind, Preprocessing preprocessing,
                                           WordTables tables) {
  if (kind == Kind::url)
    return std::make_unique<UrlReader>(std::move(preprocessing), std::move(tables));
  if (kind == Kind::form && preprocessing.address && !preprocessing.markup)
    return std::make_unique<SubjectReader>(std::move(preprocessing), std::move(tables));
  if (kind == Kind::form)
    return std::make_unique<FormReader>(std::move(preprocessing), std::move(tables));
  if (kind == Kind::field)
    return std::make_unique<FieldReader>(std::move(preprocessing), std::move(tables));
  if (kind == Kind::image)
    return std::make_unique<ImageReader>(std::move(preprocessing), std::move(tables));
  return std::make_unique<TextReader>(std::move(preprocessing), std::move(tables));
}

Reader::Reader(Preprocessing preprocessing, WordTables tables)
    : preprocessing_(std::move(preprocessing)),
      tables_(std::move(tables)),
      preprocessor_(preprocessing_.steps, tables_.dictionary, tables_.lexicon) {}

bool Reader::reads_like(const Reader& other) const {
  return typeid(*this) == typeid(other) && tables_ == other.tables_ &&
         word_settings(preprocessing_) == word_settings(other.preprocessing_);
}

bool Reader::covers(std::string_view language) const {
  return !tables_.multilingual || language.empty() ||
         tables_.multilingual->languages.is_glossed(language) ||
         is_among(language, preprocessing_.own_languages);
}

void Reader::extend(Tokens& tokens) const {
  if (!tables_.extension) return;
  const std::size_t own_words = tokens.words.size();
  tables_.extension->extend(tokens.words, *tables_.lexicon, preprocessing_.extension_rounds,
                            preprocessing_.max_words);
  tokens.added_words = tokens.words.size() - own_words;
  tokens.weights.resize(tokens.words.size(), added_word_weight);
}

}  // namespace webkind
