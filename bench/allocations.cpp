// usage: allocations VERB FILE...   Prints how many items there are, and how often each allocates.
//
// VERB is "url", "text" or "page", and the files are its `--input`. They go through the default
// models into JSON Lines, on one thread. A first run fills the thread's buffers, and the second is
// counted. Only `new` is counted, which leaves out what C libraries take from `malloc`.

#include <fmt/format.h>

#include <atomic>
#include <cstdlib>
#include <exception>
#include <fstream>
#include <new>
#include <span>

#include "webkind/webkind.h"

namespace {

std::atomic<std::size_t> allocations = 0;

template <class OfKind>
void count_allocations(const webkind::InputOptions& input) {
  const OfKind classifier({}, {.threads = 1});
  std::ofstream nowhere("/dev/null");
  const auto run = [&] {
    return classifier.run(input, {.format = webkind::OutputFormat::jsonl}, nowhere).items;
  };
  run();
  const std::size_t before = allocations;
  const std::size_t items = run();
  fmt::println("{} {}", items,
               static_cast<double>(allocations - before) / static_cast<double>(items));
}

}  // namespace

[[gnu::noinline]] void* operator new(std::size_t size) {
  ++allocations;
  if (void* memory = std::malloc(size == 0 ? 1 : size)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}

int main(int argc, char** argv) try {
  const std::span words(argv, static_cast<std::size_t>(argc));
  if (words.size() < 3) return 2;
  const std::string_view verb = words[1];
  const webkind::InputOptions input{.files = {words.begin() + 2, words.end()}};
  if (verb == "url") {
    count_allocations<webkind::UrlClassifier>(input);
  } else if (verb == "text") {
    count_allocations<webkind::TextClassifier>(input);
  } else {
    count_allocations<webkind::PageClassifier>(input);
  }
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
