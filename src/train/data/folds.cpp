#include "train/data/folds.h"

#include <algorithm>
#include <map>

#include "base/random.h"

namespace webkind {
namespace {

/// The indices of each group's samples.
std::vector<std::vector<std::size_t>> members_of_groups(std::span<const Sample* const> samples) {
  std::map<std::uint32_t, std::size_t> indices;
  std::vector<std::vector<std::size_t>> groups;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const auto [found, is_new] = indices.emplace(samples[i]->group, groups.size());
    if (is_new) groups.emplace_back();
    groups[found->second].push_back(i);
  }
  return groups;
}

}  // namespace

std::size_t count_groups(std::span<const Sample* const> samples) {
  return members_of_groups(samples).size();
}

std::vector<std::size_t> assign_folds(std::span<const Sample* const> samples, std::size_t folds,
                                      std::uint64_t seed) {
  auto groups = members_of_groups(samples);
  Random(seed).shuffle(groups);
  std::ranges::stable_sort(groups, std::greater(), &std::vector<std::size_t>::size);

  std::map<std::string_view, std::vector<std::size_t>> label_counts;
  const auto counts_of = [&](std::size_t i) -> std::vector<std::size_t>& {
    return label_counts.try_emplace(samples[i]->labels.front(), folds).first->second;
  };
  std::vector<std::size_t> sizes(folds);
  std::vector<std::size_t> assigned(samples.size());
  for (const auto& group : groups) {
    // A group goes where its labels are scarcest, and then where there are fewest samples.
    std::vector<std::pair<std::size_t, std::size_t>> crowding(folds);
    for (const std::size_t i : group) {
      const auto& counts = counts_of(i);
      for (std::size_t fold = 0; fold < folds; ++fold) {
        crowding[fold] = {crowding[fold].first + counts[fold], sizes[fold]};
      }
    }
    const auto fold =
        static_cast<std::size_t>(std::ranges::min_element(crowding) - crowding.begin());
    sizes[fold] += group.size();
    for (const std::size_t i : group) {
      assigned[i] = fold;
      ++counts_of(i)[fold];
    }
  }
  return assigned;
}

}  // namespace webkind
