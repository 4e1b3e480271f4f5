#include "predict/label_choice.h"

#include "base/strings.h"
#include "webkind/error.h"

namespace webkind {

std::vector<LabelChoice> choose_label(const std::string& name, const ModelInfos& models) {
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
  return choices;
}

}  // namespace webkind
