#include "annotate/counts.h"

#include <algorithm>
#include <iomanip>
#include <istream>
#include <ostream>

namespace webkind {

void add_tally(Tally& total, Tally part) {
  total = {total.documents + part.documents, total.words + part.words};
}

namespace {

void add_tallies(std::map<std::string, Tally>& total, const std::map<std::string, Tally>& part) {
  for (const auto& [name, tally] : part) add_tally(total[name], tally);
}

}  // namespace

void add_up(AnnotationSummary& total, const AnnotationSummary& part) {
  add_tally(total.all, part.all);
  total.errors += part.errors;
  total.left_out += part.left_out;
  total.shards_found_done += part.shards_found_done;
  total.skipped_responses += part.skipped_responses;
  for (const auto& [model, labels] : part.labels) add_tallies(total.labels[model], labels);
  for (const auto& [model, labels] : part.kept_labels)
    add_tallies(total.kept_labels[model], labels);
  add_tallies(total.languages, part.languages);
  add_tallies(total.kept_languages, part.kept_languages);
  add_tallies(total.reasons, part.reasons);
  for (const auto& dropped : part.dropped) {
    const auto same = std::ranges::find_if(
        total.dropped, [&](const auto& each) { return each.first == dropped.first; });
    if (same == total.dropped.end()) {
      total.dropped.push_back(dropped);
    } else {
      add_tally(same->second, dropped.second);
    }
  }
}

void write_tallies(std::ostream& out, const AnnotationSummary& counts) {
  const auto write = [&](const char* kind, const std::string& model, const auto& tallies) {
    for (const auto& [name, tally] : tallies)
      out << kind << ' ' << std::quoted(model) << ' ' << std::quoted(name) << ' ' << tally.documents
          << ' ' << tally.words << '\n';
  };
  for (const auto& of_model : counts.labels) write("label", of_model.first, of_model.second);
  write("language", "", counts.languages);
  write("dropped", "", counts.dropped);
  for (const auto& kept : counts.kept_labels) write("kept-label", kept.first, kept.second);
  write("kept-language", "", counts.kept_languages);
  write("reason", "", counts.reasons);
  write("skipped", "", std::map<std::string, Tally>{{"", {counts.skipped_responses}}});
}

void read_tallies(std::istream& in, AnnotationSummary& counts) {
  Tally tally;
  for (std::string kind, model, name;
       in >> kind >> std::quoted(model) >> std::quoted(name) >> tally.documents >> tally.words;) {
    if (kind == "label") counts.labels[model][name] = tally;
    if (kind == "language") counts.languages[name] = tally;
    if (kind == "dropped") counts.dropped.emplace_back(name, tally);
    if (kind == "kept-label") counts.kept_labels[model][name] = tally;
    if (kind == "kept-language") counts.kept_languages[name] = tally;
    if (kind == "reason") counts.reasons[name] = tally;
    if (kind == "skipped") counts.skipped_responses = tally.documents;
  }
}

}  // namespace webkind
