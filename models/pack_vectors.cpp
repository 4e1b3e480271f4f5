// usage: pack_vectors VECTORS WORD_COUNTS CARD OUTPUT
// Makes the shipped vectors from GloVe text and SymSpell's lines of a word and its count.

#include <algorithm>
#include <iostream>
#include <numeric>
#include <span>

#include "base/limits.h"
#include "base/strings.h"
#include "formats/streams/byte_stream.h"
#include "formats/streams/line_reader.h"
#include "model/catalogue.h"
#include "model/model_file.h"
#include "model/vector_files.h"
#include "model/word_tables.h"

namespace webkind {
namespace {

Dictionary read_word_counts(const std::filesystem::path& path) {
  std::vector<std::string> words;
  std::vector<double> counts;
  LineReader lines(path);
  for (Line line; lines.next(line);) {
    const auto cells = split(line.text, " ");
    if (cells.size() != 2)
      fail_in(path, "line " + std::to_string(line.number) + " is no word and count");
    if (!std::ranges::all_of(cells[0], is_lower)) continue;
    words.emplace_back(cells[0]);
    counts.push_back(std::stod(std::string(cells[1])));
  }
  const double total = std::reduce(counts.begin(), counts.end());
  Dictionary dictionary{.words = WordIndex::of(words)};
  for (const double count : counts) dictionary.costs.push_back(Dictionary::cost_of(count / total));
  return dictionary;
}

void pack(std::span<char*> paths) {
  const WordVectors vectors = read_vector_file(paths[0], SIZE_MAX);
  Archive archive{.metadata = {{"kind", "vectors"},
                               {"name", shipped_vectors_name},
                               {"card", read_file(paths[2], limits::mebibyte).value_or("")}}};
  vectors.write(archive);
  WordTables{.dictionary = std::make_shared<const Dictionary>(
                 extend_dictionary(read_word_counts(paths[1]), vectors.words))}
      .write(archive.tensors);
  write_model_file(paths[3], std::move(archive));
}

}  // namespace
}  // namespace webkind

int main(int argc, char** argv) {
  if (argc != 5) {
    std::cerr << "usage: pack_vectors VECTORS WORD_COUNTS CARD OUTPUT\n";
    return 2;
  }
  try {
    webkind::pack({argv + 1, 4});
  } catch (const std::exception& error) {
    std::cerr << "pack_vectors: " << error.what() << '\n';
    return 1;
  }
}
