// usage: pack_glossary                      Prints the English words that may be glosses.
//        pack_glossary FOLDER CARD OUTPUT   Packs what recipes/glossary.py wrote into FOLDER.

#include <iostream>
#include <span>

#include "base/limits.h"
#include "base/strings.h"
#include "formats/streams/line_reader.h"
#include "model/catalogue.h"
#include "model/model_file.h"
#include "model/multilingual.h"
#include "model/word_tables.h"
#include "text/foreign_words.h"

namespace webkind {
namespace {

template <class Take>
void for_each_row(const std::filesystem::path& path, Take take) {
  LineReader lines(path);
  for (Line line; lines.next(line);) {
    const auto cells = split(line.text, "\t");
    take(std::vector<std::string>(cells.begin(), cells.end()));
  }
}

std::string spelling_of(std::string_view word) {
  std::string folded;
  fold_spelling(word, folded);
  return folded;
}

WordIndex english_words() { return read_vocabulary(shipped_table(shipped_vectors_name).tensors); }

void pack(const std::filesystem::path& folder, const char* card, const char* output) {
  std::vector<Glossary::Entry> entries;
  for_each_row(folder / "glosses.tsv", [&](const std::vector<std::string>& cells) {
    auto& entry = entries.emplace_back(spelling_of(cells.at(0)), std::stof(cells.at(1)),
                                       std::stof(cells.at(2)));
    for (std::size_t i = 0; i < entry.english.size(); ++i)
      entry.english[i] = static_cast<std::uint16_t>(std::stoi(cells.at(3 + i)));
  });
  std::vector<LanguageTable::WordShare> shares;
  for_each_row(folder / "shares.tsv", [&](const std::vector<std::string>& cells) {
    shares.push_back({cells.at(0), spelling_of(cells.at(1)), std::stod(cells.at(2))});
  });
  Archive archive{.metadata = {{"kind", "glossary"},
                               {"name", shipped_glossary_name},
                               {"card", read_file(card, limits::mebibyte).value_or("")}}};
  Glossary::store(entries, english_words(), archive.tensors);
  LanguageTable::store(shares,
                       WordIndex(read_file(folder / "glossed.txt", limits::mebibyte).value_or("")),
                       archive.tensors);
  write_model_file(output, std::move(archive));
}

}  // namespace
}  // namespace webkind

int main(int argc, char** argv) try {
  if (argc == 4) {
    webkind::pack(argv[1], argv[2], argv[3]);
  } else {
    std::cout << webkind::english_words().lines();
  }
} catch (const std::exception& error) {
  std::cerr << "pack_glossary: " << error.what() << '\n';
  return 1;
}
