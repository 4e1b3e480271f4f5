#include "classify/explanation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace webkind {
namespace {

constexpr std::size_t words_shown = 10;
constexpr float least_weight_shown = 0.01F;
/// Each word that is tried costs one more scoring, so of a long text only the weightiest are.
constexpr std::size_t words_tried = 300;

std::string describe(const Mark& mark) {
  constexpr std::array aspects{"shape", "action", "form",  "name", "hidden",
                               "class", "button", "label", "link"};
  return aspects.at(static_cast<std::size_t>(mark.aspect)) + (": " + mark.text);
}

void sort_by_weight(std::vector<DecidingWord>& words) {
  std::ranges::stable_sort(words, std::greater(), &DecidingWord::weight);
}

/// Each word once, with the sum of its `weights`.
std::vector<DecidingWord> distinct_words(const Reading& reading, const std::vector<float>& weights,
                                         WordOrigin origin) {
  std::map<std::string_view, std::size_t> places;
  std::vector<DecidingWord> words;
  for (std::size_t i = 0; i < reading.words.size(); ++i) {
    const std::string& word = reading.words[i];
    if (word == no_word || word == "/") continue;
    const auto [place, is_new] = places.emplace(word, words.size());
    const bool is_added = i + reading.added_words >= reading.words.size();
    if (is_new) words.push_back({word, 0, is_added ? WordOrigin::extension : origin});
    words[place->second].weight += weights.empty() ? 1 : weights[i];
  }
  return words;
}

void blank_out(std::string& text, const std::string& word) {
  for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at)) {
    text.replace(at, word.size(), word.size(), ' ');
  }
}

Reading without(Reading reading, const DecidingWord& left_out) {
  if (left_out.origin == WordOrigin::markup) {
    std::erase_if(reading.marks, [&](const Mark& mark) { return describe(mark) == left_out.word; });
    return reading;
  }
  // Taken out, it would make the rest seem more familiar; as a number it only says nothing.
  std::ranges::replace(reading.words, left_out.word, std::string("0000000"));
  blank_out(reading.host, left_out.word);
  blank_out(reading.path, left_out.word);
  return reading;
}

/// Where nothing is left to go on, all labels are as likely.
double log_odds(const Scores& scores, std::size_t label, std::size_t labels) {
  if (scores.empty()) return -std::log(static_cast<double>(labels - 1));
  double others = 1e-30;
  for (std::size_t other = 0; other < labels; ++other) others += other == label ? 0 : scores[other];
  return std::log((scores[label] + 1e-30) / others);
}

std::vector<DecidingWord> by_leaving_out(const Scorer& model, const Reading& reading,
                                         std::size_t label, WordOrigin origin) {
  std::vector<DecidingWord> words = distinct_words(reading, reading.weights, origin);
  sort_by_weight(words);
  words.resize(std::min(words.size(), words_tried));
  for (const Mark& mark : reading.marks) {
    if (words.size() == 2 * words_tried) break;
    if (std::ranges::find(words, describe(mark), &DecidingWord::word) != words.end()) continue;
    words.push_back({describe(mark), 0, WordOrigin::markup});
  }
  const auto odds_of = [&](const Reading& each) {
    return log_odds(model.score(std::span(&each, 1)).front(), label, model.info()->labels.size());
  };
  const double whole = odds_of(reading);
  for (DecidingWord& word : words) {
    word.weight = static_cast<float>(whole - odds_of(without(reading, word)));
  }
  std::erase_if(words, [](const DecidingWord& word) { return word.weight <= 0; });
  return words;
}

}  // namespace

std::vector<DecidingWord> deciding_words(const Scorer& model, const Evidence& evidence,
                                         const std::string& label) {
  const ModelInfo& info = *model.info();
  const auto place = std::ranges::find(info.labels, label);
  const Reading reading = model.read(evidence);
  if (place == info.labels.end() || reading.words.empty()) return {};
  const WordOrigin origin = info.kind == Kind::url ? WordOrigin::url : WordOrigin::text;
  const std::vector<float> attention = model.attention(reading);
  std::vector<DecidingWord> words =
      attention.empty()
          ? by_leaving_out(model, reading, static_cast<std::size_t>(place - info.labels.begin()),
                           origin)
          : distinct_words(reading, attention, origin);
  float total = 1e-12F;
  for (const DecidingWord& word : words) total += word.weight;
  for (DecidingWord& word : words) word.weight /= total;
  return words;
}

void blend_in(std::vector<DecidingWord> others, float share, std::vector<DecidingWord>& words) {
  if (others.empty()) return;
  for (DecidingWord& word : words) word.weight *= 1 - share;
  for (DecidingWord& word : others) {
    word.weight *= share;
    words.push_back(std::move(word));
  }
}

void keep_weightiest(std::vector<DecidingWord>& words) {
  sort_by_weight(words);
  words.resize(std::min(words.size(), words_shown));
  std::erase_if(words, [](const DecidingWord& word) { return word.weight < least_weight_shown; });
}

}  // namespace webkind
