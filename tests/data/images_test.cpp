#include "support/images.h"

#include <map>

#include "base/strings.h"
#include "eval/bleu.h"
#include "webkind/webkind.h"

namespace webkind {
namespace {

TEST_F(PublicData, BleuOfThePublishedCaptionsIsThePublishedFigure) {
  const auto flickr = folder() / "images/flickr8k";
  const std::string all = contents_of(flickr / "Flickr8k.token.txt");
  std::map<std::string_view, Strings> references;
  for (const auto line : split(all, "\n"))
    references[line.substr(0, line.find('#'))].emplace_back(line.substr(line.find('\t') + 1));
  const std::string names = contents_of(flickr / "Flickr_8k.testImages.txt");
  const std::string said = contents_of(flickr / "reference/tanti_merge_run1_captions.txt");
  std::vector<CaptionOutcome> outcomes;
  const auto captions = split(said, "\n");
  for (const auto name : split(names, "\n"))
    outcomes.push_back({std::string(captions.at(outcomes.size())), references.at(name)});
  EXPECT_THAT(bleu(outcomes), testing::Pointwise(testing::DoubleNear(0.005),
                                                 std::vector{0.6079, 0.4194, 0.2792, 0.1828}));
}

TEST_F(PublicData, YoloGivesItsBackboneAndClassScores) {
  const auto yolo = load_encoder(folder() / "yolo/yolox_nano.onnx");
  const std::string dogs =
      contents_of(folder() / "images/flickr8k/images/1001773457_577c3a7d70.jpg");
  const std::vector<float> features =
      yolo->encode(std::get<Image>(decode_image(dogs, yolo->side())));
  ASSERT_EQ(features.size(), 80 + 512 + 256 + 128);
  constexpr long dog_in_coco = 16;
  EXPECT_EQ(std::max_element(features.begin(), features.begin() + 80) - features.begin(),
            dog_in_coco);
}

TEST_F(WithEncoder, ImageNewsKeepsItsAccuracy) {
  const auto photos = path_in_environment("WEBKIND_DATA") / "images/news-photos";
  if (!exists(photos)) GTEST_SKIP() << "WEBKIND_DATA is not set";
  std::string table = "file\tlabel\n";
  const std::string rows = contents_of(photos / "labels.tsv");
  for (const auto row : split(rows, "\n")) {
    const auto cells = split(row, "\t");
    if (cells.back() == "test")
      table += (photos / cells[0]).string().append("\t").append(cells[1]) + '\n';
  }
  Scratch scratch;
  EXPECT_GE(evaluate(data_at(scratch.write("test.tsv", table)), {Model::load("image-news")})
                .at(0)
                .accuracy,
            0.78);
}

}  // namespace
}  // namespace webkind
