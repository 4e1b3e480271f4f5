#include <cmath>

#include "combine/weigher.h"
#include "model/description.h"
#include "nn/merge_network.h"
#include "support/support.h"
#include "train/learners/network_task.h"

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

}  // namespace
}  // namespace webkind
