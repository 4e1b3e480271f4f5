#include "train/data/folds.h"

#include <algorithm>
#include <map>

#include "support/support.h"

namespace webkind {
namespace {

TEST(Folds, KeepGroupsWholeAndSpreadLabels) {
  Random random(1);
  Dataset dataset;
  for (int i = 0; i < 3000; ++i) {
    const auto group = static_cast<std::uint32_t>(random.below(1 + random.below(600)));
    dataset.samples.push_back({.labels = {group % 10 == 9 ? "rare" : "common"}, .group = group});
  }
  const auto folds = assign_folds(dataset.all(), 5, 1);
  std::map<std::uint32_t, std::size_t> fold_of_group;
  std::map<std::string, std::vector<int>> counts;
  for (std::size_t i = 0; i < folds.size(); ++i) {
    const Sample& sample = dataset.samples[i];
    ASSERT_EQ(fold_of_group.emplace(sample.group, folds[i]).first->second, folds[i]);
    ++counts.try_emplace(sample.labels[0], 5).first->second[folds[i]];
  }
  for (const auto& [label, sizes] : counts)
    EXPECT_LE(std::ranges::max(sizes) - std::ranges::min(sizes), 2) << label;
  EXPECT_NE(assign_folds(dataset.all(), 5, 2), folds);
}

}  // namespace
}  // namespace webkind
