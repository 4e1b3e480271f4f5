#include "support/images.h"

#include <fmt/format.h>

#include <cmath>

#include "combine/weigher.h"
#include "model/description.h"
#include "nn/merge_network.h"
#include "train/network_task.h"
#include "webkind/webkind.h"

namespace webkind {
namespace {

void train_for(LossLearner& learner, int epochs, Tensors& tensors) {
  for (int epoch = 0; epoch < epochs; ++epoch) learner.train_epoch([](double) {});
  learner.store(tensors);
}

TEST(MergeParity, OurKernelsGiveLibtorchsLossAndFindTheCaptions) {
  const std::vector<std::vector<float>> images{{1, 0, 3}, {0, 2, 3}};
  const std::vector<CaptionExample> captions{{images.data(), {2, 3, 4}}, {&images[1], {2, 5}}};
  const auto learner = torch_module().make_caption_learner(
      {{.width = 21, .batch_size = 2, .learning_rate = 0.01}, 6, captions, captions});
  Tensors tensors;
  train_for(*learner, 18, tensors);
  const MergeNetwork network(tensors, 6);
  const double ours = -(network.log_probability(images[0], captions[0].words) +
                        network.log_probability(images[1], captions[1].words)) /
                      7;
  EXPECT_NEAR(ours, learner->validate().loss, 0.02 * ours);
  train_for(*learner, 60, tensors);
  for (const std::size_t beams : {1U, 3U}) {
    EXPECT_EQ(MergeNetwork(tensors, 6).search(images[0], beams), captions[0].words);
    EXPECT_EQ(MergeNetwork(tensors, 6).search(images[1], beams), captions[1].words);
  }
}

TEST(WeigherParity, OurKernelsGiveLibtorchsLoss) {
  Random random(1);
  const std::vector<std::vector<float>> scores{{0.9F, 0.1F}, {0.3F, 0.7F}, {0.4F, 0.6F}};
  std::vector<PageComponent> components(3);
  std::vector<const PageComponent*> voters;
  std::vector<Vote> votes;
  WeighingExample page{.scores = Matrix(3, 2), .is_image = {0, 0, 1}, .is_right = {1, 0}};
  for (std::size_t i = 0; i < 3; ++i) {
    while (components[i].cues.size() < PageComponent::cue_count)
      components[i].cues.push_back(random.between(0, 1));
    voters.push_back(&components[i]);
    votes.push_back({i == 2, 1, scores[i]});
    set_row(page.scores, i, scores[i]);
  }
  page.cues = Weigher::inputs_of(voters, votes);
  const auto learner = torch_module().make_weighing_learner(
      {{.width = 5, .batch_size = 1, .learning_rate = 0.02}, {&page}, {&page}});
  Archive archive;
  write_info({.kind = Kind::page}, archive);
  train_for(*learner, 5, archive.tensors);
  const GlobalWeights global = Weigher(archive).weigh(voters, votes);
  const std::vector<float> sums = combine(votes, Strategy::global, global);
  EXPECT_NEAR(-std::log(sums[0] / (sums[0] + sums[1])), learner->validate().loss, 2e-3);
}

TEST(LearnedWeights, FindThatTheTitleTellsByLabelsOrByKeywords) {
  Scratch scratch;
  const std::array<std::string, 2> labels{"Sports", "Health"};
  const std::array<std::string, 2> texts{"football league match results",
                                         "diabetes symptoms and treatment"};
  for (std::size_t i = 0; i < 20; ++i) {
    scratch.write(
        fmt::format("pages/{}/{}.html", labels[i % 2], i),
        fmt::format("<title>{0}</title><meta name=keywords content={2}><p>{1}<p>{1} news<p>all {1}",
                    texts[i % 2], texts[1 - (i % 2)], labels[i % 2]));
  }
  const std::string eval = "webkind eval pages --model text-topics ";
  EXPECT_THAT(scratch.run(eval + "--strategy global").out,
              HasSubstr(R"("unanswered":0,"accuracy":0.0000)"));
  for (const std::string source : {"", "--from-keywords"}) {
    const CommandResult result = scratch.run(fmt::format(
        "webkind train pages --arch weights {} --quiet --output w.bin && {} --weights w.bin",
        source, eval));
    EXPECT_THAT(result.out, HasSubstr(R"("unanswered":0,"accuracy":1)")) << result.err;
  }
  EXPECT_EQ(scratch.run("webkind page pages --model w.bin").exit_code, 2);
}

TEST(LearnedWeights, AreValidatedOnWholeSites) {
  Scratch scratch;
  scratch.write("a.html", "<title>football league</title><p>match results");
  std::string table = "file,url,label\n";
  for (int i = 0; i < 21; ++i) table += fmt::format("a.html,site{}.example/{},Sports\n", i % 3, i);
  const TrainingSummary summary =
      train(data_at(scratch.write("pages.csv", table)), scratch / "w.bin",
            {.architecture = "weights", .epochs = 1});
  EXPECT_EQ(summary.validation_rows, 7);
  EXPECT_EQ(summary.rows, 14);
}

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
