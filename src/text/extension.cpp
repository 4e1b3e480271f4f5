#include "text/extension.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "base/strings.h"

namespace webkind {

ExtensionLibrary ExtensionLibrary::of(const BigramModel& model, Smoothing smoothing,
                                      double threshold) {
  std::vector<std::string> words;
  std::vector<std::string> lists;
  for (BigramModel::Word word = 0; word < model.size(); ++word) {
    std::vector<std::pair<double, std::string>> likely;
    for (const auto [next, count] : model.followers(word)) {
      const double probability = model.probability(word, next, smoothing);
      if (probability > threshold) likely.emplace_back(-probability, model.spelling(next));
    }
    if (likely.empty()) continue;
    std::ranges::sort(likely);
    words.push_back(model.spelling(word));
    std::string& list = lists.emplace_back();
    for (const auto& [order, next] : likely) list.append(next) += ' ';
  }
  return {WordIndex::of(words), WordIndex::of(lists)};
}

void ExtensionLibrary::extend(WordList& text, const Lexicon& lexicon, std::size_t rounds,
                              std::size_t limit) const {
  std::unordered_set<std::string> present;
  std::vector<std::string> starts;
  for (const std::string_view word : text) {
    if (present.emplace(word).second && lexicon.part_of_speech(word)) starts.emplace_back(word);
  }
  for (std::size_t round = 0; round < rounds && !starts.empty(); ++round) {
    for (const std::string& start : std::exchange(starts, {})) {
      const auto number = words.find(start);
      if (!number) continue;
      for (const std::string_view next : split(followers[*number], " ")) {
        if (text.size() >= limit) return;
        if (!present.emplace(next).second) continue;
        text.add(next);
        starts.emplace_back(next);
      }
    }
  }
}

}  // namespace webkind
