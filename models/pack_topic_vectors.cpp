// usage: pack_topic_vectors                      Prints the stop words, which need no vector.
//        pack_topic_vectors FOLDER CARD OUTPUT   Packs what recipes.topic_vectors has written.

#include <fstream>
#include <iostream>
#include <iterator>
#include <span>

#include "base/limits.h"
#include "formats/streams/byte_stream.h"
#include "model/catalogue.h"
#include "model/model_file.h"
#include "model/vector_files.h"
#include "nn/layers.h"
#include "text/stop_words.h"

namespace webkind {
namespace {

std::string text_of(const std::filesystem::path& path) {
  return read_file(path, limits::mebibyte).value_or("");
}

void pack(std::span<char*> paths) {
  const std::filesystem::path folder = paths[0];
  Archive archive{.metadata = {{"kind", "vectors"},
                               {"name", shipped_topic_vectors_name},
                               {"card", text_of(paths[1])}}};
  read_vector_file(folder / "words.txt", SIZE_MAX).write(archive);
  for (const std::string name : {"sample", "topics"})
    RowTable::store(read_vector_file(folder / (name + ".txt"), SIZE_MAX).values, name,
                    archive.tensors);
  std::ifstream scaling(folder / "scaling.txt");
  archive.tensors["scaling"] =
      Tensor::of(std::vector<float>(std::istream_iterator<float>(scaling), {}));
  archive.tensors["iab"] = Tensor::of_text(text_of(folder / "iab.tsv"));
  write_model_file(paths[2], std::move(archive));
}

}  // namespace
}  // namespace webkind

int main(int argc, char** argv) {
  if (argc != 1 && argc != 4) {
    std::cerr << "usage: pack_topic_vectors [FOLDER CARD OUTPUT]\n";
    return 2;
  }
  try {
    if (argc == 1) std::cout << webkind::stop_words() << '\n';
    if (argc == 4) webkind::pack({argv + 1, 3});
  } catch (const std::exception& error) {
    std::cerr << "pack_topic_vectors: " << error.what() << '\n';
    return 1;
  }
}
