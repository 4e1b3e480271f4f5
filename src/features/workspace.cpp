#include "features/workspace.h"

namespace webkind {
namespace {

/// A string of up to this many bytes lies within its own object.
constexpr std::size_t inline_string_bytes = 15;
/// Longer strings are rare, and would make every spare as long in the end.
constexpr std::size_t longest_spare_string = 1024;

}  // namespace

Workspace& Workspace::of_thread() {
  thread_local Workspace workspace;
  return workspace;
}

std::string Workspace::copy_of(std::string_view text) {
  if (text.size() <= inline_string_bytes) return std::string(text);
  std::string copy = strings_.take();
  copy = text;
  return copy;
}

void Workspace::give_back(std::string& text) {
  if (text.capacity() > inline_string_bytes && text.capacity() <= longest_spare_string)
    strings_.give_back(std::move(text));
}

void Workspace::give_back(std::vector<std::string>& list) {
  if (list.capacity() == 0) return;
  for (std::string& text : list) give_back(text);
  list.clear();
  string_lists.give_back(std::move(list));
}

void Workspace::recycle(std::vector<Record>& records) {
  for (Record& record : records) {
    give_back(record.input);
    for (Prediction& prediction : record.predictions) {
      scores.give_back(std::move(prediction.scores));
      give_back(prediction.label);
      give_back(prediction.labels);
      if (!prediction.known) continue;
      give_back(prediction.known->entry);
      give_back(prediction.known->sources);
    }
    record.predictions.clear();
    if (record.predictions.capacity() > 0) predictions.give_back(std::move(record.predictions));
  }
  records.clear();
}

}  // namespace webkind
