#include "model/model_file.h"

#include "model/vector_files.h"
#include "support/support.h"
#include "webkind/webkind.h"

namespace webkind {
namespace {

/// A small model with all the parts that a file can have.
std::filesystem::path train_small_model(Scratch& scratch) {
  train(data_at(scratch.write("hosts.csv", labelled_hosts(30))), scratch / "small.safetensors",
        {.vectors = scratch.write("vectors.txt", "pizza 1 0\ngolf 0 1\njazz -1 0\n"),
         .split_words = false,
         .characters = true,
         .epochs = 1,
         .width = 4,
         .hash_bits = 8,
         .refit = false});
  return scratch / "small.safetensors";
}

std::string error_of_loading(const std::filesystem::path& path) {
  return error_of([&] { Model::load(path); });
}

TEST(ModelFile, AnyCutOrChangedByteIsRefusedByName) {
  Scratch scratch;
  const std::string whole = contents_of(train_small_model(scratch));
  ASSERT_EQ(error_of_loading(scratch.write("whole.bin", whole)), "");
  Random random(1);
  for (int round = 0; round < 300; ++round) {
    const std::size_t place = random.below(round % 2 == 0 ? 3000 : whole.size());
    ASSERT_THAT(error_of_loading(scratch.write("cut.bin", whole.substr(0, place))),
                HasSubstr("cut.bin: "))
        << place;
    std::string changed = whole;
    changed[place] =
        static_cast<char>(static_cast<unsigned char>(changed[place]) ^ (1U << random.below(8)));
    ASSERT_THAT(error_of_loading(scratch.write("bad.bin", changed)), HasSubstr("bad.bin: "))
        << place;
  }
}

TEST(ModelFile, ANewerOneNamesBothVersions) {
  const Scratch scratch;
  write_model_file(scratch / "new.bin", {.metadata = {{"format_version", "99"}}});
  EXPECT_THAT(error_of_loading(scratch / "new.bin"),
              HasSubstr("format version 99, and this webkind reads up to version 5"));
}

TEST(ModelFile, AMissingOrMisshapenPartIsRefusedDespiteItsChecksum) {
  Scratch scratch;
  const Archive whole = read_model_file(train_small_model(scratch));
  const auto error_with = [&](const auto& change) {
    Archive changed = whole;
    change(changed);
    write_model_file(scratch / "odd.bin", changed);
    return error_of_loading(scratch / "odd.bin");
  };
  for (const auto& [name, tensor] : whole.tensors) {
    EXPECT_NE(error_with([&](Archive& model) { model.tensors.erase(name); }), "") << name;
    EXPECT_NE(error_with([&](Archive& model) { model.tensors[name].shape.push_back(1); }), "")
        << name;
  }
  for (const char* key :
       {"kind", "network", "labels", "preprocessing", "thresholds", "shared_vectors"}) {
    EXPECT_NE(error_with([&](Archive& model) { model.metadata[key] = "[1]"; }), "") << key;
  }
}

TEST(VectorFiles, TextAndBinaryGiveTheSameVectors) {
  const auto binary = [](float x, float y) {
    return std::string(Tensor::of(std::vector{x, y}).bytes);
  };
  Scratch scratch;
  for (const std::string& bytes :
       {std::string("Cat 1 0.5\n, 3 3\ncat 9 9\ndog -2 0\n"),
        std::string("\xEF\xBB\xBF"
                    "2 2\r\ncat\t1 .5 \r\n\r\ndog -2e0 0"),
        "2 2\ncat " + binary(1, 0.5) + "\ndog " + binary(-2, 0) + "\n"}) {
    const WordVectors vectors = read_vector_file(scratch.write("vectors", bytes), 10);
    EXPECT_EQ(vectors.words.lines(), "cat\ndog\n");
    EXPECT_THAT(vectors.values[0], ElementsAre(1, 0.5));
    EXPECT_THAT(vectors.values[1], ElementsAre(-2, 0));
  }
}

TEST(VectorFiles, NameTheLineThatIsWrong) {
  Scratch scratch;
  EXPECT_THAT(error_of([&] { read_vector_file(scratch.write("v.txt", "cat 1 2\ndog 1\n"), 10); }),
              HasSubstr("v.txt: line 2: expected a word and 2 numbers"));
}

}  // namespace
}  // namespace webkind
