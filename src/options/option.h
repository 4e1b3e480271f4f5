#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "options/binding.h"
#include "options/settings.h"

namespace webkind {

/// One row of the table of options, from which come the flags, their help and completion, the keys
/// of a settings file, Python's keywords, and what `annotate` compares before it resumes.
struct Option {
  /// Name of the option's field, which Python and the library's messages use.
  std::string_view name;
  /// The flag without the dashes, which is also its key in a settings file. A flag that starts with
  /// "no-" sets its field to false.
  std::string flag;
  std::string_view group;
  std::string_view help;
  Binding binding;

  /// Another spelling of the flag.
  std::string_view alias;
  /// A flag without which this one would do nothing.
  std::string_view needs;
  /// Name of the option as a positional argument, which follows the verb without a flag.
  std::string_view operand;
  bool is_required = false;
  bool splits_at_commas = false;
  /// A value is a shipped name, such as "iab", or else a path.
  bool may_be_path = false;
  /// Whether the option changes only how a run goes, and nothing in its records.
  bool is_operational = false;

  /// All spellings of its flag, without dashes. It has none where it is only an operand.
  [[nodiscard]] std::vector<std::string> flags() const;
  /// Sets its field as its flag would, so "true" for --no-known turns known sites off. Throws
  /// UsageError with the cause alone.
  void set_by_flag(Binding::Words words) const;
};

/// Asks `options_of` for the options of all verbs.
inline constexpr std::string_view every_verb;

/// The options of a verb, in the order of its help, bound to `settings`.
std::vector<Option> options_of(std::string_view verb, UserSettings& settings);

/// The options that are fields of `settings.classifier`, whichever verbs have them.
std::vector<Option> classifier_options(UserSettings& settings);

/// All spellings of the flags of these options, each with `prefix` in front.
std::vector<std::string> flags_of(const std::vector<Option>& options, const std::string& prefix);

/// The flag that sets a field, for messages of the library that the command shows.
std::string flag_of(std::string_view field);

/// A line for each option of `annotate` that shapes its rows and differs from the default, so that
/// a new option changes no earlier fingerprint.
std::string annotation_fingerprint(const ClassifierOptions& classifier,
                                   const AnnotateOptions& annotate);

}  // namespace webkind
