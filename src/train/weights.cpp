#include "train/weights.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files.h"
#include "base/random.h"
#include "base/strings.h"
#include "base/threads.h"
#include "classify/pipeline.h"
#include "io/folder_walk.h"
#include "io/item_stream.h"
#include "train/card.h"
#include "train/fitting.h"
#include "train/labelled_items.h"
#include "train/network_task.h"

namespace webkind {
namespace {

std::vector<Item> read_pages(DataOptions data, bool needs_labels) {
  data.kind = Kind::page;
  if (needs_labels) return read_labelled_items(data).items;
  InputOptions input{.format = data.format, .columns = data.columns};
  if (is_folder(data.path)) {
    input.arguments = {data.path};
  } else {
    input.files = {data.path};
  }
  std::vector<Item> pages;
  ItemStream stream(Kind::page, input);
  for (Item page; stream.next(page);) pages.push_back(std::move(page));
  return pages;
}

/// Nothing where no component votes, or the model has none of the page's labels.
std::optional<WeighingExample> example_of(const Pipeline& pipeline, const Item& page,
                                          bool by_keywords) {
  Evidence evidence;
  const auto [voters, votes] = pipeline.ballot_of(page, evidence);
  if (votes.empty()) return std::nullopt;
  const auto& labels = voters.front()->predictions.back().model->labels;
  WeighingExample example{.cues = Weigher::inputs_of(voters, votes),
                          .scores = Matrix(votes.size(), labels.size())};
  for (std::size_t i = 0; i < votes.size(); ++i) {
    set_row(example.scores, i, votes[i].scores);
    example.is_image.push_back(votes[i].is_image ? 1 : 0);
  }
  for (const std::string& label : labels) {
    const bool is_right =
        by_keywords ? is_keyword(label, evidence.keywords) : is_among(label, page.labels);
    example.is_right.push_back(is_right ? 1 : 0);
  }
  return is_among(1.0F, example.is_right) ? std::optional(std::move(example)) : std::nullopt;
}

}  // namespace

TrainedModel train_weights(const DataOptions& data, const TrainingOptions& options) {
  std::vector<std::string> names = options.component_models;
  if (names.empty()) names = {"text-topics"};
  std::vector<LoadedModel> models;
  std::ranges::transform(names, std::back_inserter(models), load_model);
  const Pipeline pipeline(Kind::page, models, data.reading);
  const std::vector<Item> pages = read_pages(data, !options.labels_from_keywords);
  std::vector<std::optional<WeighingExample>> examples(pages.size());
  for_each_slice(pages.size(), 1, data.reading.threads, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      examples[i] = example_of(pipeline, pages[i], options.labels_from_keywords);
  });

  WeighingTask task{.settings = {.width = options.width.value_or(16),
                                 .batch_size = options.batch_size.value_or(8),
                                 .learning_rate = options.learning_rate.value_or(0.01),
                                 .dropout = options.dropout.value_or(0.1)},
                    .seed = options.seed};
  RowTally unused;
  for (std::size_t i = 0; i < pages.size(); ++i) {
    if (const auto& example = examples[i]) {
      task.training.push_back(&*example);
    } else {
      unused.add("'" + describe(pages[i], Kind::page) + "'");
    }
  }
  unused.report(data, "without text, or without a label of " + names.front());
  if (task.training.size() < 2)
    fail_in(data.path, "learning weights needs two pages with a label of " + names.front());
  Random(options.seed).shuffle(task.training);
  for (std::size_t left = held_out_count(task.training.size(), options); left > 0; --left) {
    task.held_out.push_back(task.training.back());
    task.training.pop_back();
  }

  TrainedModel trained;
  const HeldOutScore score = fit_with_early_stopping(
      *torch_module().make_weighing_learner(task),
      {"weights", options.epochs.value_or(30), 6, options.on_progress}, trained.archive.tensors);
  trained.summary = {
      .model = {.name = options.name, .kind = Kind::page, .architecture = options.architecture},
      .rows = task.training.size(),
      .validation_rows = task.held_out.size(),
      .validation_accuracy = score.accuracy};
  trained.summary.model.card = card_heading(trained.summary.model, options) +
                               fmt::format(
                                   "- Components scored by: {}\n- Pages: {}, with seed {}\n"
                                   "- Validation: accuracy {:.3f} on {} pages\n",
                                   join(names, ", "), task.training.size(), options.seed,
                                   score.accuracy, task.held_out.size());
  write_info(trained.summary.model, trained.archive);
  return trained;
}

}  // namespace webkind
