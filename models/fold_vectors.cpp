// usage: fold_vectors FOLDER CARD OUTPUT   Packs what recipes.folded_vectors has written.
//        fold_vectors MODEL OUTPUT         Moves a model from the shipped vectors to those.

#include <cmath>
#include <fstream>
#include <iostream>
#include <vector>

#include "base/limits.h"
#include "formats/streams/byte_stream.h"
#include "model/catalogue.h"
#include "model/model_file.h"
#include "model/vector_files.h"
#include "nn/vectors.h"

namespace webkind {
namespace {

void pack(const std::filesystem::path& folder, const char* card, const char* output) {
  Archive archive{.metadata = {{"kind", "vectors"},
                               {"name", shipped_folded_vectors_name},
                               {"card", read_file(card, limits::mebibyte).value_or("")}}};
  read_vector_file(folder / "words.txt", SIZE_MAX).write(archive);
  archive.tensors["unfolding"] =
      tensor_of(read_vector_file(folder / "unfolding.txt", SIZE_MAX).values);
  float residual = 0;
  std::ifstream(folder / "residual.txt") >> residual;
  archive.tensors["residual"] = Tensor::of(std::vector{residual});
  write_model_file(output, std::move(archive));
}

/// Each folded vector stands for a centred one at unit length, so a word's weight takes that
/// length.
Tensor folded_weights(const Tensors& model) {
  Matrix vectors = WordVectors::read(shipped_table(shipped_vectors_name)).values;
  const std::span given = model.at("network.word_weights").values<float>();
  std::vector<float> weights(given.begin(), given.end());
  for (std::size_t row = 0; row < weights.size(); ++row) {
    add_scaled(model.at("network.centre").values<float>(), -1, vectors[row]);
    weights[row] *= std::sqrt(dot(vectors[row], vectors[row]));
  }
  return Tensor::of(std::move(weights));
}

/// What was linear in a text's embedding becomes linear in its folded embedding.
void fold(const char* trained, const char* output) {
  Archive model = read_model_file(trained);
  share_folded_vectors(model);
  const Tensors& table = shipped_table(shipped_folded_vectors_name).tensors;
  const Matrix unfolding = matrix_of(table.at("unfolding"));
  for (const char* name : {"network.output.weight", "novelty.means"}) {
    if (model.tensors.contains(name))
      model.tensors[name] = tensor_of(dot_products(matrix_of(model.tensors[name]), unfolding));
  }
  model.tensors["network.word_weights"] = folded_weights(model.tensors);
  model.tensors["network.residual"] = table.at("residual");
  model.tensors["network.centre"] = Tensor::of(std::vector<float>(unfolding.rows()));
  write_model_file(output, std::move(model));
}

}  // namespace
}  // namespace webkind

int main(int argc, char** argv) {
  if (argc != 3 && argc != 4) {
    std::cerr << "usage: fold_vectors FOLDER CARD OUTPUT, or fold_vectors MODEL OUTPUT\n";
    return 2;
  }
  try {
    if (argc == 3) webkind::fold(argv[1], argv[2]);
    if (argc == 4) webkind::pack(argv[1], argv[2], argv[3]);
  } catch (const std::exception& error) {
    std::cerr << "fold_vectors: " << error.what() << '\n';
    return 1;
  }
}
