#include "model/word_vectors.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/strings.h"
#include "model/catalogue.h"
#include "model/word_tables.h"
#include "nn/layers.h"
#include "webkind/error.h"

namespace webkind {
namespace {

constexpr const char* vectors_key = "shared_vectors";
constexpr const char* folded_vectors_key = "folded_vectors";
constexpr const char* glossary_key = "shared_glossary";

/// The shipped files use the names that their tensors have in a model.
bool is_of_vectors(const std::string& name) {
  return name == "vocabulary" || name == "network.table" || name == "network.table.scales";
}
bool is_of_glossary(const std::string& name) { return name.starts_with("glossary."); }

}  // namespace

WordVectors WordVectors::read(const Archive& archive) {
  WordVectors vectors{.words = read_vocabulary(archive.tensors)};
  vectors.values = RowTable(archive.tensors, "network.table", vectors.words.size())
                       .expanded(std::stoul(archive.entry("dimensions")));
  return vectors;
}

void WordVectors::write(Archive& archive) const {
  archive.metadata["dimensions"] = std::to_string(values.width());
  write_vocabulary(words, archive.tensors);
  RowTable::store(values, "network.table", archive.tensors);
}

Dictionary extend_dictionary(const Dictionary& dictionary, const WordIndex& ranked_words) {
  // What a dictionary lacks is often an abbreviation, which would fit into too many names.
  constexpr double doubt = 2;
  std::string lines(dictionary.words.lines());
  std::vector<std::uint8_t> costs = dictionary.costs;
  for (std::size_t rank = 0; rank < ranked_words.size(); ++rank) {
    const std::string_view word = ranked_words[rank];
    if (dictionary.words.find(word) || !std::ranges::all_of(word, is_lower)) continue;
    lines.append(word) += '\n';
    costs.push_back(Dictionary::cost_of(share_of_rank(rank) / std::exp(doubt)));
  }
  return {WordIndex(std::move(lines)), std::move(costs)};
}

void share_vectors(Archive& model) {
  const auto share = [&](const char* key, const char* table, auto is_shared) {
    if (std::erase_if(model.tensors, [&](const auto& named) { return is_shared(named.first); }) > 0)
      model.metadata[key] = shipped_table(table).entry("checksum");
  };
  // A later release may have better topic vectors, so a model always holds its own.
  if (model.entry("network") == "average" && model.entry("architecture") != labels_architecture)
    share(vectors_key, shipped_vectors_name, is_of_vectors);
  share(glossary_key, shipped_glossary_name, is_of_glossary);
}

void share_folded_vectors(Archive& model) {
  if (model.metadata.erase(vectors_key) == 0) throw Error("it does not read the shipped vectors");
  model.metadata[folded_vectors_key] = shipped_table(shipped_folded_vectors_name).entry("checksum");
  model.metadata["format_version"] = "5";
}

void restore_shared_vectors(Archive& model) {
  const auto restore = [&](const char* key, const char* table, auto is_shared) {
    if (!model.metadata.contains(key)) return;
    const Archive& shipped = shipped_table(table);
    if (shipped.entry("checksum") != model.entry(key)) {
      throw Error("it needs the word vectors with checksum " + model.entry(key) + ", and " +
                  shipped_path(table).string() + " has " + shipped.entry("checksum"));
    }
    for (const auto& [name, tensor] : shipped.tensors) {
      if (is_shared(name)) model.tensors[name] = tensor;
    }
  };
  restore(vectors_key, shipped_vectors_name, is_of_vectors);
  restore(folded_vectors_key, shipped_folded_vectors_name, is_of_vectors);
  restore(glossary_key, shipped_glossary_name, is_of_glossary);
}

}  // namespace webkind
