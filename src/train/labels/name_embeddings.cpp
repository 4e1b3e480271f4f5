#include "train/labels/name_embeddings.h"

#include <algorithm>
#include <map>

#include "base/strings.h"
#include "features/reader.h"
#include "model/catalogue.h"
#include "model/label_paths.h"
#include "nn/vectors.h"
#include "text/tokens.h"

namespace webkind {
namespace {

/// A word of a description has a weight of 1.
constexpr float name_weight = 2;
/// Weight of the parent's embedding, where the category's own has 1.
constexpr float parent_weight = 0.8F;
constexpr float known_share_of_english = 0.8F;

/// As a word "it" says nothing, but in capitals it names a trade.
std::string spelled_out(std::string_view name) {
  std::string words;
  Tokenizer tokens(name);
  for (auto token = tokens.next(); !token.empty(); token = tokens.next())
    words.append(token == "IT" ? "computer information technology" : token) += ' ';
  return words;
}

class NameReader {
 public:
  NameReader(const std::vector<Category>& categories, const WordIndex& vocabulary)
      : vocabulary_(vocabulary.lines()), tables_{.multilingual = Multilingual::shipped()} {
    std::string all;
    for (const Category& category : categories)
      all.append(last_name_of(category.label)).append(" ").append(category.description) += ' ';
    // A list of names is too short to be taken for another language on its letters alone.
    const Input input = encode({all}, "en", false);
    if (known_words(input) < known_share_of_english * static_cast<float>(input.length()))
      language_ = tables_.multilingual->language_of(all).code;
  }

  /// A name that is not known as it stands may be foreign, or run together as in "RealEstate".
  Input read(const Category& category) {
    Input best = encode(category, language_, false);
    for (const bool splits : {false, true}) {
      if (best.familiarity == 1) break;
      Input other = encode(category, splits ? "en" : unknown_language, splits);
      if (other.familiarity > best.familiarity) best = std::move(other);
    }
    if (known_words(best) > 0) return best;
    return encode({in_known_words(last_name_of(category.label))}, "en", false);
  }

 private:
  /// The vectors lack many rare plurals and compounds, such as "airfares", but have their parts.
  [[nodiscard]] std::string in_known_words(std::string_view name) const {
    const std::string folded = fold(name);
    std::string words;
    Tokenizer tokens(folded);
    for (auto word = tokens.next(); !word.empty(); word = tokens.next())
      words.append(known_parts_of(word)) += ' ';
    return words;
  }

  [[nodiscard]] std::string known_parts_of(std::string_view word) const {
    constexpr std::size_t shortest_part = 3;
    const auto is_known = [&](std::string_view part) {
      return part.size() >= shortest_part &&
             vocabulary_.row_of(word_key(part)) < vocabulary_.size();
    };
    if (const auto singular = word.substr(0, word.size() - 1);
        word.ends_with('s') && is_known(singular))
      return std::string(singular);
    for (std::size_t cut = word.size(); cut-- > 0;) {
      if (is_known(word.substr(0, cut)) && is_known(word.substr(cut)))
        return std::string(word).insert(cut, " ");
    }
    return std::string(word);
  }

  [[nodiscard]] float known_words(const Input& input) const {
    return static_cast<float>(std::ranges::count_if(
        input.rows, [&](WeightedRow word) { return word.row < vocabulary_.size(); }));
  }

  Input encode(const Category& category, std::string_view language, bool splits) {
    if (splits && !tables_.dictionary)
      tables_.dictionary = read_dictionary(shipped_table(shipped_vectors_name).tensors);
    const Preprocessing settings{.steps = {.split_words = splits, .drop_stop_words = true},
                                 .max_words = 500};
    TextDocument text;
    text.passages = {{spelled_out(last_name_of(category.label)), name_weight},
                     {spelled_out(category.description)}};
    text.language = language;
    Input input;
    Reader::make(Kind::text, settings, tables_)->read(text)->encode(settings, vocabulary_, input);
    return input;
  }

  Vocabulary vocabulary_;
  WordTables tables_;
  std::string_view language_ = "en";
};

}  // namespace

Matrix embeddings_of_names(const std::vector<Category>& categories, const Network& network,
                           const WordIndex& vocabulary) {
  NameReader reader(categories, vocabulary);
  std::vector<Input> inputs;
  inputs.reserve(categories.size());
  for (const Category& category : categories) inputs.push_back(reader.read(category));
  Matrix embeddings;
  std::ignore = network.logits_and_embeddings(inputs, embeddings);
  std::map<std::string_view, std::size_t> indices;
  for (std::size_t index = 0; index < categories.size(); ++index) {
    const Category& category = categories[index];
    indices.emplace(category.label, index);
    if (category.parent.empty()) continue;
    add_scaled(embeddings[indices.at(category.parent)], parent_weight, embeddings[index]);
    to_unit_length(embeddings[index]);
  }
  return embeddings;
}

}  // namespace webkind
