#include "options/option.h"

#include <functional>
#include <ranges>

namespace webkind {
namespace {

Binding::Words split_at_commas(const Binding::Words& words) {
  Binding::Words parts;
  for (const std::string& word : words) {
    for (const auto part : std::views::split(word, ',')) {
      if (!part.empty()) parts.emplace_back(part.begin(), part.end());
    }
  }
  return parts;
}

}  // namespace

std::vector<std::string> Option::flags() const {
  std::vector<std::string> spellings;
  if (!flag.empty()) spellings.push_back(flag);
  if (binding.arity == Binding::Arity::flag_pair) spellings.push_back("no-" + flag);
  if (!alias.empty()) spellings.emplace_back(alias);
  return spellings;
}

void Option::set_by_flag(Binding::Words words) const {
  if (flag.starts_with("no-")) words = {word_of(words.back() == "false")};
  binding.parse(splits_at_commas ? split_at_commas(words) : words);
}

std::vector<Option> classifier_options(UserSettings& settings) {
  std::vector<Option> options = options_of(every_verb, settings);
  std::erase_if(options, [&](const Option& option) {
    const void* start = &settings.classifier;
    const void* end = &settings.classifier + 1;
    return std::less()(option.binding.variable, start) ||
           !std::less()(option.binding.variable, end);
  });
  return options;
}

std::vector<std::string> flags_of(const std::vector<Option>& options, const std::string& prefix) {
  std::vector<std::string> flags;
  for (const Option& option : options) {
    for (const std::string& flag : option.flags()) flags.push_back(prefix + flag);
  }
  return flags;
}

std::string flag_of(std::string_view field) {
  UserSettings unused;
  const std::vector<Option> options = options_of(every_verb, unused);
  const auto found = std::ranges::find(options, field, &Option::name);
  return "--" + (found == options.end() ? std::string(field) : found->flag);
}

std::string annotation_fingerprint(const ClassifierOptions& classifier,
                                   const AnnotateOptions& annotate) {
  UserSettings defaults;
  UserSettings given{.classifier = classifier, .annotate = annotate};
  const std::vector<Option> usual = options_of("annotate", defaults);
  std::string lines;
  for (std::size_t i = 0; const Option& option : options_of("annotate", given)) {
    const Binding::Words words = option.binding.print();
    if (words == usual[i++].binding.print() || option.is_operational) continue;
    for (const std::string& word : words) {
      // A file may lie elsewhere on each machine of a cluster.
      const std::string shown =
          option.binding.is_path ? std::filesystem::path(word).filename().string() : word;
      lines.append(option.name).append(" ").append(shown) += '\n';
    }
  }
  return lines;
}

}  // namespace webkind
