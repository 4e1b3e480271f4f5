// usage: pack_lexicon WORDNET CARD OUTPUT   Makes the shipped lexicon from WordNet's tables.

#include <algorithm>
#include <array>
#include <iostream>
#include <map>
#include <sstream>

#include "base/files.h"
#include "base/strings.h"
#include "model/catalogue.h"
#include "model/model_file.h"
#include "model/word_tables.h"

namespace webkind {
namespace {

using Path = std::filesystem::path;
using Counts = std::map<std::string, std::array<int, parts_of_speech>>;

constexpr std::array<std::string_view, parts_of_speech> part_names{"noun", "verb", "adj", "adv"};

/// Tokens hold nothing but letters, so phrases would never be looked up.
bool is_plain(std::string_view word) {
  return word.size() > 1 && std::ranges::all_of(word, is_lower);
}

std::vector<std::vector<std::string>> lines_of(const Path& path) {
  const LoadedFile file(path);
  std::vector<std::vector<std::string>> lines;
  std::istringstream text{std::string(file.bytes())};
  for (std::string line; std::getline(text, line);) {
    // The licence at the top of a table is indented.
    if (line.empty() || line.starts_with(' ')) continue;
    const auto fields = split(line, " ");
    lines.emplace_back(fields.begin(), fields.end());
  }
  return lines;
}

Counts count_lemmas(const Path& folder) {
  Counts counts;
  for (std::size_t part = 0; part < parts_of_speech; ++part) {
    for (const auto& line : lines_of(folder / ("index." + std::string(part_names[part])))) {
      if (is_plain(line[0])) counts[line[0]][part] = 1;
    }
  }
  // A sense is written "lemma%1:...", with 1 to 4 for the parts of speech and 5 for adjectives too.
  for (const auto& line : lines_of(folder / "cntlist.rev")) {
    const std::size_t sign = line[0].find('%');
    const auto lemma = counts.find(line[0].substr(0, sign));
    const char type = line[0].at(sign + 1);
    if (lemma == counts.end()) continue;
    int& count = lemma->second.at(type == '5' ? 2U : static_cast<std::size_t>(type - '1'));
    if (count > 0) count += std::stoi(line.at(2));
  }
  return counts;
}

Lexicon read_wordnet(const Path& folder) {
  Lexicon lexicon;
  std::vector<std::string> lemmas;
  for (const auto& [lemma, counts] : count_lemmas(folder)) {
    lemmas.push_back(lemma);
    for (const int count : counts) {
      lexicon.counts.push_back(static_cast<std::uint8_t>(std::min(count, 255)));
    }
  }
  lexicon.lemmas = WordIndex::of(lemmas);
  std::vector<std::string> forms;
  lemmas.clear();
  for (const std::string_view part : part_names) {
    for (const auto& line : lines_of(folder / (std::string(part) + ".exc"))) {
      if (!is_plain(line[0]) || !is_plain(line.at(1))) continue;
      forms.push_back(line[0]);
      lemmas.push_back(line[1]);
    }
  }
  lexicon.irregular_forms = WordIndex::of(forms);
  lexicon.irregular_lemmas = WordIndex::of(lemmas);
  return lexicon;
}

}  // namespace
}  // namespace webkind

int main(int argc, char** argv) try {
  using namespace webkind;
  if (argc != 4) throw std::invalid_argument("usage: pack_lexicon WORDNET CARD OUTPUT");
  Archive archive;
  archive.metadata = {{"name", shipped_lexicon_name},
                      {"kind", "lexicon"},
                      {"card", std::string(LoadedFile(argv[2]).bytes())}};
  WordTables{.lexicon = std::make_shared<const Lexicon>(read_wordnet(argv[1]))}.write(
      archive.tensors);
  write_model_file(argv[3], std::move(archive));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
