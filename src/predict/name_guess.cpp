#include "predict/name_guess.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/strings.h"

namespace webkind {
namespace {

/// A platform's category applies to its users' sites, and yields first place to a clear guess.
constexpr float platform_score = 0.6F;
constexpr float least_sure_guess = 0.95F;
/// Only for these does a name say enough. A word in one is too little to hold a visit against
/// anyone.
constexpr auto plain_from_names = std::to_array<std::string_view>(
    {"Games", "Government", "Jobs", "Music", "Religion", "Sports", "Technology", "Travel"});

/// Gives the address that stands for a site on a platform.
std::optional<Url> name_of_site(const HostedSite& site) {
  constexpr std::size_t longest_name = 63;
  std::string name(site.name.substr(0, longest_name));
  std::ranges::replace_if(
      name, [](char c) { return is_ascii(c) && !is_letter(c) && !is_digit(c); }, '-');
  return parse_address(fmt::format("https://{}.com", name));
}

}  // namespace

void NameGuess::answer(DocumentBatch& documents, std::span<Answer> answers) const {
  std::vector<UrlDocument> names;
  std::vector<std::pair<std::size_t, HostedSite>> owners;
  for (std::size_t i = 0; i < documents.size(); ++i) {
    const Url* url = documents[i] == nullptr ? nullptr : documents[i]->url();
    if (url == nullptr || answers[i].is_given()) continue;
    const auto site = hosted_site(*url);
    if (!site) continue;
    if (auto name = name_of_site(*site)) {
      names.emplace_back(std::move(*name));
      owners.emplace_back(i, *site);
    }
  }
  if (!names.empty()) {
    DocumentBatch batch = DocumentBatch::of(names);
    std::vector<Answer> guesses = inner().answer_all(batch);
    for (std::size_t i = 0; i < guesses.size(); ++i) {
      const auto& [index, site] = owners[i];
      if (guesses[i].is_given()) add_platform(site, guesses[i].scores);
      answers[index] = std::move(guesses[i]);
    }
  }
  inner().answer(documents, answers);
  for (Answer& each : answers) {
    if (!each.is_given()) continue;
    each.from = each.known ? Evidence::known : Evidence::name;
    if (!each.known && !can_be_sure(each.scores)) each.is_novel = true;
  }
}

std::vector<DecidingWord> NameGuess::explain(const Document& document, std::size_t label) const {
  const Url* url = document.url();
  const auto site = url == nullptr ? std::nullopt : hosted_site(*url);
  auto name = site ? name_of_site(*site) : std::nullopt;
  if (name) return inner().explain(UrlDocument(std::move(*name)), label);
  return inner().explain(document, label);
}

void NameGuess::add_platform(const HostedSite& site, Scores& scores) const {
  const auto& labels = info()->labels;
  const auto category = std::ranges::find(labels, site.category);
  if (category == labels.end()) return;
  // Most names on a CDN are made by machines, so only a clear guess is to count.
  if (site.category == "Infrastructure") {
    for (float& score : scores) score *= score;
  }
  float& score = scores[static_cast<std::size_t>(category - labels.begin())];
  score = std::max(score, platform_score);
}

bool NameGuess::can_be_sure(const Scores& scores) const {
  const auto [label, score] = label_space().choose(scores, 0);
  return score >= least_sure_guess && is_among(info()->labels[label], plain_from_names);
}

}  // namespace webkind
