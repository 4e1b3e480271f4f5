// usage: form_words MODEL TABLE   Prints a line for each form with the words that the model reads,
// extension's among them, so that the peers can be given the same text.

#include <iostream>

#include "base/strings.h"
#include "model/model_file.h"
#include "predict/trained_predictor.h"
#include "tasks/form_task.h"
#include "tasks/found_forms.h"

int main(int argc, char** argv) try {
  using namespace webkind;
  if (argc != 3) throw std::invalid_argument("usage: form_words MODEL TABLE");
  const TrainedPredictor model(read_model_file(argv[1]));
  EntryReader table(argv[2], {.roles = form_kind().roles});
  for (Entry entry; table.next(entry);) {
    const auto forms = std::get<FoundForms>(find_forms(form_kind().item_of(entry), {})).forms;
    std::cout << join(model.reader().read(forms.front().document)->words.strings(), " ") << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
