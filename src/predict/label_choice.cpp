#include "predict/label_choice.h"

#include <algorithm>
#include <set>

#include "base/strings.h"
#include "base/suggestion.h"
#include "model/catalogue.h"
#include "model/label_paths.h"
#include "webkind/error.h"

namespace webkind {
namespace {

[[noreturn]] void refuse_label(const std::string& name, const ModelInfos& models) {
  std::vector<std::string> spellings;
  std::vector<std::string> lists;
  for (const auto& model : models) {
    std::vector<std::string> roots;
    for (const std::string& label : model->labels) {
      if (!model->is_tree || parent_of(label).empty()) roots.push_back(label);
      spellings.push_back((contains(name, ":") ? model->name + ':' : "") + label);
    }
    lists.push_back(model->name + " has " + join(roots, ", "));
  }
  const std::string suggestion = did_you_mean(name, spellings);
  throw UsageError("unknown label '" + name + "'" + (suggestion.empty() ? ";" : suggestion) + ' ' +
                   join(lists, "; "));
}

}  // namespace

std::vector<LabelChoice> labels_named(const std::string& name, const ModelInfo& model) {
  std::vector<LabelChoice> choices;
  for (std::size_t label = 0; label < model.labels.size(); ++label) {
    const std::string& spelling = model.labels[label];
    if (name == spelling || name == model.name + ':' + spelling ||
        (model.is_tree && name == last_name_of(spelling)))
      choices.push_back({&model, label});
  }
  return choices;
}

std::vector<LabelChoice> choose_label(const std::string& name, const ModelInfos& models) {
  for (const auto& model : models) {
    if (auto choices = labels_named(name, *model); !choices.empty()) return choices;
  }
  refuse_label(name, models);
}

std::vector<LabelChoice> choose_labels(std::span<const std::string> names,
                                       const ModelInfos& models) {
  std::set<std::string> known;
  for (const auto& model : models) {
    for (const std::string& label : model->labels) known.insert({label, model->name + ':' + label});
  }
  std::vector<LabelChoice> choices;
  while (!names.empty()) {
    const auto joined = [&](std::size_t count) {
      return std::string(
          trim(join({names.begin(), names.begin() + static_cast<std::ptrdiff_t>(count)}, ",")));
    };
    std::size_t count = std::min<std::size_t>(names.size(), 8);
    while (count > 1 && !known.contains(joined(count))) --count;
    for (const LabelChoice& choice : choose_label(joined(count), models)) {
      if (!is_among(choice, choices)) choices.push_back(choice);
    }
    names = names.subspan(count);
  }
  return choices;
}

ModelInfos in_filter_order(ModelInfos models) {
  std::ranges::stable_partition(
      models, [](const auto& model) { return role_of(*model) == ModelRole::site_categories; });
  return models;
}

}  // namespace webkind
