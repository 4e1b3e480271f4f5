#include "text/content_words.h"

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>

#include "base/strings.h"
#include "text/kernels.h"
#include "text/stop_words.h"
#include "text/tokens.h"

namespace webkind {
namespace {

/// Writes down the words of a folded text. It writes each stop word too, and then writes the next
/// word over it, since a branch on that could not be predicted.
struct ContentWordWriter {
  void write(std::size_t start, std::size_t size, WordKey key) {
    extents[count] = {static_cast<std::uint32_t>(offset + start), static_cast<std::uint32_t>(size)};
    keys[count] = key;
    count += static_cast<std::size_t>(!stop_words->has(key));
  }

  /// Writes runs as long as they are short and in ASCII, and gives the first that is not.
  [[gnu::noinline]] const Run* write_plain(const Run* run, const Run* end) {
    ContentWordWriter own = *this;
    for (; run != end && run->size() <= PackedWord::most_bytes; ++run) {
      const auto word = PackedWord::at(text + run->start, run->size());
      if (!word.is_ascii()) break;
      own.write(run->start, run->size(), word.key());
    }
    count = own.count;
    return run;
  }

  void write_all(std::span<const Run> runs) {
    const Run* end = runs.data() + runs.size();
    for (const Run* run = write_plain(runs.data(), end); run != end;
         run = write_plain(run + 1, end)) {
      // Only Tokenizer can tell which characters beyond ASCII are letters.
      Tokenizer tokenizer({text + run->start, run->size()});
      for (auto word = tokenizer.next(); !word.empty(); word = tokenizer.next())
        write(static_cast<std::size_t>(word.data() - text), word.size(), word_key(word));
    }
  }

  /// PackedWord may read beyond its end.
  const char* text;
  std::uint32_t offset;
  WordList::Extent* extents;
  WordKey* keys;
  const SmallWordSet* stop_words = &stop_word_set();
  std::size_t count = 0;
};

}  // namespace

void append_content_words(std::string_view text, std::size_t limit, WordList& words,
                          std::vector<WordKey>& keys) {
  struct Buffers {
    std::string folded;
    std::vector<WordKey> keys;
  };
  thread_local Buffers buffers;
  Buffers& own = buffers;
  own.folded.clear();
  append_folded(text, own.folded);
  const std::size_t size = own.folded.size();
  const std::string_view folded(own.folded.append(PackedWord::most_bytes, ' ').data(), size);
  if (own.keys.size() < size) own.keys.resize(size);
  words.add_from(folded, size, [&](std::uint32_t offset, WordList::Extent* extents) {
    ContentWordWriter writer{own.folded.data(), offset, extents, own.keys.data()};
    writer.write_all(find_runs(folded, RunsOf::words));
    const std::size_t count = std::min(writer.count, limit - words.size());
    keys.insert(keys.end(), writer.keys, writer.keys + count);
    return count;
  });
}

void append_content_word(std::string_view folded, std::size_t limit, WordList& words,
                         std::vector<WordKey>& keys) {
  const SmallWordSet& stop_words = stop_word_set();
  const auto append = [&](std::string_view word) {
    const WordKey key = word_key(word);
    if (words.size() >= limit || stop_words.has(key)) return;
    words.add(word);
    keys.push_back(key);
  };
  if (!folded.empty() && std::ranges::all_of(folded, is_lower)) {
    append(folded);
    return;
  }
  Tokenizer tokenizer(folded);
  for (auto word = tokenizer.next(); !word.empty(); word = tokenizer.next()) append(word);
}

}  // namespace webkind
