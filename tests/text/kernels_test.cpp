#include "text/kernels.h"

#include <hwy/targets.h>

#include <regex>
#include <set>

#include "support/support.h"
#include "text/small_word_set.h"

namespace webkind {
namespace {

/// Runs each test on every instruction set that this processor has.
class TextScans : public testing::TestWithParam<std::int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

std::string text_to_scan(Random& random) {
  return random_text(
      random, {"a", "Zebra", "7", "09", " ", "  ", "\n", "@", "[", "`", "{", "/", ":", "é", "’"},
      90);
}

/// Gives the start and the end of each match.
std::vector<std::size_t> edges_of(const std::string& text, const std::regex& pattern) {
  std::vector<std::size_t> edges;
  for (std::sregex_iterator match(text.begin(), text.end(), pattern), end; match != end; ++match) {
    edges.push_back(static_cast<std::size_t>(match->position()));
    edges.push_back(static_cast<std::size_t>(match->position() + match->length()));
  }
  return edges;
}

TEST_P(TextScans, RunsAreThoseOfTheirPatterns) {
  Random random(1);
  for (const auto& [kind, source] :
       std::map<RunsOf, std::string>{{RunsOf::letters_or_digits, "([a-zA-Z]|é|’)+|[0-9]+"},
                                     {RunsOf::words, "([a-zA-Z]|é)+|[0-9]+"},
                                     {RunsOf::non_blanks, "[^ \n]+"}}) {
    const std::regex pattern(source);
    for (int round = 0; round < 200; ++round) {
      const std::string text = text_to_scan(random);
      std::vector<std::size_t> found;
      for (const auto [start, end] : find_runs(text, kind)) found.insert(found.end(), {start, end});
      ASSERT_EQ(found, edges_of(text, pattern)) << text;
    }
  }
}

TEST_P(TextScans, TokensAndLinesStartWhereTheirPatternsDo) {
  const std::regex token("([a-zA-Z]|é|’)+|[0-9]+|[^ ]");
  Random random(2);
  for (int round = 0; round < 200; ++round) {
    const std::string text = text_to_scan(random);
    const auto edges = edges_of(text, token);
    std::vector<std::size_t> starts;
    for (std::size_t i = 0; i < edges.size(); i += 2) starts.push_back(edges[i]);
    starts.push_back(text.size());
    ASSERT_TRUE(std::ranges::equal(find_token_starts(text), starts)) << text;
    std::vector<std::uint32_t> lines{0};
    for (std::uint32_t at = 0; at < text.size(); ++at) {
      if (text[at] == '\n') lines.push_back(at + 1);
    }
    ASSERT_EQ(starts_of_lines(text), lines) << text;
  }
}

TEST_P(TextScans, TakeTwoEdgesAtEveryByte) {
  std::string text;
  for (int i = 0; i < 50000; ++i) text += "a1";
  const auto runs = find_runs(text, RunsOf::words);
  ASSERT_EQ(runs.size(), text.size());
  for (std::uint32_t i = 0; i < runs.size(); ++i) ASSERT_EQ(runs[i].start, i);
}

INSTANTIATE_TEST_SUITE_P(Targets, TextScans,
                         testing::ValuesIn(hwy::SupportedAndGeneratedTargets()));

TEST(WordKeys, DependOnEveryLetterAndOnNothingAfterTheWord) {
  std::set<WordKey> keys;
  std::size_t count = 0;
  for (std::size_t size = 1; size <= 40; ++size) {
    for (std::size_t changed = 0; changed < size; ++changed, ++count) {
      std::string text(size + PackedWord::most_bytes, 'a');
      text[changed] = 'b';
      keys.insert(word_key(text.substr(0, size)));
      ASSERT_EQ(word_key(text, 0, size), word_key(text.substr(0, size)));
    }
  }
  EXPECT_EQ(keys.size(), count);
}

TEST(SmallWordSet, NumbersItsWordsAndNoOthers) {
  std::string words;
  for (unsigned number = 1; number <= 200; ++number) words += std::to_string(number) + ' ';
  const SmallWordSet set(words);
  for (unsigned number = 1; number < 9000; ++number)
    ASSERT_EQ(set.number_of(word_key(std::to_string(number))), number <= 200 ? number : 0);
  EXPECT_FALSE(set.has(word_key("")));
}

}  // namespace
}  // namespace webkind
