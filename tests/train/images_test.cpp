#include "support/images.h"

#include <fmt/format.h>

#include "webkind/webkind.h"

namespace webkind {
namespace {

TEST_F(WithEncoder, UsersTrainAClassifierFromFoldersAndACaptionerFromATable) {
  Scratch scratch;
  std::string table = "file,caption\n";
  for (const std::string format : {"jpg", "png", "gif"}) {
    scratch.write("all/flag/a." + format, contents_of(fixture("flag." + format)));
    scratch.write("all/pitch/a." + format, contents_of(example("pitch.png")));
    table += fmt::format("all/flag/a.{0},A red flag.\nall/pitch/a.{0},A ball on grass\n", format);
  }
  train(data_at(scratch / "all"), scratch / "kinds.bin");
  const DataOptions captions = data_at(scratch.write("captions.csv", table));
  train(captions, scratch / "says.bin",
        {.epochs = 60, .batch_size = 1, .learning_rate = 0.002, .dropout = 0, .width = 128});
  const Model captioner = Model::load(scratch / "says.bin");
  const Record record = ImageClassifier({Model::load(scratch / "kinds.bin"), captioner})
                            .classify({contents_of(fixture("flag.webp"))})
                            .at(0);
  EXPECT_EQ(record.predictions.at(0).label, "flag");
  EXPECT_EQ(record.caption, "a red flag");
  EXPECT_EQ(evaluate(captions, {captioner}).at(0).bleu.at(3), 1);
}

}  // namespace
}  // namespace webkind
