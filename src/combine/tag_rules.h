#pragma once

#include <memory>
#include <string>
#include <vector>

#include "predict/label_choice.h"

namespace webkind {

/// Tags that join the labels of several models (the pages paper's future work).
/// `+` adds weighted scores, `and` takes the least and `or` the largest, binding in that order.
class TagRules {
 public:
  /// Each is "NAME=RULE". Throws UsageError for a bad rule or an unknown label.
  TagRules(const std::vector<std::string>& rules,
           const std::vector<std::shared_ptr<const ModelInfo>>& models);

  [[nodiscard]] std::vector<std::string> names() const;
  /// A model without an answer gives its labels a score of 0.
  [[nodiscard]] std::vector<Tag> apply(const Record& record) const;

 private:
  enum class Joint : std::uint8_t { plus, both, either };
  struct Term {
    float weight = 1;
    LabelChoice label;
    /// This joins the term to the next one. The last term has `either`.
    Joint joint = Joint::either;
  };
  struct Rule {
    std::string name;
    std::vector<Term> terms;
  };

  static Rule parse(std::string_view text,
                    const std::vector<std::shared_ptr<const ModelInfo>>& models);

  std::vector<Rule> rules_;
};

}  // namespace webkind
