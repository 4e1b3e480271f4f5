#include "predict/label_choice.h"

#include <algorithm>

#include "base/strings.h"
#include "webkind/error.h"

namespace webkind {

std::vector<LabelChoice> choose_label(const std::string& name, const ModelInfos& models,
                                      Preference preference) {
  std::vector<LabelChoice> choices;
  std::vector<std::string> known;
  for (const auto& model : models) {
    for (std::size_t label = 0; label < model->labels.size(); ++label) {
      const std::string& spelling = model->labels[label];
      if (name == spelling || name == model->name + ':' + spelling)
        choices.push_back({model.get(), label});
    }
    known.push_back(model->name + " has " + join(model->labels, ", "));
  }
  if (choices.empty()) throw UsageError("unknown label '" + name + "'; " + join(known, "; "));
  const auto is_preferred = [&](const LabelChoice& choice) {
    return choice.model->is_newer == (preference == Preference::newer_models);
  };
  // A user's own model is never set aside.
  const auto stands_back = [&](const LabelChoice& choice) {
    return choice.model->is_shipped && !is_preferred(choice);
  };
  if (std::ranges::any_of(choices, is_preferred)) std::erase_if(choices, stands_back);
  return choices;
}

}  // namespace webkind
