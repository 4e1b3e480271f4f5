#include "combine/tag_rules.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "base/option_names.h"
#include "base/strings.h"
#include "webkind/error.h"

namespace webkind {
namespace {

using Models = std::vector<std::shared_ptr<const ModelInfo>>;

bool take(std::string_view& text, std::string_view word) {
  if (!starts_ignoring_case(text, word)) return false;
  text = trim(text.substr(word.size()));
  return true;
}

float take_weight(std::string_view& text) {
  float weight = 1;
  const auto [end, code] = std::from_chars(text.begin(), text.end(), weight);
  std::string_view rest = trim({end, text.end()});
  if (code != std::errc() || !take(rest, "*")) return 1;
  if (std::isnan(weight) || std::abs(weight) > 1)
    throw UsageError(with_options("a weight of `tags` must be from -1 to 1"));
  text = rest;
  return weight;
}

/// The longest that fits, since a label may hold a space, a plus or an "and" itself.
LabelChoice take_label(std::string_view& text, const Models& models) {
  std::string name(text.substr(0, text.find_first_of(" +")));
  for (const auto& model : models) {
    for (const std::string& label : model->labels) {
      for (const std::string& each : {label, model->name + ':' + label}) {
        if (text.starts_with(each) && each.size() > name.size()) name = each;
      }
    }
  }
  const auto choices = choose_label(name, models);
  if (choices.size() > 1)
    throw UsageError("several models have '" + name +
                     with_options("'; write MODEL:LABEL in `tags`"));
  text = trim(text.substr(name.size()));
  return choices.front();
}

}  // namespace

TagRules::Rule TagRules::parse(std::string_view text, const Models& models) {
  const std::size_t sign = text.find('=');
  if (sign == std::string_view::npos || sign == 0)
    throw UsageError(
        with_options("`tags` takes NAME=RULE, such as 'match=Sports and image-news:sport'"));
  Rule rule{.name = std::string(trim(text.substr(0, sign)))};
  for (text = trim(text.substr(sign + 1));;) {
    Term& term = rule.terms.emplace_back();
    term.weight = take_weight(text);
    term.label = take_label(text, models);
    if (text.empty()) return rule;
    if (take(text, "+")) {
      term.joint = Joint::plus;
    } else if (take(text, "and ")) {
      term.joint = Joint::both;
    } else if (!take(text, "or ")) {
      throw UsageError(with_options("`tags` expects and, or or + before '") + std::string(text) +
                       "'");
    }
  }
}

TagRules::TagRules(const std::vector<std::string>& rules, const Models& models) {
  for (const std::string& text : rules) {
    Rule rule = parse(text, models);
    if (is_among(rule.name, names())) throw UsageError("two tags are named '" + rule.name + "'");
    rules_.push_back(std::move(rule));
  }
}

std::vector<std::string> TagRules::names() const {
  std::vector<std::string> names;
  names.reserve(rules_.size());
  for (const Rule& rule : rules_) names.push_back(rule.name);
  return names;
}

std::vector<Tag> TagRules::apply(const Record& record) const {
  std::vector<Tag> tags;
  for (const Rule& rule : rules_) {
    float sum = 0;
    float least = 1;
    float largest = 0;
    for (const auto& [weight, label, joint] : rule.terms) {
      if (const Prediction* prediction = record.prediction_of(label.model->name))
        sum += weight * prediction->scores[label.label];
      if (joint != Joint::plus) least = std::min(least, std::exchange(sum, 0));
      if (joint == Joint::either) largest = std::max(largest, std::exchange(least, 1));
    }
    tags.push_back({rule.name, largest});
  }
  return tags;
}

}  // namespace webkind
