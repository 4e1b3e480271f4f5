// usage: form_words MODEL TABLE   Prints a line for each form with the words that the model reads,
// extension's among them, so that the peers can be given the same text.

#include <iostream>

#include "base/strings.h"
#include "classify/scorer.h"
#include "model/model_file.h"

int main(int argc, char** argv) try {
  using namespace webkind;
  if (argc != 3) throw std::invalid_argument("usage: form_words MODEL TABLE");
  const Scorer model(read_model_file(argv[1]));
  TableItems table(argv[2], {.kind = Kind::form});
  for (Item item; table.next(item);) {
    const auto evidence = std::get<Evidence>(gather_evidence(item, Kind::form, {}));
    std::cout << join(model.read(evidence).words, " ") << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
