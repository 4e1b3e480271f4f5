#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "webkind/options.h"

namespace webkind {

inline constexpr const char* other_label = "Other";

/// The user's categories, put in order: each label is a whole path, and stands after its parent.
class Taxonomy {
 public:
  /// Throws Error, with the cause alone, where there are none or too many, or parents form a ring.
  explicit Taxonomy(const std::vector<Category>& given);

  /// Reads a file, or gives IAB's for "iab".
  static Taxonomy load(const std::string& file_or_iab, const std::string& encoding);

  /// Gives the label that a row's cell means: a path, a last name or an id, in any letter case.
  /// Throws Error, with the cause alone, for a last name that several categories have.
  [[nodiscard]] std::optional<std::string> find(const std::string& cell) const;

  /// Adds a category and any parents that it lacks, and gives its label.
  std::string add(const std::string& path);

  [[nodiscard]] const std::vector<Category>& categories() const { return categories_; }
  [[nodiscard]] bool is_tree() const;

  /// The user may have a word of their own for what fits no category, such as "None of these".
  [[nodiscard]] const std::string& other() const { return other_; }

  /// Credit in Markdown for a model's card, where the taxonomy is somebody's work.
  std::string credit;

 private:
  std::vector<Category> categories_;
  /// The keys are folded paths.
  std::map<std::string, std::size_t> indices_;
  std::string other_ = other_label;
};

}  // namespace webkind
