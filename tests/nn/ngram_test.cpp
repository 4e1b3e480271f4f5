#include <algorithm>
#include <map>

#include "nn/ngram_network.h"
#include "nn/vectors.h"
#include "support/support.h"

namespace webkind {
namespace {

Ngram ngram_of(std::string text) {
  text.resize(sizeof(Ngram));
  return ngram_at(text.data());
}

TEST(NgramIndex, FindsTheLongestNgramThatATextStartsWith) {
  const std::vector ngrams{ngram_of("ten"), ngram_of("tennis"), ngram_of("tennisba")};
  const auto index = NgramIndex::of(ngrams, 64);
  EXPECT_EQ(index.find_longest(ngram_of("tennessee")), index.find(ngrams[0], 100));
  EXPECT_EQ(index.find_longest(ngram_of("tennis")), index.find(ngrams[1], 100));
  EXPECT_EQ(index.find_longest(ngram_of("tennisball")), index.find(ngrams[2], 100));
  EXPECT_EQ(index.find_longest(ngram_of("team")), index.size());
}

TEST(NgramIndex, KeepsTheFirstNgramsOfTooManyAndSeldomFindsOthers) {
  Random random(1);
  std::vector<Ngram> ngrams(8000);
  std::ranges::generate(ngrams, [&] { return random.next(); });
  const auto index = NgramIndex::of(std::span(ngrams).first(6000), 4000);
  const auto found_among = [&](std::size_t first, std::size_t count) {
    return std::ranges::count_if(std::span(ngrams).subspan(first, count), [&](Ngram ngram) {
      return index.find(ngram, index.size()) < index.size();
    });
  };
  EXPECT_GE(found_among(0, 500), 495);
  EXPECT_LE(found_among(6000, 2000), 2);
}

TEST(NgramIndex, RefusesHalfABucket) {
  EXPECT_THAT(error_of([] { NgramIndex(Tensor::of_text("twelve bytes")); }),
              HasSubstr("malformed"));
}

/// A network on random rows for some n-grams of a and b, whose layers pass the pooled values on.
class NgramPooling : public testing::Test {
 protected:
  static constexpr std::size_t width = NgramNetwork::width;
  static constexpr std::size_t pooled_width = NgramNetwork::pooled_width;

  NgramPooling() {
    std::vector<Ngram> ngrams;
    while (rows_.size() < 100) {
      const std::string text = random_text(random, {"a", "b"}, 8);
      if (text.size() >= 3 && rows_.emplace(text, 0).second) ngrams.push_back(ngram_of(text));
    }
    const auto index = NgramIndex::of(ngrams, 4096);
    table_.reset(index.size(), width);
    for (auto& [text, row] : rows_) {
      row = index.find(ngram_of(text), index.size());
      for (float& value : table_[row]) value = random.between(0, 1) < 0.5F ? 1 : 0.25F;
    }
    NgramNetwork::store(index, table_, tensors);
    Matrix identity(pooled_width, pooled_width);
    for (std::size_t i = 0; i < pooled_width; ++i) identity[i][i] = 1;
    for (const std::string layer : {"network.hidden", "network.output"}) {
      tensors[layer + ".weight"] = tensor_of(identity);
      tensors[layer + ".bias"] = Tensor::of(std::vector<float>(pooled_width));
    }
  }

  [[nodiscard]] std::vector<float> plainly_pooled(const std::string& text, std::size_t boundary,
                                                  float scale) const {
    std::vector<float> pooled(pooled_width);
    for (std::size_t start = 0; start < text.size(); ++start) {
      auto found = rows_.end();
      for (std::size_t length = 8; length > 0 && found == rows_.end(); --length)
        found = rows_.find(text.substr(start, length));
      for (std::size_t i = 0; i < width && found != rows_.end(); ++i) {
        pooled[(start < boundary ? 0 : width) + i] += scale * table_[found->second][i];
        pooled[(2 * width) + i] = std::max(pooled[(2 * width) + i], table_[found->second][i]);
      }
    }
    return pooled;
  }

  Random random{1};
  Tensors tensors;

 private:
  std::map<std::string, std::size_t> rows_;
  Matrix table_;
};

TEST_F(NgramPooling, EqualsThePlainSumsAndLargestValues) {
  Strings all;
  NgramTexts texts;
  for (std::size_t i = 0; i < 50; ++i)
    texts.add(all.emplace_back(random_text(random, {"a", "b", "ab", " ", "c"}, 40)), i);
  const NgramNetwork network(tensors, pooled_width);
  const Matrix& logits = network.logits(texts);
  for (std::size_t i = 0; i < all.size(); ++i) {
    EXPECT_THAT(
        std::vector(logits[i].begin(), logits[i].end()),
        testing::Pointwise(testing::FloatNear(0.03F), plainly_pooled(all[i], i, texts.scale(i))))
        << all[i];
  }
}

TEST_F(NgramPooling, ReadsNoMoreOfALongTextThanItsSumsCanHold) {
  std::string text;
  while (text.size() < 5000) text += random_text(random, {"a", "b"}, 100);
  NgramTexts texts;
  texts.add(text, 2500);
  EXPECT_EQ(texts.part(0, 1).size(), NgramTexts::most_of_part);
  const NgramNetwork network(tensors, pooled_width);
  const std::span logits = network.logits(texts)[0];
  EXPECT_GT(std::ranges::min(logits.first(2 * width)), 1);
}

}  // namespace
}  // namespace webkind
