#include "model/word_vectors.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/strings.h"
#include "model/model_file.h"
#include "model/word_tables.h"
#include "nn/layers.h"
#include "webkind/error.h"

namespace webkind {
namespace {

constexpr const char* shared_key = "shared_vectors";
/// The shipped vectors use the names that these tensors have in a model.
constexpr std::array shared_tensors{"vocabulary", "network.table", "network.table.scales"};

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
  std::string lines = dictionary.words.lines();
  std::vector<std::uint8_t> costs = dictionary.costs;
  for (std::size_t rank = 0; rank < ranked_words.size(); ++rank) {
    const std::string_view word = ranked_words[rank];
    if (dictionary.words.find(word) || !std::ranges::all_of(word, is_lower)) continue;
    lines.append(word) += '\n';
    costs.push_back(Dictionary::cost_of(share_of_rank(rank) / std::exp(doubt)));
  }
  return {WordIndex(std::move(lines)), std::move(costs)};
}

void share_vectors(Archive& model, const Archive& shipped) {
  for (const char* name : shared_tensors) model.tensors.erase(name);
  model.metadata[shared_key] = shipped.entry("checksum");
}

void restore_shared_vectors(Archive& model) {
  if (!model.metadata.contains(shared_key)) return;
  Archive shipped = read_model_file(shipped_path(shipped_vectors_name));
  if (shipped.entry("checksum") != model.entry(shared_key)) {
    throw Error("it needs the word vectors with checksum " + model.entry(shared_key) +
                ", and those installed have " + shipped.entry("checksum"));
  }
  for (const char* name : shared_tensors) model.tensors[name] = shipped.tensors[name];
}

}  // namespace webkind
