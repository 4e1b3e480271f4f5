#include <fstream>

#include "support/images.h"
#include "vision/onnx_graph.h"

namespace webkind {
namespace {

std::string_view reason_for(const std::string& bytes) {
  return std::get<Fault>(decode_image(bytes, 8)).reason;
}

TEST(Images, EachFormatDecodesToTheSamePicture) {
  for (const std::string format : {"jpg", "png", "gif", "webp", "avif"}) {
    const auto image = std::get<Image>(decode_image(contents_of(fixture("flag." + format)), 16));
    EXPECT_EQ(image.width, 96) << format;
    EXPECT_EQ(image.height, 64) << format;
    EXPECT_GT(image.pixels.front(), 240) << format;
    EXPECT_LT(image.pixels[2], 15) << format;
    EXPECT_GT(image.pixels.back(), 240) << format;
  }
}

TEST(Images, WhatIsTransparentIsWhiteAndGreyHasThreeChannels) {
  EXPECT_THAT(std::get<Image>(decode_image(contents_of(fixture("clear.png")), 4)).pixels,
              testing::Each(255));
  EXPECT_EQ(std::get<Image>(decode_image(contents_of(fixture("dot.png")), 4)).pixels,
            std::vector<std::uint8_t>(48));
}

TEST(Images, OtherFilesAreRefusedWithTheirCause) {
  EXPECT_EQ(reason_for(""), "not_image");
  EXPECT_EQ(reason_for("<svg xmlns='http://www.w3.org/2000/svg' width='90' height='90'/>"),
            "not_image");
  EXPECT_EQ(reason_for(contents_of(fixture("vast.png"))), "too_large");
  EXPECT_EQ(reason_for(contents_of(fixture("deep.png"))), "too_large");
  const std::string whole = contents_of(example("pitch.png"));
  EXPECT_EQ(reason_for(whole.substr(0, whole.size() / 2)), "unreadable");
}

// The figures are the last hidden state of transformers' Dinov2Model on PyTorch 2.8, for this
// pattern: that of the class token.
TEST_F(WithEncoder, Dinov2GivesPyTorchsOutput) {
  Image image{.side = encoder->side()};
  for (std::size_t i = 0; i < 3 * image.side * image.side; ++i) {
    const std::size_t channel = i % 3;
    const std::size_t x = i / 3 % image.side;
    const std::size_t y = i / 3 / image.side;
    image.pixels.push_back(static_cast<std::uint8_t>((x * (channel + 1)) + (y * (3 - channel)) +
                                                     (x / 28 * (y / 20) * 37)));
  }
  std::ifstream file(fixture("dinov2_features.txt"));
  const std::vector<float> theirs{std::istream_iterator<float>(file), {}};
  ASSERT_EQ(theirs.size(), 384);
  EXPECT_THAT(encoder->encode(image), testing::Pointwise(testing::FloatNear(0.02F), theirs));
}

TEST(Encoders, AMissingOneNamesItsDownloadAndAWrongOneItsFile) {
  Scratch scratch;
  EXPECT_THAT(error_of([&] { load_encoder(scratch / "none"); }),
              HasSubstr("hf download facebook/dinov2-small"));
  EXPECT_THAT(
      error_of([&] { load_encoder(scratch.write("a/model.safetensors", "junk").parent_path()); }),
      HasSubstr("model.safetensors: not DINOv2-small"));
  EXPECT_THAT(error_of([&] { load_encoder(scratch.write("y.onnx", "")); }),
              HasSubstr("y.onnx: not a YOLO model"));
  EXPECT_THAT(error_of([&] { load_encoder({}, "yolo-0"); }), HasSubstr("`encoder`"));
}

// The order and the expansions are those of huggingface_hub's constants.py.
TEST(Encoders, AreSoughtWhereHfDownloadPutsThem) {
  Scratch scratch;
  scratch.write("a.png", contents_of(fixture("dot.png")));
  for (const auto& [variables, folder] : std::vector<std::pair<std::string, std::string>>{
           {"", "/none/.cache/huggingface/hub"},
           {"XDG_CACHE_HOME=/x", "/x/huggingface/hub"},
           {"XDG_CACHE_HOME=/x HF_HOME='~/h'", "/none/h/hub"},
           {"HF_HOME=/h HUGGINGFACE_HUB_CACHE=/old", "/old"},
           {"HUGGINGFACE_HUB_CACHE='~/old'", "/none/old"},
           {"DISK=/d HUGGINGFACE_HUB_CACHE='$DISK/${DISK}/$UNSET'", "/d//d/$UNSET"},
           {"HUGGINGFACE_HUB_CACHE=/old HF_HUB_CACHE=/new", "/new"}}) {
    EXPECT_THAT(scratch.run("HOME=/none " + variables + " webkind image a.png").err,
                HasSubstr("is not in " + folder + ';'))
        << variables;
  }
}

TEST(Encoders, AnOnnxGraphIsReadOrRefusedOnAnyBytes) {
  using namespace std::string_literals;
  const std::string graph = "\x08\x07\x3A\x0E\x0A\x0C\x0A\x01x\x12\x01y\x22\x04Relu"s;
  ASSERT_EQ(nodes_of(graph).size(), 1);
  EXPECT_EQ(nodes_of(graph)[0].operation, "Relu");
  EXPECT_THAT(nodes_of(graph)[0].outputs, ElementsAre("y"));
  Random random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string changed = graph;
    changed[random.below(graph.size())] = static_cast<char>(random.next());
    EXPECT_THAT(error_of([&] { nodes_of(changed); }), testing::AnyOf("", HasSubstr("ONNX")));
  }
}

}  // namespace
}  // namespace webkind
