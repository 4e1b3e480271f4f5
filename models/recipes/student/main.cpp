// usage: train_student TEACHER FOLDER OUTPUT ROWS MILLIONS hosts|urls
// Has a URL model teach a student with this many rows, on this many million addresses. FOLDER holds
// the lists addresses.txt and words.txt to learn from, and unseen.txt to compare both models on.

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <stdexcept>

#include "addresses.h"
#include "learner.h"
#include "model/model_file.h"
#include "predict/url_student.h"
#include "tasks/models.h"

namespace webkind::student {
namespace {

constexpr std::size_t batch_size = 256;
/// The student starts with this many times its rows, and is pruned after half of its lessons.
constexpr std::size_t surplus = 6;

struct Plan {
  std::size_t rows = 0;
  std::size_t lessons = 0;
  bool reads_path = false;
};

/// Gives n-grams in the order in which they have been met often enough, which is roughly by
/// frequency.
std::vector<Ngram> common_ngrams(Addresses& addresses, bool reads_path, std::size_t count) {
  constexpr std::size_t counter_bits = 28;
  constexpr std::uint8_t least_count = 8;
  std::vector<std::uint8_t> counters(std::size_t{1} << counter_bits);
  const auto counter_of = [&](Ngram ngram) -> std::uint8_t& {
    return counters[(ngram * 0xBF58476D1CE4E5B9) >> (64 - counter_bits)];
  };
  std::vector<Ngram> ngrams;
  while (ngrams.size() < count) {
    NgramTexts texts;
    for (const UrlDocument& each : addresses.next(batch_size))
      add_url(each.address, reads_path, texts);
    std::vector<Ngram> starts;
    for (std::size_t part = 0; part < 2 * texts.size(); ++part)
      std::ranges::copy(texts.part(part / 2, part % 2), std::back_inserter(starts));
    for (std::size_t length = shortest_indexed_ngram; length <= longest_indexed_ngram; ++length) {
      std::erase_if(starts, [&](Ngram bytes) { return length_of(bytes) < length; });
      for (const Ngram bytes : starts) __builtin_prefetch(&counter_of(prefix_of(bytes, length)));
      for (const Ngram bytes : starts) {
        std::uint8_t& counter = counter_of(prefix_of(bytes, length));
        if (counter == least_count) continue;
        if (++counter == least_count) ngrams.push_back(prefix_of(bytes, length));
      }
    }
  }
  ngrams.resize(count);
  return ngrams;
}

void give_lesson(const Predictor& teacher, const std::vector<UrlDocument>& urls, bool reads_path,
                 float pace, Learner& learner) {
  DocumentBatch batch = DocumentBatch::of(urls);
  const std::vector<Answer> answers = teacher.answer_all(batch);
  NgramTexts texts;
  Matrix targets(urls.size(), teacher.info()->labels.size());
  for (std::size_t i = 0; i < urls.size(); ++i) {
    if (answers[i].is_given() && add_url(urls[i].address, reads_path, texts))
      set_row(targets, texts.size() - 1, answers[i].scores);
  }
  learner.learn(texts, targets, pace);
}

Archive teach(const Predictor& teacher, Addresses& addresses, const Plan& plan) {
  const std::size_t first_rows = surplus * plan.rows;
  Learner learner(common_ngrams(addresses, plan.reads_path, first_rows), first_rows * 5 / 4,
                  teacher.info()->labels.size());
  for (std::size_t lesson = 0; lesson < plan.lessons; ++lesson) {
    if (lesson == plan.lessons / 2) learner.prune(plan.rows);
    const float left = 1 - (static_cast<float>(lesson) / static_cast<float>(plan.lessons));
    give_lesson(teacher, addresses.next(batch_size), plan.reads_path, std::min(1.0F, 2 * left),
                learner);
  }
  Archive archive;
  UrlStudent::store(teacher, plan.reads_path, archive);
  learner.store(archive.tensors);
  return archive;
}

/// Gives the share of the addresses for which both models have the same best label.
double agreement(const Predictor& teacher, const Predictor& student, const Lines& addresses) {
  std::vector<UrlDocument> urls;
  for (const std::string& address : addresses) {
    if (auto url = parse_address(address)) urls.emplace_back(std::move(*url));
  }
  DocumentBatch batch = DocumentBatch::of(urls);
  const std::vector<Answer> taught = teacher.answer_all(batch);
  const std::vector<Answer> learnt = student.answer_all(batch);
  const auto best = [](const Answer& answer) {
    return std::ranges::max_element(answer.scores) - answer.scores.begin();
  };
  double agreed = 0;
  for (std::size_t i = 0; i < urls.size(); ++i)
    agreed += best(taught[i]) == best(learnt[i]) ? 1 : 0;
  return agreed / static_cast<double>(urls.size());
}

void run(std::span<char*> arguments) {
  const auto teacher = std::dynamic_pointer_cast<const Predictor>(load_model(arguments[0]));
  const std::filesystem::path folder = arguments[1];
  const Plan plan{.rows = std::stoul(arguments[3]),
                  .lessons = static_cast<std::size_t>(std::stod(arguments[4]) * 1e6) / batch_size,
                  .reads_path = std::string_view(arguments[5]) == "urls"};
  Addresses addresses(read_lines(folder / "addresses.txt"), read_lines(folder / "words.txt"));
  Archive archive = teach(*teacher, addresses, plan);
  const UrlStudent student(archive, *teacher->info());
  archive.metadata["card"] += fmt::format(
      "- That model taught this one, which reads {} n-grams of bytes, on {} million addresses\n"
      "- Both give the same label to {:.2f} of the addresses of other sites\n",
      plan.rows, arguments[4], agreement(*teacher, student, read_lines(folder / "unseen.txt")));
  write_model_file(arguments[2], std::move(archive));
}

}  // namespace
}  // namespace webkind::student

int main(int argc, char** argv) try {
  if (argc != 7)
    throw std::invalid_argument(
        "usage: train_student TEACHER FOLDER OUTPUT ROWS MILLIONS hosts|urls");
  webkind::student::run({argv + 1, 6});
} catch (const std::exception& error) {
  std::cerr << "train_student: " << error.what() << '\n';
  return 1;
}
