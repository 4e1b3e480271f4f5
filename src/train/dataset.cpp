#include "train/dataset.h"

#include <unordered_map>

#include "base/threads.h"
#include "train/labelled_items.h"
#include "web/charset.h"

namespace webkind {
namespace {

/// Without a site, at least equal texts stay together.
std::string group_name(const Item& item, const Evidence& evidence) {
  if (!item.columns.empty() && !item.columns.front().value.empty())
    return item.columns.front().value;
  if (evidence.url) return site_of(*evidence.url);
  if (const auto url = parse_url(item.url); std::holds_alternative<Url>(url)) {
    return site_of(std::get<Url>(url));
  }
  return evidence.marks.empty() && evidence.passages.size() == 1 ? evidence.passages.front().text
                                                                 : item.file;
}

}  // namespace

std::vector<const Sample*> Dataset::all() const {
  std::vector<const Sample*> pointers;
  pointers.reserve(samples.size());
  for (const Sample& sample : samples) pointers.push_back(&sample);
  return pointers;
}

Dataset load_dataset(const DataOptions& data) {
  if (!data.reading.encoding.empty()) require_charset(data.reading.encoding);
  auto [kind, items] = read_labelled_items(data);
  Dataset dataset{.kind = kind, .samples = std::vector<Sample>(items.size())};
  std::vector<std::string> group_names(items.size());
  for_each_slice(items.size(), 64, data.reading.threads, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      Sample& sample = dataset.samples[i];
      auto gathered = gather_evidence(items[i], kind, data.reading);
      if (auto* fault = std::get_if<Fault>(&gathered)) {
        items[i].fault = std::move(*fault);
      } else {
        sample.evidence = std::get<Evidence>(std::move(gathered));
      }
      sample.labels = std::move(items[i].labels);
      group_names[i] = group_name(items[i], sample.evidence);
    }
  });

  std::unordered_map<std::string_view, std::uint32_t> groups;
  RowTally bad;
  for (std::size_t i = 0; i < items.size(); ++i) {
    dataset.samples[i].group = groups.emplace(group_names[i], groups.size()).first->second;
    const auto& fault = items[i].fault;
    if (!fault) continue;
    bad.add("'" + describe(items[i], kind) +
            "': " + (fault->message.empty() ? std::string(fault->reason) : fault->message));
    if (fault->reason == reason::unreadable) ++dataset.unreadable;
  }
  bad.report(data, "with nothing to read");
  return dataset;
}

}  // namespace webkind
