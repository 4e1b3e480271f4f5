// usage: network_speed MODEL TABLE   Times a model's network alone on the table's items.
// Prints the seconds for all and the core's clock rate, and then for each item its best label and
// its rows of the network's table.

#include <fmt/format.h>

#include <chrono>

#include "features/reader.h"
#include "model/model_file.h"
#include "train/data/dataset.h"

namespace webkind {
namespace {

constexpr std::size_t batch_size = 192;

template <class Work>
double median_seconds(Work work) {
  std::array<double, 5> seconds{};
  for (double& run : seconds) {
    const auto start = std::chrono::steady_clock::now();
    work();
    run = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(seconds);
  return seconds[seconds.size() / 2];
}

/// The true rate, with any boost: each of a chain of multiplications takes three cycles on x86.
double cycles_in_a_second() {
  constexpr int multiplications = 30'000'000;
  volatile std::uint64_t kept = 3;
  return 3.0 * multiplications / median_seconds([&] {
           std::uint64_t value = kept;
           for (int i = 0; i < multiplications; ++i) value *= value;
           kept = value;
         });
}

void measure(const char* model, const char* table) {
  const Archive archive = read_model_file(model);
  const auto [info, preprocessing, type, is_sharpened] = Description::read(archive);
  const auto reader =
      Reader::make(info.kind, preprocessing, WordTables::read(archive.tensors, preprocessing));
  const Vocabulary vocabulary(archive.tensors.at("vocabulary").bytes);
  const auto network = load_network(
      type, archive.tensors, table_rows(preprocessing, vocabulary.size()), info.labels.size());
  std::vector<Input> inputs;
  for (const Sample& sample : load_dataset({.path = table}).samples) {
    const auto tokens = sample.document ? reader->read(*sample.document) : nullptr;
    if (tokens && !tokens->is_empty())
      tokens->encode(preprocessing, vocabulary, inputs.emplace_back());
  }
  std::vector<Matrix> logits;
  const double seconds = median_seconds([&] {
    logits.clear();
    for (std::size_t first = 0; first < inputs.size(); first += batch_size)
      logits.push_back(network->logits(
          std::span(inputs).subspan(first, std::min(batch_size, inputs.size() - first))));
  });
  fmt::println("{} {}", seconds, cycles_in_a_second());
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const auto own = logits[i / batch_size][i % batch_size];
    fmt::print("{}", std::ranges::max_element(own) - own.begin());
    for (const WeightedRow word : inputs[i].rows) fmt::print(" {}", word.row);
    fmt::println("");
  }
}

}  // namespace
}  // namespace webkind

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: network_speed MODEL TABLE");
  webkind::measure(argv[1], argv[2]);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
