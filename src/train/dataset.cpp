#include "train/dataset.h"

#include <chrono>
#include <mutex>
#include <unordered_map>

#include "base/threads.h"
#include "tasks/kinds.h"
#include "vision/encoder.h"
#include "web/charset.h"

namespace webkind {
namespace {

class ReadingProgress {
 public:
  ReadingProgress(std::size_t total, ProgressReport report)
      : total_(total), report_(std::move(report)) {}

  void add(std::size_t count) {
    if (!report_) return;
    const std::scoped_lock lock(mutex_);
    const double fraction = static_cast<double>(done_ += count) / static_cast<double>(total_);
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
    report_({.stage = "reading images",
             .epoch = 1,
             .max_epochs = 1,
             .fraction = fraction,
             .seconds_left = spent.count() * (1 - fraction) / fraction});
  }

 private:
  std::size_t total_;
  ProgressReport report_;
  std::mutex mutex_;
  std::size_t done_ = 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace

std::string group_name(const Item& item, const Document* document) {
  if (!item.columns.empty() && !item.columns.front().value.empty())
    return item.columns.front().value;
  if (document != nullptr && document->url() != nullptr) return site_of(*document->url());
  if (const auto url = parse_url(item.url); std::holds_alternative<Url>(url))
    return site_of(std::get<Url>(url));
  const auto* text = dynamic_cast<const TextDocument*>(document);
  const bool is_one_text = text != nullptr && text->passages.size() == 1 && !item.part;
  return is_one_text ? text->passages.front().text : item.name;
}

std::vector<const Sample*> Dataset::all() const {
  std::vector<const Sample*> pointers;
  pointers.reserve(samples.size());
  for (const Sample& sample : samples) pointers.push_back(&sample);
  return pointers;
}

Dataset gather_dataset(LabelledItems labelled, const DataOptions& data,
                       const ProgressReport& on_progress) {
  if (!data.reading.encoding.empty()) require_charset(data.reading.encoding);
  auto& [kind, items, labels] = labelled;
  const ItemKind& of_kind = item_kind(kind);
  const auto encoder = kind == Kind::image ? load_encoder(data.reading.encoder) : nullptr;
  Dataset dataset{.kind = kind,
                  .samples = std::vector<Sample>(items.size()),
                  .encoder = encoder ? encoder->name() : ""};
  std::vector<std::string> group_names(items.size());
  ReadingProgress progress(items.size(), encoder ? on_progress : nullptr);
  for_each_slice(items.size(), encoder ? 4 : 64, data.reading.threads,
                 [&](std::size_t begin, std::size_t end) {
                   for (std::size_t i = begin; i < end; ++i) {
                     Sample& sample = dataset.samples[i];
                     auto gathered = of_kind.parse(items[i], data.reading, encoder.get());
                     if (auto* fault = std::get_if<Fault>(&gathered)) {
                       items[i].fault = std::move(*fault);
                     } else {
                       sample.document = std::get<0>(std::move(gathered));
                     }
                     sample.labels = std::move(labels[i]);
                     group_names[i] = group_name(items[i], sample.document.get());
                   }
                   progress.add(end - begin);
                 });

  std::unordered_map<std::string_view, std::uint32_t> groups;
  RowTally bad;
  for (std::size_t i = 0; i < items.size(); ++i) {
    dataset.samples[i].group = groups.emplace(group_names[i], groups.size()).first->second;
    const auto& fault = items[i].fault;
    if (!fault) continue;
    bad.add("'" + of_kind.describe(items[i]) +
            "': " + (fault->message.empty() ? std::string(fault->reason) : fault->message));
    if (fault->reason == reason::unreadable) ++dataset.unreadable;
  }
  bad.report(data, "with nothing to read");
  return dataset;
}

}  // namespace webkind
