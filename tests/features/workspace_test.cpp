#include <sstream>
#include <thread>

#include "support/support.h"
#include "text/foreign_words.h"
#include "webkind/webkind.h"

namespace webkind {
namespace {

std::string records_of(const Classifier& classifier, const Strings& items) {
  std::ostringstream out;
  classifier.run({.arguments = items}, {.format = OutputFormat::jsonl}, out);
  return out.str();
}

/// A new thread starts with an empty workspace.
std::string each_on_a_new_thread(const Classifier& classifier, const Strings& items) {
  std::string records;
  for (const std::string& item : items)
    const std::jthread thread([&] { records += records_of(classifier, {item}); });
  return records;
}

TEST(Workspace, LeavesNoTraceOfEarlierItemsInARecord) {
  const UrlClassifier of_urls({}, {.threads = 1});
  const TextClassifier of_texts({Model::load("text-topics"), Model::load("web-formats")},
                                {.threads = 1});
  const Strings url_pieces{"youtube.com", "tennis", "bücher", ".example", "/", "10.0.0.1", "-2026"};
  const Strings text_pieces{
      "The match ended in a draw. ", "Der Zahnarzt bohrt. ", "12 ", "qzxv ", "ドイツの大学", "\n"};
  Random random(1);
  for (int round = 0; round < 4; ++round) {
    Strings urls(30);
    Strings texts(30);
    for (std::string& url : urls) url = random_text(random, url_pieces, 4);
    for (std::string& text : texts) text = random_text(random, text_pieces, 4);
    ASSERT_EQ(records_of(of_urls, urls), each_on_a_new_thread(of_urls, urls));
    ASSERT_EQ(records_of(of_texts, texts), each_on_a_new_thread(of_texts, texts));
  }
}

TEST(Workspace, ASpellingIsFoldedOverWhatItsBufferHeld) {
  std::string folded = "an earlier and much longer text";
  fold_spelling("İSTANBUL كَتَبَ É", folded);
  EXPECT_EQ(folded, "istanbul كتب é");
}

}  // namespace
}  // namespace webkind
